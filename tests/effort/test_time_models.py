import numpy as np
import pytest

from sunlit.effort.linear import LinearTime, features
from sunlit.effort.pace import Pace, Traits, stated_seconds
from sunlit.effort.readability import Readability, counts
from sunlit.effort.timings import Timings, View

SIZE = 3000


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def traits(random):
    words = np.round(random.lognormal(5, 1, SIZE))
    return Traits(words, random.random(SIZE), random.normal(size=(SIZE, 5)))


def timed(seconds, reviewers="a"):
    return Timings.of(View(n, reviewers[n % len(reviewers)], s) for n, s in enumerate(seconds))


def test_without_timings_the_rates_are_the_stated_ones(traits):
    expected = (60 + traits.words / 4.8) * (1 + traits.sensitivity / 2)
    assert Pace.learn(timed([]), traits).seconds(traits) == pytest.approx(expected)


def test_the_pace_moves_to_the_teams_own_as_timings_come(traits):
    stated = stated_seconds(traits.words, traits.sensitivity)
    paces = [Pace.learn(timed(stated[:n] / 4), traits) for n in (0, 1, 10, 300)]
    shares = [pace.seconds(traits).sum() / stated.sum() for pace in paces]
    doubts = [pace.doubt for pace in paces]
    assert shares == sorted(shares, reverse=True)
    assert doubts == sorted(doubts, reverse=True)
    assert shares[1] > 0.5
    assert shares[-1] == pytest.approx(0.25, rel=0.05)


def test_totals_and_intervals_hold_on_new_records(traits, random):
    paces = np.array([0.5, 1, 2])[np.arange(SIZE) % 3]
    seconds = 3 * np.sqrt(1 + traits.words) * paces * random.gamma(3, 1 / 3, SIZE)
    timings = timed(seconds, "abc")
    train, test = timings[timings.record < 1500], timings[timings.record >= 1500]
    pace = Pace.learn(train, traits)
    assert not pace.reads_style
    assert pace.seconds(traits[test.record]).sum() == pytest.approx(test.seconds.sum(), rel=0.1)
    low, high = pace.interval(test, traits)
    assert np.mean(test.seconds < low) == pytest.approx(0.1, abs=0.03)
    assert np.mean(test.seconds > high) == pytest.approx(0.1, abs=0.03)


def test_a_reviewers_effect_is_shrunk_until_they_have_done_enough(random):
    traits = Traits(np.full(400, 100.0), np.zeros(400))
    usual = [View(n, "abcd"[n % 4], random.lognormal(np.log(60), 0.7)) for n in range(400)]

    def slowness(reviews):
        timings = Timings.of([*usual, *(View(n, "new", 240) for n in range(reviews))])
        typical = Pace(timings, traits).typical(timings, traits)
        return typical[-1] / np.median(typical)

    assert 1.05 < slowness(1) < 2
    assert slowness(60) == pytest.approx(4, rel=0.2)


def test_style_is_used_where_it_explains_time(traits, random):
    seconds = 100 * np.exp(0.4 * traits.style[:, 1] + random.normal(0, 0.3, SIZE))
    pace = Pace.learn(timed(seconds[:200]), traits)
    assert np.corrcoef(np.log(pace.seconds(traits)), np.log(seconds))[0, 1] > 0.75


def test_the_papers_model_has_ten_features():
    texts = Readability([counts("One."), counts("Two words.")])
    rows = features(texts, np.array([1]), np.array([7]), np.array([True]))
    assert rows.shape == (1, 10)
    assert rows[0, :6].tolist() == [7, 1, 1, 0, 2, 1]


def test_the_papers_model_finds_a_line_and_never_falls_to_zero(random):
    rows = np.column_stack([random.uniform(0, 9, (50, 2)), np.ones(50)])
    model = LinearTime(rows, 20 + rows @ [3, 5, 0])
    assert model(np.array([[10.0, 10, 1]])) == pytest.approx([100])
    assert model(np.array([[-99.0, 0, 1]])) >= 20
