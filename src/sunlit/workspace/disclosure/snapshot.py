"""What would go out if a release were built now, and what has gone out before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from sunlit.records import Entry, Span
from sunlit.release.attachments import hide_withheld_names
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import UNDER_REVIEW, entries
from sunlit.workspace.store.tables import publications, released, texts
from sunlit.workspace.store.versions import restore


@dataclass(frozen=True, slots=True)
class Proposal:
    """One consistent view of the workspace, for the gates to judge and the release to draw on."""

    case: Case
    connection: Connection
    entries: list[Entry]
    """Every record under review, decided or not, with all of its deletions."""


def propose(case: Case, connection: Connection) -> Proposal:
    return Proposal(case, connection, hide_withheld_names(list(entries(connection, UNDER_REVIEW))))


def published(proposal: Proposal) -> Iterator[tuple[Entry, list[Span]]]:
    """Each form in which a record has been published: its version then, and what showed."""
    connection, seen = proposal.connection, set()
    by_number = {entry.number: entry for entry in proposal.entries}
    query = select(released).join(publications, publications.c.release == released.c.release)
    for row in connection.execute(query.order_by(released.c.id)).all():
        shown = [Span(*span) for span in row.shown]
        if (form := (row.record, row.version, *shown)) in seen:
            continue
        seen.add(form)
        yield as_it_was(connection, by_number[row.record], row.version), shown


def as_it_was(connection: Connection, entry: Entry, version: str) -> Entry:
    """The entry with the text of a version that it has had."""
    if entry.version == version:
        return entry
    then = connection.execute(select(texts).where(texts.c.version == version)).one()
    return replace(entry, record=restore(then.text, then.shape), version=version)
