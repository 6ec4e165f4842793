from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import balanced_accuracy_score, f1_score

from sunlit import errors
from sunlit.errors import MissingDependency
from sunlit.graph.embeddings import EMBEDDINGS
from sunlit.records import Record, Triple
from sunlit.sensitivity import cues, linear
from sunlit.sensitivity.classifiers import CLASSIFIERS, classifier_named
from sunlit.sensitivity.ngrams import count_ngrams
from sunlit.sensitivity.relations import Pretrained, RelationSpace, reldiff
from sunlit.sensitivity.stack import Trainer, best_threshold, narrowed
from sunlit.sensitivity.store import embedded
from sunlit.sensitivity.validation import Confusion, stratified_folds
from sunlit.sensitivity.views import VIEWS, Document, describe, rows_of

SENSITIVE = np.arange(24) % 3 == 0
TRAINING = np.arange(24) < 18


@pytest.fixture(scope="module")
def documents():
    """Only the triples tell which are sensitive. The last has none, and the last six are new."""
    return [
        Document(
            Record.of(f"A note on item{n // 3}."),
            (Triple(f"person {n}", "born in" if private else "works for", f"name {private}"),)
            * (n < 23),
        )
        for n, private in enumerate(SENSITIVE)
    ]


@pytest.fixture(scope="module")
def features(documents):
    return describe(documents, VIEWS)


@pytest.fixture(scope="module")
def spaces():
    return {}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_that_reads_relations_learns_from_them(name, documents, features, spaces):
    classifier, stated = CLASSIFIERS[name], [document.triples for document in documents]
    if method := classifier.embedding:
        if EMBEDDINGS[method].neural:
            pytest.importorskip("torch")
        if method not in spaces:
            spaces[method] = RelationSpace.learn(stated[:18], method, 0)
        view = spaces[method].describe(stated, classifier.composition)
        features = features | {classifier.relation_view: view}
        # The study's test searches the whole grid.
        members = tuple(replace(m, costs=m.costs[-6:][:1]) for m in classifier.members)
        classifier = replace(classifier, members=members)
    stack = Trainer(rows_of(features, TRAINING), SENSITIVE[TRAINING], 0).train(classifier)
    chances, truth = stack.probabilities(features)[18:23], SENSITIVE[18:23]
    assert 0 < stack.threshold < 1
    assert 0 < stack.probabilities(features)[23] < 1
    assert (chances[truth].min() > chances[~truth].max() + 1e-6) == classifier.needs_analysis
    if method:
        assert stack.explainer(spaces[method]).explain(documents[18]).triples == stated[18]


@given(st.integers(1, 10**7))
def test_the_embedded_records_are_bounded_and_reach_most_of_the_collection(records):
    chosen = range(records)[embedded(records)]
    assert min(records, 2048) <= len(chosen) <= 8192
    assert chosen.stop >= 0.8 * records


