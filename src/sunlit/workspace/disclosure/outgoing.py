"""Reading from the database what would go out, what is withheld and what is public already."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from sunlit.leaks.redacted_texts import spelling_out
from sunlit.records import Disclosure, Entry, FactGroups, Outcome, Rendition, Span, Triple
from sunlit.release.attachments import hide_withheld_names
from sunlit.workspace.intake.facts import FactStatus, fact_statuses
from sunlit.workspace.scoring.analyses import analyses
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import UNDER_REVIEW, entries
from sunlit.workspace.store.tables import (
    decisions,
    facts,
    publications,
    records,
    released,
    released_facts,
    releases,
    texts,
)
from sunlit.workspace.store.versions import restore


def read_disclosure(connection: Connection) -> Disclosure:
    """The disclosure as it stands, without statements."""
    reviewed = under_review(connection)
    by_number = {entry.number: entry for entry in reviewed}
    return Disclosure(
        reviewed,
        [Rendition.of(entry) for entry in entries(connection, records.c.public)],
        list(_published(connection, by_number)),
        list(_withheld_before(connection, by_number)),
        _facts(connection, reviewed),
    )


def under_review(connection: Connection) -> list[Entry]:
    """Every record under review, with the deletions that its attachments imply."""
    return hide_withheld_names(list(entries(connection, UNDER_REVIEW)))


def with_statements(case: Case, disclosure: Disclosure, wanted: Iterable[Entry]) -> Disclosure:
    """The disclosure with what these records state. Call it outside a transaction."""
    if not (missing := [entry for entry in wanted if entry.version not in disclosure.statements]):
        return disclosure
    analysed = zip(missing, analyses(case, missing), strict=True)
    found = {entry.version: analysis.statements for entry, analysis in analysed}
    return replace(disclosure, statements={**disclosure.statements, **found})


def _published(connection: Connection, by_number: Mapping[int, Entry]) -> Iterator[Rendition]:
    query = select(released).join(publications, publications.c.release == released.c.release)
    forms = (
        (row.record, row.version, tuple(map(Span._make, row.shown)))
        for row in connection.execute(query.order_by(released.c.id))
    )
    for number, version, shown in dict.fromkeys(forms):
        yield Rendition(_as_it_was(connection, by_number[number], version), list(shown))


def _withheld_before(connection: Connection, by_number: Mapping[int, Entry]) -> Iterator[Entry]:
    built = select(releases.c.event).join(publications, publications.c.release == releases.c.id)
    if not (moments := connection.scalars(built).all()):
        return
    history = select(*decisions.c["record", "version", "outcome", "event"]).order_by(decisions.c.id)
    rows, closed = connection.execute(history).all(), set()
    for moment in moments:
        standing = {row.record: row for row in rows if row.event < moment}.values()
        closed |= {(r.record, r.version) for r in standing if r.outcome not in {None, Outcome.OPEN}}
    for number, version in sorted(closed):
        yield _as_it_was(connection, by_number[number], version)


def _as_it_was(connection: Connection, entry: Entry, version: str) -> Entry:
    """The entry with the text of a version that it has had."""
    if entry.version == version:
        return entry
    then = connection.execute(select(texts).where(texts.c.version == version)).one()
    return replace(entry, record=restore(then.text, then.shape), version=version)


def _facts(connection: Connection, reviewed: Sequence[Entry]) -> FactGroups:
    groups: dict[FactStatus, dict[Triple, int]] = {status: {} for status in FactStatus}
    for triple, (number, status) in fact_statuses(connection).items():
        groups[status][triple] = number
    surviving = groups[FactStatus.PROPOSED]
    spelling = {triple: surviving.pop(triple) for triple in spelling_out(surviving, reviewed)}
    went_out = (
        select(*facts.c["head", "relation", "tail", "id"])
        .join(released_facts, released_facts.c.fact == facts.c.id)
        .join(publications, publications.c.release == released_facts.c.release)
    )
    published = {Triple(*row[:3]): row.id for row in connection.execute(went_out)}
    public = groups[FactStatus.PUBLIC] | published
    return FactGroups(public, surviving, groups[FactStatus.WITHHELD], spelling)
