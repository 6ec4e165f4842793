"""How far the work has come, and whether what is stored is still what was written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, Table, func, select

from sunlit.records import Outcome
from sunlit.workspace import audit, database
from sunlit.workspace.case import Case
from sunlit.workspace.lookup import FLAGGED, IN_FORCE, READABLE, UNDECIDED, UNDER_REVIEW, catalogue
from sunlit.workspace.receiving import Refused
from sunlit.workspace.tables import (
    decisions,
    deletions,
    labels,
    publications,
    readings,
    receipts,
    records,
    releases,
    scores,
    texts,
)
from sunlit.workspace.versions import version_of


@dataclass(frozen=True, slots=True)
class Status:
    records: int
    decided: int
    outcomes: dict[str, int]
    duplicate: int
    unreadable: tuple[Refused, ...]
    public: int
    labelled: int
    assessed: int
    flagged: int
    """Among the undecided."""
    redactions: int
    releases: int
    published: int
    scheme: str


@dataclass(frozen=True, slots=True)
class Checked:
    ok: bool
    problems: tuple[str, ...]
    originals: int
    events: int
    head: str
    """The hash of the newest event. A copy kept elsewhere vouches for all before it."""


def status(case: Case) -> Status:
    """Counts of the records under review, and of what has been done with them."""
    tally = catalogue(decisions.c.outcome, func.count(), func.count(scores.c.version))
    unreadable = catalogue(records.c.ref, readings.c.unreadable).where(UNDER_REVIEW, ~READABLE)
    copies = catalogue(func.count() - func.count(records.c.version.distinct()))
    with case.reading() as connection:
        rows = connection.execute(tally.where(UNDER_REVIEW).group_by(decisions.c.outcome)).all()
        outcomes = Counter({outcome: number for outcome, number, _ in rows})

        def total(table: Table) -> int:
            return connection.scalar(select(func.count()).select_from(table)) or 0

        return Status(
            records=outcomes.total(),
            decided=outcomes.total() - outcomes[None],
            outcomes={outcome.value: outcomes[outcome] for outcome in Outcome},
            duplicate=connection.scalar(copies.where(UNDER_REVIEW, READABLE)) or 0,
            unreadable=tuple(
                Refused(*row) for row in connection.execute(unreadable.order_by(records.c.id))
            ),
            public=total(records) - outcomes.total(),
            labelled=connection.scalar(select(func.count(labels.c.record.distinct()))) or 0,
            assessed=sum(scored for _, _, scored in rows),
            flagged=connection.scalar(
                catalogue(func.count()).where(UNDER_REVIEW, UNDECIDED, FLAGGED)
            )
            or 0,
            redactions=connection.scalar(select(func.count(deletions.c.id)).where(IN_FORCE)) or 0,
            releases=total(releases),
            published=total(publications),
            scheme=case.scheme.name,
        )


def check(case: Case) -> Checked:
    """Test the database, the audit chain, each record's text and each original."""
    witnessed = case.witnessed()
    with case.reading() as connection:
        problems = [
            *database.faults(connection),
            *audit.faults(connection, witnessed),
            *_text_faults(connection),
        ]
        files = catalogue(records.c.ref, *readings.c["original", "pdf", "boxes"])
        owners = {
            each: ref for ref, *digests in connection.execute(files) for each in digests if each
        }
        head = audit.head(connection)
    for digest, ref in case.track(owners.items(), "Checking originals", len(owners)):
        if not case.originals.intact(digest):
            problems.append(f"The original of {ref!r} is missing or altered.")
    return Checked(not problems, tuple(problems), len(owners), head.id, head.hash)


def _text_faults(connection: Connection) -> Iterator[str]:
    received = select(receipts.c.record, receipts.c.version).order_by(receipts.c.id)
    latest = {row.record: row.version for row in connection.execute(received)}
    query = catalogue(
        *records.c["id", "ref", "version"], readings.c.original, *texts.c["text", "shape"]
    )
    for row in connection.execute(query.outerjoin(texts, texts.c.version == records.c.version)):
        if not row.version == latest.get(row.id) == version_of(row.original, row.text, row.shape):
            yield f"The text of {row.ref!r} is not what was read at ingest."
