from itertools import chain, combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from societies import arbitrary_rules, contest, graphs

from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.paths import paths
from sunlit.graph.predictors.protocol import ablate_each
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.graph.cuts import cut
from sunlit.mosaic.graph.exposure import exposure
from sunlit.mosaic.graph.hitting_set import hitting_set, itself
from sunlit.mosaic.graph.threats import ReviewGraph, Threat

LIMITS, SEEDS = Limits(), st.integers(0, 99)


class Opaque:
    """A predictor that shows no rules, as a neural one does not."""

    def __init__(self, scores):
        self.scores = scores

    def ablate(self, graph, contest, removable):
        return ablate_each(self, graph, contest, np.flatnonzero(removable & graph.present))


def subsets(items):
    """The smallest first."""
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def disclose(graph):
    return ReviewGraph(graph, np.arange(len(graph.edges)) % 3 > 0)


def raised(threat, graph):
    return LIMITS.raised(threat.public, threat.exposure(graph))


def bare(edges):
    """A graph whose edges all are under review, for a predictor that only counts them."""
    graph = Graph.of(np.array([(0, 0, 1)] * edges), 6, 1)
    return ReviewGraph(graph, np.ones(edges, bool))


def ranked(rank):
    return np.array([0.0, *[1] * (rank - 1), *[-1] * (101 - rank)])


PATHS = st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=3), min_size=1, max_size=8)
SENTENCES = st.lists(st.sets(st.sampled_from("abcdef"), min_size=1), min_size=8, max_size=8)


@given(PATHS, SENTENCES)
def test_a_hitting_set_withholds_the_fewest_sentences(paths, sentences):
    def cost(edges):
        return len(set().union(*(sentences[edge] for edge in edges)))

    rows = np.array([[*path, -1, -1][:3] for path in paths])
    edges, proven = hitting_set([rows], sentences.__getitem__, 10)
    hitting = [set(s) for s in subsets(range(8)) if all(set(s) & set(path) for path in paths)]
    assert proven
    assert edges in hitting
    assert cost(edges) == min(map(cost, hitting))


def test_out_of_time_the_solver_says_so_and_still_meets_every_path():
    paths = np.random.default_rng(0).integers(300, size=(3000, 3))
    edges, proven = hitting_set([paths], itself, 0.001)
    assert not proven
    assert np.isin(paths, list(edges)).any(1).all()


@given(graphs(), SEEDS)
def test_rulen_is_cut_by_the_fewest_edges_that_restore_the_public_score(graph, seed):
    model, reviewed, secret = arbitrary_rules(seed), disclose(graph), contest(0, 1)
    threat = Threat.of(model, secret, reviewed)
    cuts, public = cut(reviewed, [threat], LIMITS), model.scores(reviewed.public, secret)[0]
    assert cuts.proven
    assert not raised(threat, graph.without(cuts.edges))
    assert bool(cuts.edges) == raised(threat, graph)
    review = np.flatnonzero(reviewed.review).tolist()
    fewest = next(s for s in subsets(review) if model.scores(graph.without(s), secret)[0] == public)
    assert cuts.edges <= set(review)
    assert len(cuts.edges) <= len(fewest)
    if cuts.edges:
        assert model.scores(graph.without(cuts.edges), secret)[0] == pytest.approx(public, abs=1e-4)


@given(graphs(), SEEDS, st.sampled_from([None, 0.3, 0.5]))
def test_a_joint_cut_holds_for_every_secret_and_evaluator(graph, seed, below):
    reviewed, secrets = disclose(graph), [contest(0, 1), contest(2, 1), contest(3, 4)]
    models = arbitrary_rules(seed), arbitrary_rules(seed + 1)
    threats = [Threat.of(model, secret, reviewed) for model in models for secret in secrets]
    cuts = cut(reviewed, threats, LIMITS, below=below)
    left = graph.without(cuts.edges)
    assert all(not raised(t, left) or t.exposure(left) < (below or 0) for t in threats)
    assert cuts.edges == set().union(*cuts.by_secret.values())
    assert reviewed.review[list(cuts.edges)].all()


