"""What to review next."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from math import inf, isnan
from typing import TYPE_CHECKING

from sunlit.effort.ranges import Forecast
from sunlit.errors import BadInput
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import FLAGGED, among, catalogue
from sunlit.workspace.store.tables import readings, records

if TYPE_CHECKING:
    from sunlit.effort.planning import Plan
    from sunlit.workspace.planning.backlog import BacklogEstimate


@dataclass(frozen=True, slots=True)
class Queued:
    ref: str
    sensitivity: float
    """The score or, where a person has judged the record, nearly 0 or 1."""
    flagged: bool
    seconds: float
    title: str
    due: date | None
    note: str
    """What explains its place: "unreadable", "duplicate", "random pick", "labelled" or nothing."""


@dataclass(frozen=True, slots=True)
class Queue:
    records: tuple[Queued, ...]
    forecast: Forecast
    order: str
    planned: int
    """How many records fit the hours, whatever the limit on those listed."""
    undecided: int
    basis: str
    """What the sensitivities rest on."""
    time_basis: str


def queue(
    case: Case,
    hours: float | None = None,
    order: str = "openness",
    *,
    seed: int = 0,
    limit: int | None = None,
) -> Queue:
    """Every undecided record in order, or those expected to fit `hours`, with a forecast.

    `limit` lists only the first so many, and changes nothing else.
    """
    from sunlit.effort.forecast import Course
    from sunlit.effort.planning import plan
    from sunlit.workspace.planning.backlog import estimate_backlog

    if limit is not None and limit < 0:
        raise BadInput("The limit must be 0 or more.")
    found = estimate_backlog(case)
    chosen = plan(found.backlog, order, hours, seed)
    shown = chosen.planned if limit is None else min(limit, chosen.planned)
    return Queue(
        tuple(_described(case, found, chosen, shown)),
        Course(chosen, found.uncertainty).forecast(),
        chosen.order,
        chosen.planned,
        len(found.backlog),
        found.basis,
        found.time_basis,
    )


def _described(case: Case, found: "BacklogEstimate", plan: "Plan", shown: int) -> Iterator[Queued]:
    backlog, positions = plan.backlog, plan.positions[:shown]
    numbers, seconds = backlog.number[positions].tolist(), plan.seconds[:shown]
    query = catalogue(records.c.id, records.c.ref, readings.c.title, readings.c.warned, FLAGGED)
    with case.reading() as connection:
        rows = {row[0]: row for row in among(connection, query, records.c.id, sorted(numbers))}
    judged = found.judged[positions]
    # Later notes outrank earlier ones.
    notes = [""] * shown
    for note, holds in {
        "labelled": judged >= 0,
        "random pick": plan.picked[:shown],
        "duplicate": found.settled[positions] | (seconds < backlog.seconds[positions]),
        "unreadable": ~backlog.readable[positions],
    }.items():
        for place in holds.nonzero()[0].tolist():
            notes[place] = note
    columns = backlog.sensitivity[positions], judged, seconds, backlog.due[positions]
    for number, note, chance, verdict, spent, due in zip(
        numbers, notes, *(column.tolist() for column in columns), strict=True
    ):
        _, ref, title, warned, flagged = rows[number]
        flagged = flagged if isnan(verdict) else warned or verdict
        day = None if due == inf else date.fromordinal(int(due))
        yield Queued(ref, chance, bool(flagged), spent, title, day, note)
