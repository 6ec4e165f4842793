"""Triples that are proposed for release, or are public already."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import BadInput
from sunlit.formats.triples import read_triples
from sunlit.records import Triple
from sunlit.workspace.store import tables
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, PathLike, Role


class FactStatus(StrEnum):
    PROPOSED = "proposed"
    PUBLIC = "public"
    WITHHELD = "withheld"


@dataclass(frozen=True, slots=True)
class Facts:
    changed: int
    """How many of the file's triples were new, or now stand differently."""
    proposed: int
    public: int
    withheld: int
    still_withheld: int = 0
    """Of the file's triples. Adding a file again does not undo a cut."""


def facts(
    case: Case,
    triples: PathLike,
    *,
    public: bool = False,
    withhold: bool = False,
    restore: bool = False,
) -> Facts:
    """Add a file of triples that are proposed for release, or are `public` already.

    `withhold` keeps them back instead, and `restore` proposes them however they stood.
    """
    case.require(Role.APPROVER)
    if public + withhold + restore > 1:
        raise BadInput("Triples are public, or withheld, or restored. Choose one.")
    given = read_triples(Path(triples))
    case.create()
    wanted = (
        FactStatus.PUBLIC if public else FactStatus.WITHHELD if withhold else FactStatus.PROPOSED
    )
    with case.change("facts", Role.APPROVER) as change:
        now = {
            triple: standing for triple, (_, standing) in fact_statuses(change.connection).items()
        }
        overrules = public or withhold or restore
        changed = [t for t in given if t not in now or (overrules and now[t] is not wanted)]
        record_status(change, changed, wanted)
    now |= dict.fromkeys(changed, wanted)
    kept_back = 0 if withhold else sum(now[triple] is FactStatus.WITHHELD for triple in given)
    totals = Counter(now.values())
    proposed, known, withheld = (totals[standing] for standing in FactStatus)
    return Facts(len(changed), proposed, known, withheld, kept_back)


def record_status(change: Change, triples: Iterable[Triple], standing: FactStatus) -> None:
    """Store a new status for these facts, as part of a larger change."""
    rows = ({**triple._asdict(), "standing": standing.value} for triple in triples)
    if added := change.add(tables.facts, rows):
        change.detail |= {"facts": len(added), "standing": standing.value}


def fact_statuses(connection: Connection) -> dict[Triple, tuple[int, FactStatus]]:
    """Each fact's latest row: its id and status."""
    query = select(*tables.facts.c["id", "head", "relation", "tail", "standing"])
    return {
        Triple(head, relation, tail): (number, FactStatus(standing))
        for number, head, relation, tail, standing in connection.execute(query.order_by("id"))
    }
