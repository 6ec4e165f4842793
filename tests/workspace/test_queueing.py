import pickle
import subprocess
import sys
from datetime import date

import pytest
from support import mail, write

from sunlit.effort.orders import ORDERS, RANDOM_EVERY
from sunlit.errors import BadInput, Forbidden, NotFound
from sunlit.workspace import Role
from sunlit.workspace.index import readability


def words(number, word="word"):
    return f"{word} " * number


def refs(workspace, *arguments, **options):
    return [record.ref for record in workspace.queue(*arguments, **options).records]


@pytest.fixture
def label(workspace, tmp_path):
    def label(header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        return workspace.label(write(tmp_path, {"labels.csv": "\n".join(lines)}) / "labels.csv")

    return label


@pytest.mark.parametrize("order", ORDERS)
def test_every_undecided_record_is_listed_before_any_assessment(ingest, workspace, order):
    ingest({"a.txt": "One.", "b.txt": "One.", "c.txt": "Two.", "d.txt": "", "junk": b"\0\1\2"})
    ingest({"known.txt": "Published."}, public=True)
    workspace.decide("open", "c.txt")
    queue = workspace.queue(order=order)
    assert sorted(record.ref for record in queue.records) == ["a.txt", "b.txt", "d.txt", "junk"]
    assert queue.forecast.reviewed.expected == 4
    assert "Nothing has been assessed" in queue.basis
    assert "no review has been timed" in queue.time_basis


def test_times_start_from_the_stated_rates(ingest, workspace):
    ingest({"a.txt": words(480)})
    [record] = workspace.queue().records
    assert record.seconds == pytest.approx(160 * (1 + record.sensitivity / 2))


def test_an_empty_queue_has_an_empty_forecast(ingest, workspace):
    ingest({"a.txt": "One."})
    workspace.decide("open", "a.txt")
    assert workspace.queue(1).forecast.opened.high == 0
    assert "Every record has been decided" in workspace.forecast().report().html()


def test_a_label_outweighs_the_length(ingest, workspace, label):
    ingest({"short.txt": "Brief.", "middle.txt": words(200), "long.txt": words(400)})
    label("ref,sensitive", [("short.txt", 1)])
    assert refs(workspace) == ["middle.txt", "long.txt", "short.txt"]
    first = workspace.queue(order="risk").records[0]
    assert (first.ref, first.flagged, first.note) == ("short.txt", True, "labelled")


def test_a_duplicate_of_a_decided_record_is_quick_and_goes_the_same_way(ingest, workspace):
    ingest({"a.txt": words(900), "b.txt": words(900), "c.txt": "Brief."})
    workspace.decide("close", "a.txt", code="40")
    copy = workspace.queue(order="time").records[0]
    assert (copy.ref, copy.note, copy.seconds, copy.flagged) == ("b.txt", "duplicate", 5, True)


def test_a_reviewer_finishes_the_family_that_they_began(ingest, workspace):
    ingest({"a.eml": mail("See this.", attachments={"long.txt": words(2000)}), "b.txt": "Brief."})
    assert refs(workspace) == ["b.txt", "a.eml", "a.eml#long.txt"]
    workspace.decide("open", "a.eml")
    assert refs(workspace) == ["a.eml#long.txt", "b.txt"]
    assert refs(workspace.acting_as("ann", Role.REVIEWER)) == ["b.txt", "a.eml#long.txt"]


def test_a_random_pick_keeps_its_turn_as_records_are_decided(ingest, workspace):
    ingest({f"{n:03}.txt": words(n + 1) for n in range(RANDOM_EVERY + 30)})
    before = workspace.queue(seed=3).records
    assert before[RANDOM_EVERY - 1].note == "random pick"
    workspace.decide("open", [record.ref for record in before[: RANDOM_EVERY - 1]])
    assert refs(workspace, seed=3, limit=1) == [before[RANDOM_EVERY - 1].ref]


def test_the_oldest_comes_first_and_the_undated_last(ingest, workspace):
    dated = {"b.eml": "2 Mar 1998", "c.eml": "1 Jan 1962", "d.eml": "3 May 1997"}
    messages = {ref: mail(ref, Date=f"{day} 09:00 +0000") for ref, day in dated.items()}
    ingest({"a.txt": "Undated.", **messages})
    assert refs(workspace, order="chronological") == ["c.eml", "d.eml", "b.eml", "a.txt"]


def test_deadlines_come_first_and_can_be_cleared(ingest, workspace):
    ingest({"a.txt": "Brief.", "b.txt": words(500), "c.txt": words(900)})
    workspace.deadline("2999-01-01", "b.txt")
    workspace.deadline(date(2001, 2, 3), "c.txt")
    queue = workspace.queue()
    assert [record.ref for record in queue.records] == ["c.txt", "b.txt", "a.txt"]
    assert [(each.ref, each.overdue) for each in workspace.deadlines().records] == [
        ("c.txt", True),
        ("b.txt", False),
    ]
    first, second = workspace.forecast().deadlines
    assert (first.due, second.records) == (date(2001, 2, 3), 2)
    assert first.hours.expected * 3600 == pytest.approx(queue.records[0].seconds)
    workspace.deadline(None, "c.txt")
    assert refs(workspace) == ["b.txt", "a.txt", "c.txt"]
    assert workspace.check().ok


def test_a_deadline_needs_a_date_a_record_and_the_role(ingest, workspace):
    ingest({"a.txt": "One."})
    with pytest.raises(BadInput, match="2024-03-01"):
        workspace.deadline("01/02/2024", "a.txt")
    with pytest.raises(NotFound):
        workspace.deadline("2024-03-01", "a.txt", "b.txt")
    with pytest.raises(Forbidden):
        workspace.acting_as("ann", Role.REVIEWER).deadline("2024-03-01", "a.txt")
    assert workspace.deadlines().records == ()


def test_imported_times_replace_the_stated_rates_and_never_add_up(ingest, workspace, label):
    ingest({f"{n}.txt": words(10 * n + 1) for n in range(60)})
    rows = [(f"{n}.txt", 0, 30) for n in range(50)]
    log = [*rows, ("50.txt", 0, ""), ("51.txt", 0, 0), ("52.txt", 0, 9000)]
    label("ref,sensitive,seconds", log)
    once = workspace.queue()
    assert [record.seconds for record in once.records] == pytest.approx([30] * 60, rel=0.15)
    assert "50 timed reviews from 1 reviewer" in once.time_basis
    label("ref,sensitive,seconds", log)
    assert workspace.queue() == once


def test_only_views_that_lead_to_a_decision_count(ingest, workspace):
    ingest({"a.txt": "One.", "copy.txt": "One.", "b.txt": "Two.", "c.txt": "Three."})
    ann = workspace.acting_as("ann", Role.REVIEWER)
    for ref, seconds in [("a.txt", 600), ("a.txt", 300), ("a.txt", 8000), ("c.txt", 50)]:
        workspace.log_view(ref, seconds)
    ann.log_view("a.txt", 70)
    ann.log_view("b.txt", 900)
    assert workspace.throughput().opened_per_hour is None
    workspace.decide("open", "a.txt", "copy.txt")
    ann.decide("close", "b.txt", code="40")
    team = workspace.throughput()
    assert (team.hours, team.reviewed, team.opened, team.opened_per_hour) == (0.5, 3, 2, 4)
    assert (workspace.throughput("ann").hours, workspace.throughput("ann").opened) == (0.25, 0)
    queue = workspace.queue()
    assert "2 timed reviews from 2 reviewers" in queue.time_basis
    assert queue.records[0].seconds > 100


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_an_impossible_view_is_refused(ingest, workspace, seconds):
    ingest({"a.txt": "One."})
    with pytest.raises(BadInput, match="0 or more"):
        workspace.log_view("a.txt", seconds)


def test_style_counts_where_it_matters_and_no_text_is_read_twice(
    ingest, workspace, label, monkeypatch
):
    ingest({f"{n}.txt": words(50 + n, "administrative" if n % 2 else "cat") for n in range(42)})
    label("ref,sensitive,seconds", [(f"{n}.txt", 0, 200 if n % 2 else 50) for n in range(40)])
    queue = workspace.queue()
    seconds = {record.ref: record.seconds for record in queue.records}
    assert seconds["41.txt"] > 3 * seconds["40.txt"]
    monkeypatch.delattr(readability, "counts")
    assert workspace.queue() == queue


def test_the_forecast_agrees_with_the_queue_and_can_cross_processes(ingest, workspace):
    ingest({f"{n}.txt": words(40 * (n % 17) + n) for n in range(40)})
    projection = pickle.loads(pickle.dumps(workspace.forecast(0.5)))
    assert projection.orders == {name: workspace.queue(0.5, name).forecast for name in ORDERS}
    assert projection.backlog.hours.expected == pytest.approx(
        sum(record.seconds for record in workspace.queue().records) / 3600
    )
    assert projection.forecast.opened.expected > projection.orders["random"].opened.expected


def test_the_queue_loads_no_heavy_library(ingest, workspace):
    ingest({"a.txt": "One."})
    script = "import sys, sunlit; sunlit.Workspace(sys.argv[1]).queue(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, workspace.path], text=True)
    assert "numpy" in loaded.split()
    assert not {"scipy", "sklearn", "numba", "matplotlib"} & set(loaded.split())
