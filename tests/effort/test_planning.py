from dataclasses import replace
from itertools import groupby, permutations
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.effort.backlog import COPY_SECONDS, Backlog
from sunlit.effort.forecast import Course, Uncertainty, odds_doubt
from sunlit.effort.orders import ORDERS, RANDOM_EVERY
from sunlit.effort.planning import plan
from sunlit.errors import BadInput

UNSURE = Uncertainty(variation=0.6, pace=0.2, odds=0.3)


def backlog(seconds, sensitivity=0.0, **columns):
    seconds = np.array(seconds, float)
    plain = Backlog.of(seconds, np.broadcast_to(sensitivity, len(seconds)), seconds, seconds)
    return replace(plain, **{name: np.array(values) for name, values in columns.items()})


def planned(*arguments, **options):
    made = plan(*arguments, **options)
    return made.positions[: made.planned].tolist()


@st.composite
def backlogs(draw):
    def column(elements, size, kind=float):
        return np.array(draw(st.lists(elements, min_size=size, max_size=size)), kind)

    size = draw(st.integers(0, 14))
    version, family = (column(st.integers(0, 9), size, int) for _ in range(2))
    return backlog(
        column(st.floats(1, 2000), 10)[version],
        column(st.floats(0, 1), 10)[version],
        version=version,
        family=family,
        readable=version > 0,
        date=column(st.sampled_from([1, 2, nan]), size),
        due=column(st.sampled_from([inf, inf, inf, 5, 6]), size),
    )


@pytest.mark.parametrize("order", ORDERS)
@given(backlogs(), st.none() | st.floats(0.001, 2))
def test_every_order_keeps_the_contract(order, waiting, hours):
    made = plan(waiting, order, hours, seed=1)
    assert sorted(made.positions) == list(range(len(waiting)))
    assert made.positions.tolist() == plan(waiting, order, hours, seed=1).positions.tolist()
    assert made.seconds.sum() == pytest.approx(plan(waiting).seconds.sum())
    if hours is None:
        assert made.planned == len(waiting)
    else:
        assert made.seconds[: made.planned].sum() <= hours * 3600 + 1e-6
    forecast = Course(made, UNSURE).forecast()
    for each in forecast.hours, forecast.reviewed, forecast.opened:
        assert 0 <= each.low <= each.expected <= each.high
    assert forecast.opened.high <= forecast.reviewed.high <= len(waiting)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("openness", [1, 2, 0]),
        ("time", [0, 1, 2]),
        ("shortest", [2, 0, 1]),
        ("chronological", [2, 1, 0]),
        ("risk", [0, 2, 1]),
    ],
)
def test_each_order_by_hand(order, expected):
    waiting = backlog([60, 90, 120], [0.9, 0.1, 0.2], words=[5, 9, 2], date=[nan, 2, 1])
    assert planned(waiting, order) == expected


@given(backlogs())
def test_openness_keeps_families_together_and_meets_the_earliest_deadline_first(waiting):
    positions = plan(waiting).positions
    families = [family for family, _ in groupby(waiting.family[positions])]
    assert len(families) == len(set(families))
    groups = waiting.groups()
    due = [waiting.due[groups == group].min() for group in groups[positions]]
    assert due == sorted(due)


@given(st.lists(st.tuples(st.floats(1, 900), st.floats(0, 1)), min_size=1, max_size=5))
def test_no_order_opens_records_sooner_on_average(records):
    waiting = backlog(*zip(*records, strict=True))

    def wait(positions):
        return waiting.opening()[positions] @ waiting.seconds[positions].cumsum()

    best = min(wait(list(each)) for each in permutations(range(len(records))))
    assert wait(plan(waiting).positions) == pytest.approx(best)


def test_duplicates_count_for_the_one_decision_that_settles_them():
    made = plan(backlog([200, 100, 200, 200], version=[0, 1, 0, 0]))
    assert made.positions.tolist() == [0, 2, 3, 1]
    assert made.seconds.tolist() == [200, COPY_SECONDS, COPY_SECONDS, 100]


def test_a_shared_attachment_does_not_join_families():
    waiting = backlog([60, 9, 900, 9, 200], family=[0, 0, 2, 2, 4], version=[0, 1, 2, 1, 4])
    assert planned(waiting) == [0, 1, 4, 2, 3]


def test_a_budget_is_filled_past_a_family_that_is_too_long():
    waiting = backlog([1000, 1500, 1500, 2000], [0, 0, 0, 0.5], family=[0, 1, 1, 3])
    assert planned(waiting, hours=1) == [0, 3]
    assert planned(replace(waiting, due=np.array([inf, 1, inf, inf])), hours=0.6) == [1]


def test_part_of_a_family_is_planned_if_nothing_else_fits():
    assert planned(backlog([2000, 2000], family=[0, 0]), hours=1) == [0]


def test_a_budget_shorter_than_any_record_plans_nothing():
    forecast = Course(plan(backlog([60, 90]), hours=0.001), UNSURE).forecast()
    assert (forecast.reviewed.high, forecast.opened.high, forecast.hours.high) == (0, 0, 0)


@pytest.mark.parametrize("hours", [0, -1, nan, inf])
def test_impossible_hours_are_refused(hours):
    with pytest.raises(BadInput, match="hours"):
        plan(backlog([60]), hours=hours)


def test_random_picks_reach_the_likely_sensitive_records():
    waiting = backlog(np.full(20_000, 60), np.linspace(0, 1, 20_000))
    made = plan(waiting)
    picks = made.positions[:5000][made.picked[:5000]]
    assert len(picks) == 5000 / RANDOM_EVERY
    assert 0.4 < waiting.sensitivity[picks].mean() < 0.7
    assert planned(waiting, seed=1) != planned(waiting, seed=2)


@pytest.mark.parametrize("hours", [0.5, 2, 12])
def test_ranges_agree_with_simulating_the_review(hours):
    random, runs = np.random.default_rng(0), 2000
    chance = random.beta(2, 4, 600)
    made = plan(backlog(random.lognormal(4.5, 0.5, 600), chance), hours=hours)
    forecast, scatter = Course(made, UNSURE).forecast(), np.log1p(UNSURE.variation)
    luck = random.lognormal(-scatter / 2, scatter**0.5, (runs, 600))
    spent = np.cumsum(made.seconds * luck * random.lognormal(0, UNSURE.pace, (runs, 1)), 1) / 3600
    odds = (chance / (1 - chance))[made.positions] * random.lognormal(0, UNSURE.odds, (runs, 1))
    opens, done = random.random((runs, 600)) > odds / (1 + odds), spent <= hours
    for claimed, simulated in [
        (forecast.hours, spent[:, made.planned - 1]),
        (forecast.reviewed, done.sum(1)),
        (forecast.opened, (done & opens).sum(1)),
    ]:
        ends = np.quantile(simulated, [0.1, 0.9])
        assert [claimed.low, claimed.high] == pytest.approx(ends, rel=0.05)


def test_scores_are_doubted_until_judgements_bear_them_out():
    scores, outcomes = np.full(500, 0.2), np.arange(500) % 5 == 0
    borne_out = odds_doubt(scores, outcomes)
    assert odds_doubt(scores[:0], outcomes[:0]) > 3 * borne_out
    assert odds_doubt(scores, ~outcomes) > 3 * borne_out
