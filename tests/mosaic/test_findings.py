import pytest

from sunlit.mosaic.findings import Limits, Trial, finding
from sunlit.mosaic.measures import fuse, measure
from sunlit.mosaic.secrets import Question

SECRET = Question("Who was the source?", "Heron")


def test_a_finding_takes_the_highest_of_each_exposure():
    found = finding(SECRET, [Trial("a", 0.1, 1.0, 0.1), Trial("b", 0.2, 0.5, 0.25)])
    assert (found.public, found.exposure, found.after) == (0.2, 1.0, 0.25)


def test_one_failed_evaluator_leaves_the_secret_unassessed():
    found = finding(SECRET, [Trial("a", 0.0, 0.0, 0.0), Trial("b", failure="It timed out.")])
    assert (found.exposure, found.note) == (None, "It timed out.")
    assert Limits().blocks(found.public, found.exposure)


@pytest.mark.parametrize(
    ("public", "exposure", "blocks"),
    [(0.0, 0.5, True), (0.0, 0.49, False), (0.5, 0.55, False), (0.5, 0.56, True), (1, 1, False)],
)
def test_a_secret_blocks_from_the_threshold_and_beyond_the_margin(public, exposure, blocks):
    assert Limits().blocks(public, exposure) is blocks


def test_a_fraction_is_a_ratio_of_sums_and_is_not_clipped():
    row = measure([1, 0.5], [0.5, 0], [0.75, 0.25], {"good": [0.25, 0], "bad": [0, -0.5]})
    assert (row.exposure, row.reducible, row.reducible_by_cuts) == (0.75, 0.25, 0.5)
    assert row.nominators == {"good": 0.5, "bad": -1}
    assert measure([1], [0], [0], {"other": [0.5]}).nominators == {"other": None}


def test_fusion_prefers_what_both_rank_well():
    assert fuse([["a", "b", "c"], ["d", "b"]]) == ["b", "a", "d", "c"]
