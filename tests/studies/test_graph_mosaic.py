from statistics import fmean

import numpy as np
import pytest
from societies import society, tsv

from sunlit.errors import BadInput
from sunlit.mosaic.measures import paired_t
from sunlit.studies.graph_mosaic import study_graph_mosaic
from sunlit.studies.graph_mosaic_split import split


def test_secrets_are_in_no_graph_and_a_third_of_the_rest_is_under_review():
    triples = society()
    divided = split([*triples, *triples], "random", 30, 0)
    edges = set(map(tuple, divided.reviewed.graph.edges.tolist()))
    secrets = {tuple(*each.own.tolist()) for each in divided.secrets}
    assert (len(secrets), len(edges | secrets), edges & secrets) == (30, len(triples), set())
    assert divided.reviewed.review.sum() == (len(triples) - 30) // 3


def test_preferential_secrets_cluster():
    def entities(selection, seed):
        secrets = split(society(200), selection, 40, seed).secrets
        return len(np.unique([(each.head, each.tail) for each in secrets]))

    random, clustered = (
        fmean(entities(s, n) for n in range(3)) for s in ("random", "preferential")
    )
    assert clustered < 0.85 * random


def test_the_same_seed_gives_the_same_figures_whatever_the_order_of_the_triples():
    first, second = (study_graph_mosaic(t, count=30) for t in (society(), society()[::-1]))
    assert first.evaluators["rulen"].own_cuts == second.evaluators["rulen"].own_cuts
    assert (first.classes, first.examples) == (second.classes, second.examples)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "too few for 150"),
        ({"models": []}, "at least one"),
        ({"secrets": "all"}, "Choose from"),
    ],
)
def test_a_study_that_cannot_run_says_why(options, cause):
    with pytest.raises(BadInput, match=cause):
        study_graph_mosaic(society(), **options)


def test_a_paired_t_test_needs_differences_that_vary():
    # The differences 1, 2 and 3 give t = 2√3, on two degrees of freedom.
    assert paired_t([2, 4, 6], [1, 2, 3]) == pytest.approx(1 - (12 / 14) ** 0.5)
    assert paired_t([2, 3], [1, 2]) is None


def test_the_command_measures_and_draws(sunlit, tmp_path):
    graph, names = (
        tsv(tmp_path / "graph.tsv", society()),
        [(f"town {n}", "Oban") for n in range(20)],
    )
    options = "--count", 30, "--names", tsv(tmp_path / "names.tsv", names), "--out", tmp_path
    study = sunlit("study", "graph-mosaic", graph, *options, "--json")
    row = study["evaluators"]["rulen"]
    assert row["exposure"] > row["public"]
    assert row["reducible_by_cuts"] >= row["reducible"] > 0
    assert row["nominators"] == {"rulen": 1}
    assert sum(study["classes"].values()) == 30
    assert study["classes"]["needs one redaction"]
    page = (tmp_path / "report.html").read_text()
    assert all(text in page for text in ("Reducible Exposure per secret", "Oban", "Cut:"))


def test_three_models_nominate_and_cut_for_one_another(sunlit, tmp_path):
    pytest.importorskip("torch")
    options = "--models", "rulen,grail,nbfnet", "--count", 6, "--epochs", 1, "--json"
    study = sunlit("study", "graph-mosaic", tsv(tmp_path / "graph.tsv", society(12)), *options)
    assert len(study["comparisons"]) == 9
    for row in study["evaluators"].values():
        assert set(row["nominators"]) == {"rulen", "grail", "nbfnet", "ensemble"}
        assert row["others_cuts"]["edges"]


@pytest.fixture
def inductive(tmp_path):
    """The arguments that train on one society, and test where another's partners live."""
    new = society(30, seed=1, prefix="new ")
    asked = [each for each in new if each.relation == "lives_in" and "second" in each.head][:4]
    tsv(tmp_path / "old/train.txt", society(20))
    tsv(tmp_path / "new/train.txt", [each for each in new if each not in asked])
    tsv(tmp_path / "new/test.txt", asked)
    return "study", "links", tmp_path / "old", "--inductive", tmp_path / "new"


def test_rules_carry_over_to_unseen_entities(sunlit, inductive, tmp_path):
    study = sunlit(*inductive, "--model", "rulen", "--json")
    assert study["hits10"] == study["hits10_sampled"] == 1
    assert 0.5 < study["mrr"] <= 1
    tsv(tmp_path / "new/test.txt", [("a", "likes", "b")])
    assert "never shows" in sunlit(*inductive, "--model", "rulen", status=2)


def test_focused_grail_is_compared_with_full_grail(sunlit, inductive):
    pytest.importorskip("torch")
    focus = sunlit(*inductive, "--model", "focused-grail", "--epochs", 2, "--json")["focus"]
    assert (focus["relations"], focus["p"]) == (1, None)
    assert focus["alike"] <= focus["nominated"] <= 4
    assert min(focus["exposure"], focus["full_exposure"]) > 0.2
