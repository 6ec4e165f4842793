from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from societies import RELATIONS, arbitrary_rules, contest, graphs, society

from sunlit.errors import BadInput
from sunlit.graph.predictors import PREDICTORS, predictor
from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.paths import labels_of, paths
from sunlit.graph.predictors.protocol import Training, ablate_each, neighbourhood
from sunlit.graph.predictors.rulen import RuleN
from sunlit.graph.predictors.subgraphs import enclose
from sunlit.graph.predictors.training import learn
from sunlit.graph.triples import Vocabulary
from sunlit.mosaic.graph.exposure import contests, exposure, nominations


class Unseen(NamedTuple):
    public: Graph
    graph: Graph
    """Of other entities, and without the secrets."""
    secrets: list
    training: Training


@cache
def unseen():
    old, new = society(24), society(24, seed=1, prefix="new ")
    known = Vocabulary.of(old)
    fresh = Vocabulary(Vocabulary.of(new).entities, known.relations)
    hidden = [t for t in new if t.relation == "lives_in" and "second" in t.head][:6]
    given = fresh.encode(triple for triple in new if triple not in hidden)
    return Unseen(
        Graph.of(known.encode(old), len(known.entities), len(known.relations)),
        Graph.of(given, len(fresh.entities) + 1, len(known.relations)),
        list(contests(hidden, fresh, fresh.encode(new), 0)),
        Training(epochs=3, focus=frozenset({known.relations["lives_in"]})),
    )


@cache
def trained(name):
    if name != "rulen":
        pytest.importorskip("torch")
    return learn(name, unseen().public, unseen().training)


@pytest.mark.parametrize("name", PREDICTORS)
class TestEveryPredictor:
    def test_infers_among_entities_that_it_never_saw(self, name):
        model, (_, graph, secrets, _) = trained(name), unseen()
        assert fmean(exposure(model.scores(graph, secret)) for secret in secrets) > 0.5

    def test_a_deleted_edge_is_as_good_as_never_there(self, name):
        model, (_, graph, [secret, *_], _) = trained(name), unseen()
        [[edge]] = np.nonzero(graph.edges[:, 2] == secret.head)
        afresh = Graph.of(np.delete(graph.edges, edge, 0), graph.entities, graph.relations)
        deleted = model.scores(graph.without([edge]), secret)
        assert deleted == pytest.approx(model.scores(afresh, secret), abs=1e-3)
        assert deleted[0] < model.scores(graph, secret)[0]

    def test_nominates_as_well_as_deleting_every_edge_nearby(self, name):
        model, (_, graph, [secret, *_], _) = trained(name), unseen()
        before = exposure(model.scores(graph, secret))
        every = ablate_each(model, graph, secret, neighbourhood(graph, secret, graph.present))
        [best, *_] = nominations(every, before)
        [found, *_] = nominations(model.ablate(graph, secret, graph.present), before)
        assert before - exposure(found.scores) >= 0.95 * (before - exposure(best.scores))
        assert found.scores == pytest.approx(model.scores(graph.without([found.edge]), secret))

    def test_never_tries_an_edge_that_must_stay(self, name):
        model, (_, graph, secrets, _) = trained(name), unseen()
        removable = np.arange(len(graph.edges)) % 2 == 0
        tried = [each.edge for s in secrets for each in model.ablate(graph, s, removable)]
        assert tried
        assert removable[tried].all()
        assert model.ablate(graph, secrets[0], ~graph.present) == []

    def test_comes_back_from_its_arrays(self, name):
        model, (_, graph, [secret, *_], _) = trained(name), unseen()
        (copy := predictor(name, graph.relations)).restore(model.arrays())
        assert (copy.scores(graph, secret) == model.scores(graph, secret)).all()

    def test_the_same_seed_gives_the_same_model(self, name):
        trained(name)
        small = unseen().public.only(np.arange(len(unseen().public.edges)) < 28)
        first, second = (learn(name, small, Training(epochs=1)).arrays() for _ in range(2))
        assert all((first[part] == second[part]).all() for part in first)

    def test_with_no_edges_everything_ties(self, name):
        _, graph, [secret, *_], _ = unseen()
        scores = trained(name).scores(graph.only(~graph.present), secret)
        assert exposure(scores) == 1 / 51


def test_an_unknown_predictor_is_refused_with_the_choices():
    with pytest.raises(BadInput, match="rulen, grail, focused-grail, nbfnet"):
        predictor("transe", 1)


def test_a_kept_model_serves_only_the_graph_that_taught_it(tmp_path, monkeypatch):
    public, fits, fit = unseen().public, [], RuleN.fit
    monkeypatch.setattr(RuleN, "fit", lambda *arguments: fits.append(fit(*arguments)))
    for graph in public, public, public.without([0]):
        learn("rulen", graph, Training(), tmp_path)
    assert len(fits) == 2
    (tmp_path / "rulen.npz").write_text("damaged")
    assert len(learn("rulen", public, Training(), tmp_path).confidence)


