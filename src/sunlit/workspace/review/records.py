"""Records with all that is known of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sunlit.errors import BadInput
from sunlit.records import Decision, Deletion, Page, Part, Statement, Suggestion
from sunlit.sensitivity.reasons import Reasons
from sunlit.workspace.review.suggestions import suggestions_for
from sunlit.workspace.scoring.analyses import analyses
from sunlit.workspace.scoring.scores import reasons_for
from sunlit.workspace.store.case import Case, listed
from sunlit.workspace.store.catalogue import (
    FLAGGED,
    UNDER_REVIEW,
    among,
    catalogue,
    entries,
    entries_named,
)
from sunlit.workspace.store.tables import records, scores


@dataclass(frozen=True, slots=True)
class ShownRecord:
    ref: str
    number: int
    version: str
    title: str
    format: str
    date: datetime | None
    text: str
    """Includes the hidden parts."""
    parts: tuple[Part, ...]
    pages: tuple[Page, ...]
    included: tuple[int, ...]
    sections: tuple[Part, ...]
    """What goes out but for redactions, if it is opened: headers and body, then included parts."""
    unreadable: str | None
    gaps: tuple[str, ...]
    warnings: tuple[str, ...]
    public: bool
    parent: str | None
    attachments: tuple[str, ...]
    duplicates: tuple[str, ...]
    sensitivity: float | None
    flagged: bool
    reasons: Reasons
    redactions: tuple[Deletion, ...]
    decision: Decision | None
    suggestions: tuple[Suggestion, ...]
    """Those that are neither redacted yet nor dismissed."""
    triples: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Shown:
    records: tuple[ShownRecord, ...]


def show(case: Case, *refs: str | Iterable[str], all: bool = False) -> Shown:
    """The named records, or `all` that are under review."""
    named = listed(*refs)
    if bool(named) == all:
        raise BadInput("Name the records to show, or show all of them, but not both.")
    query = catalogue(
        *records.c["id", "ref", "version", "parent", "public"],
        scores.c.sensitivity,
        FLAGGED.label("flagged"),
    )
    attached, copies = defaultdict(list), defaultdict(list)
    with case.reading() as connection:
        found = (
            list(entries(connection, UNDER_REVIEW))
            if all
            else entries_named(connection, named, public=True)
        )
        wanted = [number for each in found for number in (each.number, each.parent)]
        rows = {row.id: row for row in among(connection, query, records.c.id, wanted)}
        for row in among(connection, query, records.c.parent, (each.number for each in found)):
            attached[row.parent].append(row.ref)
        for row in among(
            connection, query, records.c.version, (each.version for each in found if each.original)
        ):
            copies[row.version].append(row.ref)
    # Showing a few records writes nothing, and so never waits for someone else's long job.
    analysed = analyses(case, found, keep=all)
    suggested = suggestions_for(case, found, analysed)
    reasons = reasons_for(case, found, analysed)
    return Shown(
        tuple(
            ShownRecord(
                ref=entry.ref,
                number=entry.number,
                version=entry.version,
                title=entry.record.title,
                format=entry.record.format,
                date=entry.record.date,
                text=entry.record.text,
                parts=entry.record.parts,
                pages=entry.record.pages,
                included=tuple(sorted(entry.included)),
                sections=tuple(entry.sections()),
                unreadable=entry.unreadable,
                gaps=entry.record.gaps,
                warnings=entry.record.warnings,
                public=rows[entry.number].public,
                parent=rows[entry.parent].ref if entry.parent else None,
                attachments=tuple(attached[entry.number]),
                duplicates=tuple(ref for ref in copies[entry.version] if ref != entry.ref),
                sensitivity=rows[entry.number].sensitivity,
                flagged=bool(rows[entry.number].flagged),
                reasons=why,
                redactions=entry.deletions,
                decision=entry.decision,
                suggestions=tuple(suggestions),
                triples=analysis.statements,
            )
            for entry, analysis, suggestions, why in zip(
                found, analysed, suggested, reasons, strict=True
            )
        )
    )
