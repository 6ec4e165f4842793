"""Dates by which records must be decided."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime

from sqlalchemy import Connection, select

from sunlit.errors import BadInput
from sunlit.workspace.store import tables
from sunlit.workspace.store.case import Case, Role, listed
from sunlit.workspace.store.catalogue import UNDECIDED, among, catalogue, numbers_named
from sunlit.workspace.store.tables import records


@dataclass(frozen=True, slots=True)
class Scheduled:
    scheduled: int
    due: date | None


@dataclass(frozen=True, slots=True)
class Due:
    ref: str
    due: date
    overdue: bool


@dataclass(frozen=True, slots=True)
class Deadlines:
    records: tuple[Due, ...]


def deadline(case: Case, due: date | str | None, *refs: str | Iterable[str]) -> Scheduled:
    """Put the named records ahead of those due later, or with `None` take their deadline away."""
    day, named = _day(due) if isinstance(due, str) else due, list(dict.fromkeys(listed(*refs)))
    if not named:
        raise BadInput("Name the records that the deadline is for.")
    moment = day and datetime(day.year, day.month, day.day, tzinfo=UTC)
    with case.change("deadline", Role.APPROVER) as change:
        rows = (
            {"record": number, "due": moment} for number in numbers_named(change.connection, named)
        )
        change.add(tables.deadlines, rows)
        change.detail = {"due": day and day.isoformat(), "refs": named}
    return Scheduled(len(named), day)


def deadlines(case: Case) -> Deadlines:
    """The undecided records that have a deadline, the earliest first."""
    query = catalogue(records.c.id, records.c.ref).where(UNDECIDED)
    with case.reading() as connection:
        due = due_dates(connection)
        found = [(due[n], n, ref) for n, ref in among(connection, query, records.c.id, due)]
    return Deadlines(tuple(Due(ref, day, day < date.today()) for day, _, ref in sorted(found)))


def due_dates(connection: Connection) -> dict[int, date]:
    """Each deadline in force, by record number."""
    table = tables.deadlines
    latest = {row.record: row.due for row in connection.execute(select(table).order_by(table.c.id))}
    return {number: moment.date() for number, moment in latest.items() if moment}


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise BadInput(f"{text!r} is not a date as year-month-day. Write 2024-03-01.") from None
