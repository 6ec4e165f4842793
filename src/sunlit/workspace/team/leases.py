"""Who has which record open, so that two people are not handed the same one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, delete, insert, or_, select

from sunlit.workers import batched
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among, numbers_named
from sunlit.workspace.store.tables import leases, records

LEASE = timedelta(minutes=10)

Wanted = Callable[[Connection, list[int]], Iterable[int]]
"""Picks, from some records' numbers, those that still need the work."""

_LOOK_AHEAD = 50


@dataclass(frozen=True, slots=True)
class Lease:
    ref: str | None
    """None when no record is left."""
    number: int | None = None
    holder: str | None = None


def lease(case: Case, ref: str) -> Lease:
    """Take or renew the lease on a record, unless someone else holds it. A person holds one."""
    with case.writing() as connection:
        [number] = numbers_named(connection, [ref], public=True)
        if (holder := holders(connection, [number]).get(number, case.actor)) == case.actor:
            _take(connection, case.actor, number)
        return Lease(ref, number, holder)


def lease_first(case: Case, candidates: Iterable[int], wanted: Wanted) -> Lease:
    """Lease the first of `candidates` that is wanted and that nobody else holds."""
    with case.writing() as connection:
        for some in batched(candidates, _LOOK_AHEAD):
            free, held = set(wanted(connection, some)), holders(connection, some)
            for number in some:
                if number in free and held.get(number, case.actor) == case.actor:
                    return Lease(_take(connection, case.actor, number), number, case.actor)
        connection.execute(delete(leases).where(leases.c.holder == case.actor))
    return Lease(None)


def holders(connection: Connection, wanted: Iterable[int]) -> dict[int, str]:
    query = (
        select(records.c.id, leases.c.holder)
        .join(leases, leases.c.version == records.c.version)
        .where(leases.c.expires > datetime.now(UTC))
    )
    return {row.id: row.holder for row in among(connection, query, records.c.id, wanted)}


def _take(connection: Connection, holder: str, number: int) -> str:
    now = datetime.now(UTC)
    record = connection.execute(select(records).where(records.c.id == number)).one()
    connection.execute(
        delete(leases).where(or_(leases.c.holder == holder, leases.c.expires <= now))
    )
    connection.execute(
        insert(leases).values(version=record.version, holder=holder, expires=now + LEASE)
    )
    return str(record.ref)