def test_a_neural_embedding_says_what_to_install(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    assert classifier_named(" Default ").embedding == "rotate"
    with pytest.raises(MissingDependency, match=r"SACN needs the neural extra.*pip install"):
        classifier_named("reldiff-sacn")


@given(st.integers(0, 999))
def test_reldiff_is_the_papers_equation_4(seed):
    random = np.random.default_rng(seed)
    entities, relations = random.normal(size=(2, 6)), random.normal(size=(3, 6))
    names = {"entities": ["h", "t"], "relations": ["r", "s", "u"]}
    space = RelationSpace.restore(names, {"entities": entities, "relations": relations})
    a = relations.T
    u = a @ np.linalg.inv(a.T @ a) @ a.T @ (entities[0] * entities[1])
    [found] = space.compose([Triple("H", "s", "t")], "reldiff")
    assert found == pytest.approx(relations[1] - u / np.linalg.norm(u))
    assert reldiff(0 * entities, relations[:2], entities, np.eye(6)) == pytest.approx(relations[:2])


def test_a_record_is_the_mean_of_its_distinct_known_triples():
    one, two = Triple("a", "r", "b"), Triple("b", "s", "c")
    space = RelationSpace.learn([[one, two]], "rotate", 0)
    stated = [[one], [two], [one, one, two, Triple("a", "new", "b")], [], [one._replace(head="?")]]
    first, second, both, none, unseen = space.describe(stated, "concat").toarray()
    assert both == pytest.approx((first + second) / 2, abs=1e-6)
    assert not none.any()
    assert unseen == pytest.approx(first)


def test_pretraining_carries_over_by_name():
    own = [Triple(name, "met", "Zed") for name in ("Ann", "Bob", "Cy")]
    background = [
        Triple(name, f"fact {n}", f"{place} {n}")
        for name, place in (("ANN", "here"), ("BOB", "here"), ("CY", "there"))
        for n in range(20)
    ]
    start = Pretrained.on(background, own, "rotate", 0)
    ann, _, bob, cy = RelationSpace.learn([own], "rotate", 0, start).entities[:4]
    assert np.linalg.norm(ann - bob) < np.linalg.norm(ann - cy) * 0.8


token_lists = st.lists(st.lists(st.sampled_from("abcd"), max_size=9), min_size=1, max_size=5)


@given(token_lists, st.integers(1, 4))
def test_hashed_ngrams_count_like_spelt_ones(texts, longest):
    counts = count_ngrams(texts, longest)
    for row, tokens in enumerate(texts):
        lengths = range(1, longest + 1)
        grams = [tokens[i : i + n] for n in lengths for i in range(len(tokens) - n + 1)]
        expected = {tuple(gram): grams.count(gram) for gram in grams}
        assert sorted(counts[[row]].data) == sorted(expected.values())


def test_tf_idf_is_scikit_learns_and_ignores_unseen_terms():
    counts = count_ngrams([list("aab"), list("bc"), list("aabz")])
    columns = np.unique(counts[:2].indices)
    counts = narrowed(counts, columns)
    found = linear.tf_idf(counts, linear.idf_of(counts[:2])).toarray()
    known = csr_array(counts.toarray()[:, :-1])
    expected = TfidfTransformer().fit(known[:2]).transform(known).toarray()
    assert found[:, :-1] == pytest.approx(expected)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 30)), min_size=1, max_size=60))
def test_folds_keep_copies_together_and_spread_each_class(rows):
    sensitive, groups = map(np.array, zip(*rows, strict=True))
    folds = stratified_folds(sensitive, groups, 0)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    _, firsts = np.unique(groups[sensitive], return_index=True)
    assert np.ptp(np.bincount(folds[sensitive][firsts], minlength=5)) <= 1


def test_the_measures_are_the_usual_ones():
    sensitive, flagged = np.random.default_rng(0).random((2, 99)) < [[0.2], [0.4]]
    counts = Confusion.of(sensitive, flagged)
    assert counts.f1 == pytest.approx(f1_score(sensitive, flagged))
    assert counts.bac == pytest.approx(balanced_accuracy_score(sensitive, flagged))


def test_a_blend_recovers_true_odds_and_its_threshold_is_near_the_best():
    random, one = np.random.default_rng(0), np.ones(2)
    scores = random.normal(size=(8000, 2))
    truth = expit(scores @ [2, 0.5] - 3)
    sensitive = random.random(8000) < truth
    chances = expit(linear.blend(scores, sensitive, 1, expected=one, floor=one / 4)(scores))
    assert abs(chances - truth).mean() < 0.01

    def merit(cut):
        counts = Confusion.of(sensitive, chances > cut)
        return counts.f1 + 2 * counts.bac

    assert merit(best_threshold(chances)) > max(map(merit, np.arange(0, 1, 0.02))) - 0.02


def test_four_labels_give_neither_certainty_nor_an_order_upside_down():
    scores, one = np.array([[-9.0], [-8], [8], [9]]), np.ones(1)
    misleading = np.array([True, True, False, False])
    assert linear.blend(scores, misleading, 1, expected=one, floor=one / 4).weights > 0
    assert expit(linear.blend(scores, ~misleading, 1, one, one / 4)(scores)).max() < 0.95


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("OFFICIAL - SENSITIVE\nThe agenda.", True),
        ("SECRET\nFM WASHINGTON", True),
        ("Her number is AB 12 34 56 C.", True),
        ("Her date of\n> birth, the grievance and the diagnosis.", True),
        ("THE SECRETARY KEPT THE SECRET WELL", False),
        ("This message is confidential. We covertly agree.", False),
        ("", False),
    ],
)
def test_cues_flag_markings_and_identifiers_but_not_disclaimers(text, flagged):
    assert (cues.BASE_ODDS + cues.evidence(text) > 0) == flagged
