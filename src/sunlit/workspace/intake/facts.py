"""Triples that are proposed for release, or are public already."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import BadInput
from sunlit.formats.triples import read_triples
from sunlit.language.phrases import Phrases
from sunlit.records import Triple
from sunlit.workspace.disclosure.snapshot import Proposal
from sunlit.workspace.store import tables
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import publications, redactions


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


@dataclass(frozen=True, slots=True)
class Sorted:
    """Every fact, with the number of its row."""

    public: dict[Triple, int]
    surviving: dict[Triple, int]
    """Proposed, and free to go out."""
    withheld: dict[Triple, int]
    spelling: dict[Triple, int]
    """Proposed, but held back for spelling out redacted text."""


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
        now = {triple: standing for triple, (_, standing) in _latest(change.connection).items()}
        overrules = public or withhold or restore
        changed = [t for t in given if t not in now or (overrules and now[t] is not wanted)]
        record_status(change, changed, wanted)
    now |= dict.fromkeys(changed, wanted)
    kept_back = 0 if withhold else sum(now[triple] is FactStatus.WITHHELD for triple in given)
    totals = Counter(now.values())
    proposed, known, withheld = (totals[standing] for standing in FactStatus)
    return Facts(len(changed), proposed, known, withheld, kept_back)


def record_status(change: Change, triples: Iterable[Triple], standing: FactStatus) -> None:
    """As part of a larger change."""
    rows = ({**triple._asdict(), "standing": standing.value} for triple in triples)
    if added := change.add(tables.facts, rows):
        change.detail |= {"facts": len(added), "standing": standing.value}


def sorted_facts(proposal: Proposal) -> Sorted:
    """A fact is public if it was added as such, or went out in a release that was published."""
    groups: dict[FactStatus, dict[Triple, int]] = {standing: {} for standing in FactStatus}
    for triple, (number, standing) in _latest(proposal.connection).items():
        groups[standing][triple] = number
    proposed = groups[FactStatus.PROPOSED]
    spelling = {triple: proposed[triple] for triple in _spelling_out(proposal, proposed)}
    went_out = (
        select(*tables.facts.c["head", "relation", "tail", "id"])
        .join(tables.released_facts, tables.released_facts.c.fact == tables.facts.c.id)
        .join(publications, publications.c.release == tables.released_facts.c.release)
    )
    published = {Triple(*row[:3]): row.id for row in proposal.connection.execute(went_out)}
    surviving = {triple: number for triple, number in proposed.items() if triple not in spelling}
    return Sorted(
        groups[FactStatus.PUBLIC] | published, surviving, groups[FactStatus.WITHHELD], spelling
    )


def _latest(connection: Connection) -> dict[Triple, tuple[int, FactStatus]]:
    query = select(*tables.facts.c["id", "head", "relation", "tail", "standing"])
    return {
        Triple(head, relation, tail): (number, FactStatus(standing))
        for number, head, relation, tail, standing in connection.execute(query.order_by("id"))
    }


def _spelling_out(proposal: Proposal, triples: dict[Triple, int]) -> Iterator[Triple]:
    if not triples:
        return
    made = [(entry.record.text, each) for entry in proposal.entries for each in entry.deletions]
    numbers = (deletion.redaction for _, deletion in made)
    typed = among(proposal.connection, select(redactions.c.text), redactions.c.id, numbers)
    phrases = Phrases({text[d.start : d.end] for text, d in made} | {r.text or "" for r in typed})
    for triple in triples:
        if any(match.whole for match in phrases.find("\t".join(triple))):
            yield triple
