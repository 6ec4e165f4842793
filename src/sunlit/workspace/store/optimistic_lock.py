"""An optimistic lock: refusing an edit that was made on an out-of-date view of a record."""

from collections.abc import Iterable
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Table, func, or_, select

from sunlit.errors import Stale
from sunlit.workspace.store import audit_chain
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    events,
    inclusions,
    lifts,
    receipts,
    records,
)

C = TypeVar("C", bound=Case)


def _newest(table: Table, *where: ColumnElement[bool]) -> ColumnElement[Any]:
    newest = select(func.coalesce(func.max(table.c.event), 0)).where(*where)
    return newest.correlate(records).scalar_subquery()


_OWN_DELETION = deletions.c.version == records.c.version
_CHANGES = select(
    records.c.ref,
    _newest(receipts, receipts.c.record == records.c.id),
    _newest(decisions, decisions.c.record == records.c.id),
    _newest(inclusions, inclusions.c.version == records.c.version),
    _newest(deletions, _OWN_DELETION),
    _newest(
        lifts,
        _OWN_DELETION,
        lifts.c.redaction == deletions.c.redaction,
        or_(lifts.c.version.is_(None), lifts.c.version == records.c.version),
    ),
)


def newest_event(case: Case) -> int:
    """The id of the newest event. Take it before reading a record, to give to `having_seen`."""
    with case.reading() as connection:
        return audit_chain.head(connection).id


def having_seen(case: C, seen: int, refs: Iterable[str]) -> C:
    """The workspace under an optimistic lock.

    It refuses to change if these records have changed since event `seen`.
    """
    named = list(refs)

    def unchanged(connection: Connection) -> None:
        for ref, event in last_changed(connection, named).items():
            if event > seen:
                actor = connection.scalar(select(events.c.actor).where(events.c.id == event))
                raise Stale(
                    f"{actor} changed {ref!r} after you saw it, so your change was not made. "
                    "Look at it again."
                )

    return case.provided(unchanged)


def last_changed(connection: Connection, refs: Iterable[str]) -> dict[str, int]:
    """For each record, the newest event that altered its text, redactions or decision."""
    return {ref: max(rest) for ref, *rest in among(connection, _CHANGES, records.c.ref, refs)}
