"""The catalogue: each record joined to its reading, score and decision, and loading entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, func, or_, select

from sunlit.errors import BadInput, NotFound, did_you_mean
from sunlit.records import Box, Decision, Deletion, Entry, Outcome, RedactionKind
from sunlit.workers import batched
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    events,
    inclusions,
    lifts,
    readings,
    receipts,
    records,
    redactions,
    scores,
    texts,
)
from sunlit.workspace.store.versions import restore

_earlier = decisions.alias("earlier")
_latest = (
    select(func.max(_earlier.c.id)).where(_earlier.c.record == records.c.id).correlate(records)
)

CATALOGUE = (
    records.join(readings, readings.c.version == records.c.version)
    .outerjoin(scores, scores.c.version == records.c.version)
    .outerjoin(
        decisions,
        (decisions.c.id == _latest.scalar_subquery()) & (decisions.c.version == records.c.version),
    )
)
"""Each record with its reading, its score and its standing decision. A new version has none."""

UNDER_REVIEW = ~records.c.public
READABLE = readings.c.unreadable.is_(None)
UNDECIDED = decisions.c.outcome.is_(None)
WITHHELD = decisions.c.outcome != Outcome.OPEN.value
FLAGGED = or_(readings.c.warned, func.coalesce(scores.c.flagged, False))
IN_FORCE = ~exists().where(
    lifts.c.redaction == deletions.c.redaction,
    or_(lifts.c.version.is_(None), lifts.c.version == deletions.c.version),
)
"""Holds for the deletions that nobody has lifted."""

# Well below any database's limit on the values in one statement.
_CHUNK = 2000


def catalogue(*columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(CATALOGUE)


def among(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    values: Iterable[Any],
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows of `query` whose `column` is one of any number of values."""
    for chunk in batched(dict.fromkeys(values), _CHUNK):
        yield from connection.execute(query.where(column.in_(chunk))).all()


def newest_receipt(connection: Connection) -> int:
    """The id of the last receipt, which grows whenever a record arrives or is read again."""
    return connection.scalar(select(func.max(receipts.c.id))) or 0


def numbers_named(
    connection: Connection, refs: Sequence[str], *, public: bool = False
) -> list[int]:
    """The number of each ref, in order. Material that is already public counts only if asked."""
    query = select(records.c.ref, records.c.id, records.c.public)
    found = {row.ref: row for row in among(connection, query, records.c.ref, refs)}
    for ref in refs:
        if ref not in found:
            near = select(records.c.ref).order_by(records.c.id).limit(5000)
            hint = did_you_mean(ref, connection.scalars(near)) or " `sunlit search` finds refs."
            raise NotFound(f"There is no record {ref!r}.{hint}")
        if found[ref].public and not public:
            raise BadInput(f"{ref!r} was ingested as already public, and is not under review.")
    return [found[ref].id for ref in refs]


def entries_named(
    connection: Connection, refs: Sequence[str], *, public: bool = False
) -> list[Entry]:
    wanted = list(dict.fromkeys(numbers_named(connection, refs, public=public)))
    return entries_numbered(connection, wanted)


def entries_numbered(connection: Connection, wanted: Sequence[int]) -> list[Entry]:
    chunks = (entries(connection, records.c.id.in_(chunk)) for chunk in batched(wanted, _CHUNK))
    found = {entry.number: entry for chunk in chunks for entry in chunk}
    return [found[number] for number in wanted]


def entries(connection: Connection, *where: ColumnElement[bool]) -> Iterator[Entry]:
    """Every record that meets conditions on the catalogue, in the order received."""
    query = (
        select(
            *records.c["id", "ref", "name", "parent", "version"],
            *readings.c["original", "unreadable"],
            *texts.c["text", "shape"],
            decisions.c.id.label("decision"),
            *decisions.c["outcome", "codes", "reason", "description", "years"],
            *events.c["actor", "at"],
        )
        .select_from(
            CATALOGUE.join(texts, texts.c.version == records.c.version).outerjoin(
                events, events.c.id == decisions.c.event
            )
        )
        .where(*where)
        .order_by(records.c.id)
    )
    for rows in batched(connection.execute(query), 500):
        versions = [row.version for row in rows]
        deleted, included = _deletions(connection, versions), _inclusions(connection, versions)
        for row in rows:
            yield Entry(
                row.id,
                row.ref,
                restore(row.text, row.shape).named(row.name),
                row.version,
                row.original,
                row.parent,
                row.unreadable,
                _decision(row),
                tuple(deleted[row.version]),
                frozenset(part for part, is_in in included[row.version].items() if is_in),
            )


def _decision(row: Row[*tuple[Any, ...]]) -> Decision | None:
    if row.outcome is None:
        return None
    grounds = tuple(row.codes), row.reason, row.description, row.years
    return Decision(row.decision, Outcome(row.outcome), *grounds, row.actor, row.at)


def _deletions(connection: Connection, versions: list[str]) -> dict[str, list[Deletion]]:
    query = (
        select(deletions, *redactions.c["codes", "reason", "kind", "text"])
        .join(redactions, redactions.c.id == deletions.c.redaction)
        .where(IN_FORCE)
        .order_by(deletions.c.start, deletions.c.id)
    )
    found = defaultdict(list)
    for row in among(connection, query, deletions.c.version, versions):
        box, grounds = row.box and Box(*row.box), (tuple(row.codes), row.reason)
        made = row.redaction, RedactionKind(row.kind), row.text
        found[row.version].append(Deletion(row.start, row.end, *grounds, box, *made))
    return found


def _inclusions(connection: Connection, versions: list[str]) -> dict[str, dict[int, bool]]:
    found: dict[str, dict[int, bool]] = defaultdict(dict)
    query = select(inclusions).order_by(inclusions.c.id)
    for row in among(connection, query, inclusions.c.version, versions):
        found[row.version][row.part] = row.included
    return found
