from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.effort.timings import Timings, View


def at(minutes):
    return datetime(2024, 3, 1, tzinfo=UTC) + timedelta(minutes=minutes)


def test_revisits_are_summed_and_unusable_views_dropped():
    times = [(0, 30), (1, None), (2, -5), (3, 7201), (0, 12), (0, 9000), (4, 0), (5, 7200)]
    timings = Timings.of(View(record, "ann", seconds) for record, seconds in times)
    assert timings.record.tolist() == [0, 5]
    assert timings.seconds.tolist() == [42, 7200]
    assert timings.earlier.tolist() == [0, 5]


def test_a_log_is_put_in_order_and_the_last_word_counts():
    log = [View(1, "ann", 5, at(9), True), View(0, "ann", 7, at(5)), View(1, "ann", 5, at(1))]
    timings = Timings.of(log)
    assert (timings.record.tolist(), timings.sensitive.tolist()) == ([1, 0], [True, False])


def test_without_seconds_the_gaps_between_judgements_serve_less_breaks_and_batches():
    timings = Timings.of(View(n, "ann", None, at(m)) for n, m in enumerate([0, 2, 60, 60, 65]))
    assert (timings.record.tolist(), timings.seconds.tolist()) == ([1, 4], [120, 300])


def test_normalised_dwell_time_by_hand():
    # The geometric means are 20 for Ann, 80 for Bob and 40 for both.
    log = [View(0, "ann", 10), View(1, "ann", 40), View(0, "bob", 40), View(1, "bob", 160)]
    assert Timings.of(log).ndt() == pytest.approx([20, 80, 20, 80])


@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from("abc"), st.floats(1, 999)), min_size=1)
)
def test_normalising_gives_every_reviewer_the_same_pace(log):
    timings = Timings.of(View(*view) for view in log)
    means = timings.by_reviewer(np.log(timings.ndt())) / timings.by_reviewer()
    assert means == pytest.approx(np.log(timings.seconds).mean())
