"""A second person's approval of what is withheld, and of a sample of what is simply opened."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal

from sqlalchemy import Connection, Row, func, select

from sunlit.errors import BadInput, Forbidden
from sunlit.records import Outcome
from sunlit.workspace.review.decisions import take_back
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, Role, listed
from sunlit.workspace.store.catalogue import CATALOGUE, IN_FORCE, UNDECIDED, among, numbers_named
from sunlit.workspace.store.optimistic_lock import last_changed
from sunlit.workspace.store.settings import current
from sunlit.workspace.store.tables import (
    accounts,
    decisions,
    deletions,
    events,
    records,
    second_reviews,
)
from sunlit.workspace.team.accounts import key

REDACTED = (
    select(deletions.c.id)
    .where(deletions.c.version == records.c.version, IN_FORCE)
    .correlate(records)
    .exists()
)

_earlier = second_reviews.alias("earlier_review")
LATEST_REVIEW = second_reviews.c.id == (
    select(func.max(_earlier.c.id))
    .where(_earlier.c.record == records.c.id)
    .correlate(records)
    .scalar_subquery()
)

_decided, _reviewed = events.alias("decided"), events.alias("reviewed")
_STATUS = (
    select(
        *records.c["id", "ref", "version"],
        decisions.c.id.label("decision"),
        decisions.c.outcome,
        REDACTED.label("redacted"),
        _decided.c.actor.label("decider"),
        _reviewed.c.actor.label("reviewer"),
        *second_reviews.c["approved", "note", "event"],
    )
    .select_from(
        CATALOGUE.outerjoin(_decided, _decided.c.id == decisions.c.event)
        .outerjoin(second_reviews, LATEST_REVIEW)
        .outerjoin(_reviewed, _reviewed.c.id == second_reviews.c.event)
    )
    .order_by(records.c.id)
)


@dataclass(frozen=True, slots=True)
class ReviewStatus:
    """Where a record stands in second review."""

    number: int
    ref: str
    state: Literal["awaiting", "approved", "sent back"]
    by: str
    """Who decided it, if it is awaiting approval; otherwise, who reviewed it."""
    why: str
    """Why it needs approval, or the note with which it was sent back."""

    def awaits(self, person: str) -> bool:
        return self.state == "awaiting" and key(self.by) != key(person)


@dataclass(frozen=True, slots=True)
class Reviewed:
    reviewed: int


def approve(case: Case, *refs: str | Iterable[str]) -> Reviewed:
    """Agree with someone else's decisions. Any later change to a record cancels its approval."""
    with case.change("approve", Role.APPROVER) as change:
        return Reviewed(len(_review(change, case.actor, listed(*refs), approved=True)))


def send_back(case: Case, *refs: str | Iterable[str], note: str) -> Reviewed:
    """Disagree with someone else's decisions, which returns the records to the queue."""
    case.require(Role.APPROVER)
    if not note.strip():
        raise BadInput("Sending a record back needs a note that says what is wrong.")
    with case.change("send back", Role.APPROVER) as change:
        numbers = _review(change, case.actor, listed(*refs), approved=False, note=note.strip())
        return Reviewed(len(take_back(change, numbers)))


def is_required(connection: Connection) -> bool:
    # Suspended accounts count, so that suspending one does not switch the check off.
    people = connection.scalar(select(func.count()).select_from(accounts)) or 0
    return people >= 2 and current(connection).second_review


def sample(connection: Connection) -> Callable[[str], bool]:
    """A test of whether a version is in the random sample.

    Deciding again, or a duplicate, draws no new lot.
    """
    salt = connection.scalar(select(events.c.hash).where(events.c.id == 1))
    below = current(connection).sample_share * 2**256
    return lambda version: int.from_bytes(sha256(f"{salt}{version}".encode()).digest()) < below


def review_statuses(
    connection: Connection, numbers: Iterable[int] | None = None
) -> list[ReviewStatus]:
    """The status of these records or of all, less those that second review does not concern."""
    query = _STATUS.where(~UNDECIDED | second_reviews.c.id.is_not(None))
    required = is_required(connection)
    if not required:
        query = query.where(second_reviews.c.id.is_not(None))
    rows = list(
        connection.execute(query)
        if numbers is None
        else among(connection, query, records.c.id, numbers)
    )
    changed = last_changed(connection, (row.ref for row in rows if row.approved))
    is_sampled, found = sample(connection), []
    for row in rows:
        if row.outcome is None:
            if not row.approved:
                found.append(ReviewStatus(row.id, row.ref, "sent back", row.reviewer, row.note))
        elif row.approved and row.event > changed[row.ref]:
            found.append(ReviewStatus(row.id, row.ref, "approved", row.reviewer, ""))
        elif required and (why := _why(row, is_sampled)):
            found.append(ReviewStatus(row.id, row.ref, "awaiting", row.decider, why))
    return found


def _why(row: Row[*tuple[Any, ...]], is_sampled: Callable[[str], bool]) -> str | None:
    if row.outcome != Outcome.OPEN:
        return f"was {Outcome(row.outcome).past}"
    if row.redacted:
        return "was opened with redactions"
    if row.approved is False:
        return "was opened after being sent back"
    return "is in the random sample of opened records" if is_sampled(row.version) else None


def _review(
    change: Change, actor: str, refs: list[str], *, approved: bool, note: str = ""
) -> list[int]:
    if not refs:
        raise BadInput("Name at least one record.")
    numbers = numbers_named(change.connection, refs)
    rows = list(among(change.connection, _STATUS, records.c.id, numbers))
    for row in rows:
        if row.outcome is None:
            raise BadInput(f"{row.ref!r} is undecided, so there is nothing to review.")
        if key(row.decider) == key(actor):
            raise Forbidden(f"You decided {row.ref!r}, so someone else must review it.")
    change.add(
        second_reviews,
        (
            {"record": r.id, "decision": r.decision, "approved": approved, "note": note}
            for r in rows
        ),
    )
    change.detail = {"refs": [row.ref for row in rows]}
    return [row.id for row in rows]
