"""Checking that what is stored is still what was written."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, select, sql

from sunlit.records import RedactionKind
from sunlit.workspace.store import audit_chain, database
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import catalogue
from sunlit.workspace.store.tables import (
    deletions,
    events,
    readings,
    receipts,
    records,
    redactions,
    texts,
)
from sunlit.workspace.store.versions import version_of

CUT_ACTION = "mosaic cut"
"""The action of each event that makes cuts, and of no other that redacts."""


@dataclass(frozen=True, slots=True)
class Integrity:
    ok: bool
    problems: tuple[str, ...]
    originals: int
    events: int
    head: str
    """The hash of the newest event. A copy kept elsewhere vouches for all before it."""


def check(case: Case) -> Integrity:
    """Test the database, the audit chain, each record's text and each original."""
    witnessed = case.witnessed()
    with case.reading() as connection:
        problems = [
            *database.faults(connection),
            *audit_chain.faults(connection, witnessed),
            *_text_faults(connection),
            *_kind_faults(connection),
        ]
        files = catalogue(records.c.ref, *readings.c["original", "pdf", "boxes"])
        owners = {
            each: ref for ref, *digests in connection.execute(files) for each in digests if each
        }
        head = audit_chain.head(connection)
    for digest, ref in case.track(owners.items(), "Checking originals", len(owners)):
        if not case.originals.intact(digest):
            problems.append(f"The original of {ref!r} is missing or altered.")
    return Integrity(not problems, tuple(problems), len(owners), head.id, head.hash)


def _text_faults(connection: Connection) -> Iterator[str]:
    received = select(receipts.c.record, receipts.c.version).order_by(receipts.c.id)
    latest = {row.record: row.version for row in connection.execute(received)}
    query = catalogue(
        *records.c["id", "ref", "version"], readings.c.original, *texts.c["text", "shape"]
    )
    for row in connection.execute(query.outerjoin(texts, texts.c.version == records.c.version)):
        if not row.version == latest.get(row.id) == version_of(row.original, row.text, row.shape):
            yield f"The text of {row.ref!r} is not what was read at ingest."


def _kind_faults(connection: Connection) -> Iterator[str]:
    """The redactions whose kind is not the one that their sealed rows and event imply."""
    boxes = select(deletions.c.redaction).where(deletions.c.start == deletions.c.end)
    implied = sql.case(
        (events.c.action == CUT_ACTION, RedactionKind.CUT.value),
        (redactions.c.everywhere, RedactionKind.RULE.value),
        (redactions.c.text.is_not(None), RedactionKind.TEXT.value),
        (redactions.c.id.in_(boxes), RedactionKind.AREA.value),
        else_=RedactionKind.SELECTION.value,
    )
    query = select(redactions.c.id).join(events).where(redactions.c.kind != implied)
    for number in connection.scalars(query.order_by(redactions.c.id)):
        yield f"The kind of redaction {number} has been changed."
