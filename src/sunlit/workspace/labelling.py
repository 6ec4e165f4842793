"""Earlier judgements, and all that is known of which records are sensitive."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, did_you_mean
from sunlit.formats.rows import Label, read_labels
from sunlit.records import Outcome, Scheme
from sunlit.workspace.case import Case, PathLike, Role
from sunlit.workspace.lookup import IN_FORCE, UNDECIDED, UNDER_REVIEW, among, catalogue
from sunlit.workspace.tables import decisions, deletions, labels, records, redactions


@dataclass(frozen=True, slots=True)
class Labelled:
    labelled: int
    sensitive: int


@dataclass(frozen=True, slots=True)
class Judgement:
    sensitive: bool
    codes: tuple[str, ...] = ()


def label(case: Case, table: PathLike) -> Labelled:
    """Import judgements to learn from. They release nothing.

    The columns are `ref` and `sensitive`, and optionally `code`, `reviewer`, `at` and `seconds`.
    """
    scheme = case.scheme
    given = read_labels(Path(table))
    if not given:
        raise BadInput(f"{table} has no rows below its header.")
    with case.change("label", Role.APPROVER) as change:
        connection = change.connection
        query = select(records.c.ref, records.c.id)
        known = {
            row.ref: row.id
            for row in among(connection, query, records.c.ref, (g.ref for g in given))
        }
        if unknown := [each for each in given if each.ref not in known]:
            hint = did_you_mean(unknown[0].ref, connection.scalars(query.limit(5000)))
            more = f" {len(unknown) - 1:,} more rows name no record either." if unknown[1:] else ""
            raise unknown[0].row.fault(f"there is no record {unknown[0].ref!r}.{hint}{more}")
        change.add(labels, [_row(each, known[each.ref], scheme) for each in given])
        change.detail = {"labelled": len(known)}
    return Labelled(len(known), len({each.ref for each in given if each.sensitive}))


def _row(given: Label, record: int, scheme: Scheme) -> dict[str, object]:
    try:
        codes = scheme.resolve(given.code)
    except BadInput as error:
        raise given.row.fault(str(error)) from None
    timing = {"reviewer": given.reviewer, "at": given.at, "seconds": given.seconds}
    return {"record": record, "sensitive": given.sensitive, "codes": codes, **timing}


def labelled(connection: Connection) -> dict[int, Judgement]:
    """By record number. A later import corrects the same reviewer; among several, yes wins."""
    latest: dict[tuple[int, str], tuple[int, Judgement]] = {}
    for row in connection.execute(select(labels).order_by(labels.c.id)):
        event, before = latest.get((row.record, row.reviewer), (0, Judgement(False)))
        if row.event > event or not before.sensitive:
            latest[row.record, row.reviewer] = row.event, Judgement(row.sensitive, tuple(row.codes))
    found: dict[int, Judgement] = {}
    for (record, _), (_, judgement) in latest.items():
        if judgement.sensitive or record not in found:
            found[record] = judgement
    return found


def judgements(connection: Connection) -> dict[int, Judgement]:
    """Labels, overruled by decisions. A record that is withheld or redacted is sensitive."""
    grounds = select(deletions.c.version, redactions.c.codes).join(redactions).where(IN_FORCE)
    redacted = {version: tuple(codes) for version, codes in connection.execute(grounds)}
    found = labelled(connection)
    query = catalogue(records.c.id, records.c.version, decisions.c.outcome, decisions.c.codes)
    for row in connection.execute(query.where(UNDER_REVIEW, ~UNDECIDED)):
        sensitive = row.outcome != Outcome.OPEN or row.version in redacted
        found[row.id] = Judgement(sensitive, tuple(row.codes) or redacted.get(row.version, ()))
    return found
