from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit import errors
from sunlit.errors import BadInput, MissingDependency
from sunlit.graph.embeddings import EMBEDDINGS, create, geometric, kernels
from sunlit.graph.embeddings.answers import Answers, both_ways
from sunlit.graph.embeddings.measures import measure

PEOPLE, TEAMS = 60, 12
ENTITIES = PEOPLE + 2 * TEAMS

small_graphs = st.lists(
    st.tuples(st.integers(0, 7), st.integers(0, 2), st.integers(0, 7)), min_size=1, max_size=25
).map(lambda rows: np.array(rows, np.int32))


@pytest.fixture(params=EMBEDDINGS)
def name(request):
    if EMBEDDINGS[request.param].neural:
        pytest.importorskip("torch")
    return request.param


@pytest.fixture
def offices():
    """Everyone sits in their team's office. The last twelve people's offices are held out."""
    teams = [(person, 0, PEOPLE + person % TEAMS) for person in range(PEOPLE)]
    rooms = [(person, 1, PEOPLE + TEAMS + person % TEAMS) for person in range(PEOPLE)]
    colleagues = [(person, 2, (person + TEAMS) % PEOPLE) for person in range(PEOPLE)]
    edges = np.array(teams + colleagues + rooms, np.int32)
    return edges[:-TEAMS], edges[-TEAMS:]


def test_every_model_infers_what_it_was_not_told(name, offices):
    known, held = offices
    model = create(name, ENTITIES, 3, size=16)
    before = measure(model, held, known, 3)
    model.fit(known, 15 if EMBEDDINGS[name].neural else 300)
    assert measure(model, held, known, 3).mrr > 0.25 > 0.15 > before.mrr


def test_a_seed_decides_the_result_and_a_copy_trains_alone(name, offices):
    models = [create(name, ENTITIES, 3, size=6, seed=seed) for seed in (1, 2)]
    models += [deepcopy(models[0]), create(name, ENTITIES, 3, size=6, seed=1)]
    for model in models:
        model.fit(offices[0][:4], 1)
    first, other, *same = (np.vstack(model.vectors()) for model in models)
    assert len(first) == ENTITIES + 3
    assert all(np.array_equal(first, each) for each in same)
    assert not np.array_equal(first, other)


def test_one_edge_from_an_entity_to_itself_is_a_graph(name):
    model, told = create(name, 1, 1, size=3), []
    model.fit(np.zeros((1, 3), np.int32), 2, lambda *progress: told.append(progress))
    assert told == [(1, 2), (2, 2)]
    assert np.isfinite(model.scores(np.array([[0, 0], [0, 1]], np.int32))).all()
    assert np.isfinite(np.vstack(model.vectors())).all()


def test_the_number_of_threads_changes_nothing(offices, monkeypatch):
    monkeypatch.setattr(geometric, "_EDGES_A_SHARD", 40)
    tables = []
    for threads in (1, 3):
        monkeypatch.setattr(geometric, "_THREADS", threads)
        model = create("rotate", ENTITIES, 3, size=16)
        model.fit(offices[0], 5)
        tables.append(model.vectors()[0])
    assert np.array_equal(*tables)


def transe(h, r, t):
    return 0.5 * abs(h + r - t).sum()


def rotate(h, r, t):
    h, r, t = (real + 1j * imaginary for real, imaginary in (h, r, t))
    return 0.5 * abs(h * np.exp(1j * np.angle(r)) - t).sum()


def hake(h, r, t):
    angles = 2 * np.pi * (h[0] + r[0] - t[0])
    gaps = h[1] * abs(r[1]) - t[1] * abs(r[2])
    return 0.5 * abs(np.sin(angles / 2)).sum() + 2 * np.linalg.norm(gaps)


@pytest.mark.parametrize(
    ("geometry", "formula", "parts"),
    [
        (kernels.TransEKernel(0.5), transe, (1, 1, 1)),
        (kernels.RotatEKernel(0.5), rotate, (2, 2, 2)),
        (kernels.HAKEKernel(0.5, 2), hake, (2, 3, 2)),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_distances_and_gradients_follow_the_papers(geometry, formula, parts, seed):
    random = np.random.default_rng(seed)
    h, r, t = point = [random.normal(size=(count, 5)) for count in parts]
    d_h, d_r, d_t = slopes = [np.zeros_like(each) for each in point]
    query, d_query = np.zeros_like(r), np.zeros_like(r)
    geometry.aim(h, r, query)
    geometry.pull(query, t, 1, d_query, d_t)
    geometry.trace(h, r, d_query, d_h, d_r)
    assert geometry.distance(query, t) == pytest.approx(formula(*point), abs=1e-3)
    for values, slope in zip(point, slopes, strict=True):
        for place in np.ndindex(values.shape):
            before = formula(*point)
            values[place] += 1e-7
            assert slope[place] == pytest.approx((formula(*point) - before) / 1e-7, abs=0.01)


@given(st.sets(st.integers(0, 20)), st.integers(0, 15))
def test_a_known_answer_is_never_a_rival(known, first):
    distances = np.ones(6, np.float32)
    kernels._excuse(distances, np.array(sorted(known), np.int32), first)
    kernels._soften(distances, 2)
    assert distances.tolist() == [first + place not in known for place in range(6)]


@given(small_graphs, small_graphs)
def test_answers_are_those_of_the_edges(edges, queries):
    found = zip(*Answers(edges).pairs(queries), strict=True)
    assert list(found) == sorted(
        (place, tail)
        for place, (anchor, wanted, _) in enumerate(queries)
        for head, relation, tail in edges
        if (head, relation) == (anchor, wanted)
    )


class Lookup:
    def __init__(self, table):
        self.table = table

    def scores(self, queries):
        return self.table[queries[:, 0], queries[:, 1]]


@given(small_graphs, small_graphs, st.integers(0, 99))
def test_ranks_are_filtered_and_share_ties(asked, known, seed):
    table = np.random.default_rng(seed).integers(3, size=(8, 6, 8)).astype(np.float32)
    true = set(map(tuple, both_ways(np.vstack([asked, known]), 3).tolist()))
    ranks = []
    for anchor, relation, answer in both_ways(asked, 3).tolist():
        scores = table[anchor, relation]
        rivals = [scores[each] for each in range(8) if (anchor, relation, each) not in true]
        ranks.append(1 + sum((s > scores[answer]) + (s == scores[answer]) / 2 for s in rivals))
    found = measure(Lookup(table), asked, known, 3)
    assert found.mrr == pytest.approx(np.mean(1 / np.array(ranks)))
    assert found.hits1 == pytest.approx(np.mean(np.array(ranks) == 1))


def test_a_missing_extra_or_an_unknown_name_is_explained(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(MissingDependency, match=r"TuckER needs the neural extra.*pip install"):
        create("tucker", 2, 1)
    with pytest.raises(BadInput, match="transe, rotate"):
        create("word2vec", 2, 1)
