"""Earlier judgements, and all that is known of which records are sensitive."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from sunlit.errors import BadInput, did_you_mean
from sunlit.formats.rows import Label, read_labels
from sunlit.records import Scheme
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import labels, records


@dataclass(frozen=True, slots=True)
class Labelled:
    labelled: int
    sensitive: int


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
