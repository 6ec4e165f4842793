"""Filtered lists of records, and working through one."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from sunlit.errors import NotFound, choose
from sunlit.records import Outcome
from sunlit.workspace.review import search
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import (
    FLAGGED,
    IN_FORCE,
    READABLE,
    UNDECIDED,
    UNDER_REVIEW,
    among,
    catalogue,
    numbers_named,
)
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    readings,
    records,
    redactions,
    scores,
    second_reviews,
)
from sunlit.workspace.team import leases
from sunlit.workspace.team.second_review import (
    LATEST_REVIEW,
    REDACTED,
    ReviewStatus,
    review_statuses,
)

_OBJECTED = select(second_reviews.c.id).where(LATEST_REVIEW, ~second_reviews.c.approved)

STATUSES: dict[str, ColumnElement[bool]] = {
    "undecided": UNDER_REVIEW & UNDECIDED,
    "all": UNDER_REVIEW,
    **{outcome.past: decisions.c.outcome == outcome.value for outcome in Outcome},
    "redacted": UNDER_REVIEW & REDACTED,
    # Narrowed further in `_awaiting`, since the sample is not drawn in SQL.
    "awaiting approval": ~UNDECIDED,
    "sent back": UNDECIDED & _OBJECTED.correlate(records).exists(),
    "unreadable": UNDER_REVIEW & ~READABLE,
    "partly read": UNDER_REVIEW & readings.c.partial,
    "already public": ~UNDER_REVIEW,
}

_TO_DO = {"undecided", "awaiting approval", "sent back"}
"""The lists that a record leaves once it has been dealt with."""


@dataclass(frozen=True, slots=True)
class Filter:
    """Which records a list holds, and in what order."""

    status: str = "undecided"
    query: str = ""
    since: date | None = None
    until: date | None = None
    sender: str = ""
    code: str = ""
    flagged: bool | None = None
    order: str = ""
    """An order of the queue. By default: best match in a search, or else `openness`."""
    hours: float | None = None
    """Only the records that fit this many hours."""

    @property
    def queued(self) -> bool:
        """Whether the queue decides the order."""
        ranked_by_search = self.query and not self.order and self.hours is None
        return self.status == "undecided" and not ranked_by_search


@dataclass(frozen=True, slots=True)
class RecordSummary:
    """A record's line in a list."""

    number: int
    ref: str
    title: str
    sender: str
    date: datetime | None
    words: int
    sensitivity: float | None
    flagged: bool
    unreadable: str | None
    public: bool
    outcome: Outcome | None
    codes: tuple[str, ...]
    redacted: bool
    second_review: ReviewStatus | None
    holder: str | None
    """Who has it open now."""
    excerpt: str


def matching(case: Case, wanted: Filter) -> list[int]:
    """The numbers of the records that pass: best match first in a search, or else as received."""
    query = catalogue(records.c.id).where(*_conditions(case, wanted)).order_by(records.c.id)
    found = search.matching(case, wanted.query) if wanted.query.strip() else None
    with case.reading() as connection:
        passing = list(connection.scalars(query))
        if _status(wanted) == "awaiting approval":
            passing = _awaiting(connection, passing)
    return passing if found is None else in_order(set(found).intersection(passing), found)


def in_order(numbers: Iterable[int], order: Iterable[int]) -> list[int]:
    """`numbers` as they stand in `order`, and then those that it lacks."""
    left = dict.fromkeys(numbers, True)
    return [number for number in order if left.pop(number, False)] + list(left)


def summaries(case: Case, numbers: Sequence[int], query: str = "") -> list[RecordSummary]:
    """A line for each of these records, with an excerpt around `query`."""
    columns = catalogue(
        records.c.id.label("number"),
        *records.c["ref", "public"],
        *readings.c["title", "sender", "date", "words", "unreadable"],
        *decisions.c["outcome", "codes"],
        scores.c.sensitivity,
        FLAGGED.label("flagged"),
        REDACTED.label("redacted"),
    )
    hits = search.hits(case, query, numbers) if query.strip() else ()
    excerpts = {hit.ref: hit.excerpt for hit in hits}
    with case.reading() as connection:
        rows = {row.number: row for row in among(connection, columns, records.c.id, numbers)}
        reviews = {each.number: each for each in review_statuses(connection, numbers)}
        holders = leases.holders(connection, numbers)

    def listed(number: int) -> RecordSummary:
        row = rows[number]
        stored: dict[str, Any] = row._asdict()
        stored.update(outcome=row.outcome and Outcome(row.outcome), codes=tuple(row.codes or ()))
        return RecordSummary(
            **stored,
            second_review=reviews.get(number),
            holder=holders.get(number),
            excerpt=excerpts.get(row.ref, ""),
        )

    if missing := set(numbers) - set(rows):
        raise NotFound(f"There is no record {min(missing)}.")
    return [listed(number) for number in numbers]


def refs_of(case: Case, numbers: Iterable[int]) -> list[str]:
    with case.reading() as connection:
        return [row.ref for row in among(connection, select(records.c.ref), records.c.id, numbers)]


def numbers_of(case: Case, refs: Sequence[str]) -> list[int]:
    with case.reading() as connection:
        return numbers_named(connection, refs, public=True)


def next_record(
    case: Case,
    wanted: Filter,
    numbers: Sequence[int],
    *,
    after: int | None = None,
    skip: Iterable[int] = (),
) -> leases.Lease:
    """Lease the next record in `numbers`, a list made earlier with this filter.

    Where the list is work to do, that is its first record that still needs it. In any other
    list, it is the one that follows `after`. Only as much of the list is looked up as is needed.
    """
    status = _status(wanted)
    query = catalogue(records.c.id).where(STATUSES[status])

    def still(connection: Connection, some: list[int]) -> Iterable[int]:
        if status == "awaiting approval":
            return _awaiting(connection, some, case.actor)
        return (row.id for row in among(connection, query, records.c.id, some))

    first = numbers.index(after) + 1 if status not in _TO_DO and after in numbers else 0
    passed = {after, *skip}
    candidates = (number for number in islice(numbers, first, None) if number not in passed)
    return leases.lease_first(case, candidates, still)


def _status(wanted: Filter) -> str:
    return choose({name: name for name in STATUSES}, wanted.status, "status")


def _awaiting(connection: Connection, numbers: list[int], person: str = "") -> list[int]:
    return [each.number for each in review_statuses(connection, numbers) if each.awaits(person)]


def _conditions(case: Case, wanted: Filter) -> Iterable[ColumnElement[bool]]:
    yield STATUSES[_status(wanted)]
    if wanted.since:
        yield readings.c.date >= datetime.combine(wanted.since, time.min, UTC)
    if wanted.until:
        yield readings.c.date <= datetime.combine(wanted.until, time.max, UTC)
    if sender := wanted.sender.strip():
        yield readings.c.sender.icontains(sender, autoescape=True)
    if wanted.flagged is not None:
        yield FLAGGED if wanted.flagged else ~FLAGGED
    if wanted.code.strip():
        quoted = json.dumps(case.scheme[wanted.code].code)

        def cites(codes: ColumnElement[Any]) -> ColumnElement[bool]:
            return func.coalesce(cast(codes, Text), "").contains(quoted, autoescape=True)

        redacted = select(deletions.c.version).join(redactions)
        yield cites(decisions.c.codes) | records.c.version.in_(
            redacted.where(IN_FORCE, cites(redactions.c.codes))
        )