@given(graphs(), SEEDS)
def test_a_greedy_cut_is_enough_and_has_no_edge_to_spare(graph, seed):
    reviewed = disclose(graph)
    threat = Threat.of(Opaque(arbitrary_rules(seed).scores), contest(0, 1), reviewed)
    edges = cut(reviewed, [threat], LIMITS).edges
    assert not raised(threat, graph.without(edges))
    assert all(raised(threat, graph.without(edges - {edge})) for edge in edges)


def test_an_edge_that_two_secrets_share_is_cut_once():
    # 0 and 2 each reach 1 through 3, and nothing else does.
    graph = Graph.of(np.array([(0, 1, 3), (2, 1, 3), (3, 0, 1)]), 6, 2)
    (model := arbitrary_rules(0)).adopt([model.rule(0)._replace(labels=(2, 0), confidence=1)])
    reviewed, secrets = ReviewGraph(graph, np.ones(3, bool)), [contest(0, 1), contest(2, 1)]
    cuts = cut(reviewed, [Threat.of(model, each, reviewed) for each in secrets], LIMITS)
    assert cuts.edges == {2}
    assert cuts.by_secret == {each: {2} for each in secrets}


def test_a_deletion_that_lifts_another_secret_extends_the_cut():
    first = Opaque(lambda graph, _: ranked(1 if graph.present[0] else 50))
    second = Opaque(lambda graph, _: ranked(1 if graph.present[1] > graph.present[0] else 50))
    reviewed, secrets = bare(2), [contest(0, 1), contest(2, 3)]
    threats = [Threat.of(*each, reviewed) for each in zip((second, first), secrets, strict=True)]
    assert cut(reviewed, threats, LIMITS).by_secret == {secrets[0]: {1}, secrets[1]: {0}}


def test_nothing_is_cut_when_no_cut_helps():
    stubborn = Opaque(lambda graph, _: ranked(1))
    assert not cut(bare(3), [Threat(stubborn, contest(0, 1), public=0.02)], LIMITS).edges


def test_a_cut_to_a_threshold_stops_sooner():
    fading = Opaque(lambda graph, _: ranked(1 + 3 * int((~graph.present).sum())))
    threat = Threat.of(fading, contest(0, 1), reviewed := bare(6))
    sizes = [len(cut(reviewed, [threat], LIMITS, below=level).edges) for level in (0.5, None)]
    assert sizes == [1, 3]


def test_ties_count_half_so_that_a_constant_scorer_exposes_nothing():
    assert exposure(np.zeros(101)) == 1 / 51
    assert exposure(np.array([1.0, 2, 1, 1, 0])) == 1 / 3


@given(graphs(), SEEDS)
def test_a_thorough_cut_also_holds_against_any_rule_of_up_to_two_steps(graph, seed):
    model, reviewed, secret = arbitrary_rules(seed), disclose(graph), contest(0, 1)
    left = cut(reviewed, [Threat.of(model, secret, reviewed)], LIMITS, thorough=True).left
    assert model.scores(left, secret)[0] == model.scores(reviewed.public, secret)[0]
    after, public = (next(paths(each, secret.own, 2)).edges for each in (left, reviewed.public))
    assert after.tolist() == public.tolist()


@given(graphs(), SEEDS)
def test_any_predictor_that_shows_its_rules_is_cut_as_rulen_is(graph, seed):
    model, reviewed = arbitrary_rules(seed), disclose(graph)
    public = (name for name in dir(model) if not name.startswith("_"))
    other = SimpleNamespace(**{name: getattr(model, name) for name in public})
    own, alike = (Threat.of(each, contest(0, 1), reviewed) for each in (model, other))
    assert type(alike) is type(own) is not Threat
    assert cut(reviewed, [alike], LIMITS).edges == cut(reviewed, [own], LIMITS).edges