def test_a_confidence_is_the_share_of_joined_pairs_that_have_the_relation():
    # Ten chains a -0-> b -0-> c, of which seven also have a -1-> c.
    edges = [(3 * n + step, 0, 3 * n + step + 1) for n in range(10) for step in (0, 1)]
    edges += [(3 * n, 1, 3 * n + 2) for n in range(7)]
    model = learn("rulen", Graph.of(np.array(edges), 30, 2), Training(focus=frozenset({1})))
    assert len(model.confidence) == 1
    assert model.rule(0) == (1, (0, 0), round(7 / (10 + 5), 4))


def walks(graph, node, tail, seen=(), taken=()):
    """Every path of up to three edges, as (edge, label) pairs, found the slow way."""
    for edge, (head, relation, end) in enumerate(graph.edges.tolist()):
        for backwards, (start, onward) in enumerate([(head, end), (end, head)]):
            if start == node and graph.present[edge] and edge not in dict(taken):
                path = (*taken, (edge, 2 * relation + backwards))
                if onward == tail:
                    yield path
                elif len(path) < 3 and onward not in (*seen, node):
                    yield from walks(graph, onward, tail, (*seen, node), path)


def other_than(graph, triple, found):
    return [path for path in found if [graph.edges[e].tolist() for e, _ in path] != [triple]]


@given(graphs(), st.integers(0, 1), st.sets(st.integers(0, 6), max_size=2))
def test_paths_are_those_that_a_plain_search_finds(graph, tail, deleted):
    graph, triples = graph.without(deleted), contest(0, tail).triples
    [found] = paths(graph, triples, 3)
    labels = labels_of(found.body, RELATIONS, 3)
    for number, triple in enumerate(triples.tolist()):
        rows = found.triple == number
        steps = np.stack([found.edges[rows], labels[rows]], 2).tolist()
        ours = [tuple((edge, label) for edge, label in path if edge >= 0) for path in steps]
        assert sorted(ours) == sorted(other_than(graph, triple, walks(graph, *triple[::2])))


def test_paths_between_hubs_come_in_batches_that_lose_none():
    side = np.arange(2, 402)
    edges = [(0, 0, a) for a in side] + [(a + 400, 0, 1) for a in side]
    across = np.c_[side.repeat(400), np.zeros(160_000, int), np.tile(side + 400, 400)]
    graph = Graph.of(np.r_[edges, across], 802, 1)
    batches = list(paths(graph, np.array([[0, 0, 402], [0, 0, 1], [2, 0, 1]]), 3))
    assert len(batches) > 1
    assert np.bincount(np.concatenate([b.triple for b in batches])).tolist() == [400, 160_000, 400]


@given(graphs(), st.integers(0, 99))
def test_rulen_scores_the_best_rule_and_lets_two_more_break_ties(graph, seed):
    model, asked = arbitrary_rules(seed), contest(0, 1)
    rules = {r.labels: r.confidence for r in map(model.rule, range(len(model.confidence)))}
    for triple, score in zip(asked.triples.tolist(), model.scores(graph, asked), strict=True):
        found = other_than(graph, triple, walks(graph, *triple[::2]))
        bodies = {tuple(label for _, label in path) for path in found}
        best = sorted((rules[body] for body in bodies & rules.keys()), reverse=True)[:3]
        assert score == pytest.approx(sum(c * 1e-5**n for n, c in enumerate(best)), abs=1e-14)


@given(graphs(), st.integers(0, 99))
def test_rulen_nominates_exactly_what_deleting_and_scoring_afresh_does(graph, seed):
    model, secret = arbitrary_rules(seed), contest(0, 1)
    removable, before = np.arange(len(graph.edges)) % 4 > 0, exposure(model.scores(graph, secret))
    every = ablate_each(model, graph, secret, neighbourhood(graph, secret, removable))
    ours, slow = (nominations(a, before) for a in (model.ablate(graph, secret, removable), every))
    assert [(a.edge, a.scores.tolist()) for a in ours] == [
        (a.edge, a.scores.tolist()) for a in slow
    ]


@given(graphs())
def test_a_subgraph_does_not_show_whether_its_triple_is_true(graph):
    triple = graph.edges[:1].astype(np.int64)
    true, false = enclose(graph, triple), enclose(graph.without([0]), triple)
    assert all(np.array_equal(a, b) for a, b in zip(true, false, strict=True))
    assert true.links[0].tolist() == [0, triple[0, 1], 1, -1]


@given(graphs())
def test_bundled_messages_and_their_gradients_are_those_of_one_message_an_edge(graph):
    torch = pytest.importorskip("torch")
    from sunlit.graph.predictors.messages import Bundles, receive
    from sunlit.graph.predictors.neural import tensor

    random = np.random.default_rng(0)
    shapes = (graph.entities, 3), (2 * RELATIONS, 3), (len(graph.edges),), (graph.entities, 3)
    *inputs, pull = (tensor(random.normal(size=shape)).requires_grad_() for shape in shapes)
    state, relations, strength = inputs
    head, relation, tail = tensor(graph.edges.astype(np.int64)).T
    plain = (
        torch.zeros_like(state)
        .index_add(0, head, state[tail] * relations[2 * relation] * strength[:, None])
        .index_add(0, tail, state[head] * relations[2 * relation + 1] * strength[:, None])
    )
    ours = receive(*inputs, Bundles.of(graph))
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(each, inputs, pull) for each in (ours, plain)))
