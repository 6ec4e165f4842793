"""A person's decision to open or withhold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from sunlit.errors import BadInput, choose
from sunlit.formats.items import one_line
from sunlit.leaks.descriptions import names_the_record
from sunlit.records import Outcome, Scheme
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, listed
from sunlit.workspace.store.catalogue import (
    FLAGGED,
    UNDECIDED,
    UNDER_REVIEW,
    WITHHELD,
    among,
    catalogue,
    entries_numbered,
    numbers_named,
)
from sunlit.workspace.store.judgements import labelled
from sunlit.workspace.store.tables import decisions, readings, records

_Row = Row[*tuple[Any, ...]]
_CANDIDATES = catalogue(
    *records.c["id", "ref", "version", "parent"],
    *readings.c["unreadable", "partial", "gist"],
    decisions.c.outcome,
    FLAGGED.label("flagged"),
).order_by(records.c.id)


@dataclass(frozen=True, slots=True)
class PassedOver:
    ref: str
    reason: str


@dataclass(frozen=True, slots=True)
class Decided:
    decided: int
    passed_over: tuple[PassedOver, ...] = ()
    wants_reason: tuple[str, ...] = ()
    """The codes given that call for a recorded reason, where none was."""


def decide(
    case: Case,
    outcome: Outcome | str,
    *refs: str | Iterable[str],
    all: bool = False,
    unread: bool = False,
    code: str | Iterable[str] | None = None,
    reason: str = "",
    description: str = "",
    years: int | None = None,
) -> Decided:
    """Open, close, retain or send for consultation the named records, or `all` undecided ones.

    `open` releases a record less its redactions. With `all`, it passes over those that a person
    should open by name; `unread` treats a named selection with the same care. `description` goes
    into the public schedule, and `reason` never does.
    """
    outcome = choose({each.value: each for each in Outcome}, outcome, "outcome")
    named, scheme = listed(*refs), case.scheme
    codes = scheme.resolve(code)
    if bool(named) == all:
        raise BadInput("Name the records to decide, or decide all of them, but not both.")
    if outcome is Outcome.CLOSE and not codes:
        raise BadInput("Closing needs an exemption code. `sunlit codes` lists them.")
    if outcome is Outcome.OPEN and codes:
        raise BadInput("Opening takes no code. Redact what must be withheld, then open the record.")
    if years is not None and not 0 < years <= 150:
        raise BadInput("A closure period is from 1 to 150 years.")
    with case.change("decide") as change:
        chosen, passed_over = _choose(change.connection, outcome, named, unread)
        if description and outcome is not Outcome.OPEN:
            _require_discreet(change.connection, one_line(description), chosen)
        grounds = {
            "codes": codes,
            "reason": reason,
            "description": one_line(description),
            "years": years,
        }
        rows = (
            {"record": r.id, "version": r.version, "outcome": outcome.value, **grounds}
            for r in chosen
        )
        if change.add(decisions, rows):
            change.detail = {
                "outcome": outcome.value,
                "codes": codes,
                "refs": [r.ref for r in chosen],
            }
    wanting = tuple(each for each in codes if scheme[each].needs_reason and not reason.strip())
    return Decided(len(chosen), passed_over, wanting)


def undecide(case: Case, *refs: str | Iterable[str]) -> Decided:
    """Take decisions back, and return the records to the queue. History keeps them."""
    with case.change("undecide") as change:
        return Decided(len(take_back(change, numbers_named(change.connection, listed(*refs)))))


def codes(case: Case) -> Scheme:
    """The exemptions that decisions and redactions may cite."""
    return case.scheme


def reopen(change: Change, versions: Iterable[str]) -> tuple[str, ...]:
    """Cancel `open` decisions on these versions, because more would go out than was seen."""
    opened = catalogue(records.c.id).where(decisions.c.outcome == Outcome.OPEN.value)
    return take_back(
        change, [r.id for r in among(change.connection, opened, records.c.version, versions)]
    )


def take_back(change: Change, numbers: Iterable[int]) -> tuple[str, ...]:
    """Cancel whatever stands decided about these records, as part of a larger change."""
    rows = list(among(change.connection, _CANDIDATES.where(~UNDECIDED), records.c.id, numbers))
    nothing = {"codes": (), "reason": "", "description": ""}
    if change.add(decisions, ({"record": r.id, "version": r.version, **nothing} for r in rows)):
        change.detail["undecided"] = [row.ref for row in rows]
    return tuple(row.ref for row in rows)


def _choose(
    connection: Connection, outcome: Outcome, named: list[str], unread: bool
) -> tuple[list[_Row], tuple[PassedOver, ...]]:
    if named:
        rows = list(among(connection, _CANDIDATES, records.c.id, numbers_named(connection, named)))
    else:
        rows = list(connection.execute(_CANDIDATES.where(UNDER_REVIEW, UNDECIDED)))
    if named and not unread:
        for row in rows:
            if row.unreadable and outcome is Outcome.OPEN:
                raise BadInput(
                    f"{row.ref!r} cannot be opened, as it was not read. {row.unreadable}"
                )
        return rows, ()
    passed_over = [PassedOver(row.ref, "It is already decided.") for row in rows if row.outcome]
    if outcome is Outcome.OPEN:
        passed_over += _doubtful(connection, [row for row in rows if not row.outcome])
    left = {each.ref for each in passed_over}
    return [row for row in rows if row.ref not in left], tuple(passed_over)


def _doubtful(connection: Connection, rows: Sequence[_Row]) -> Iterator[PassedOver]:
    """The records that nobody should open without looking."""
    withheld = connection.execute(_CANDIDATES.where(WITHHELD)).all()
    by_number, by_gist = (
        {r.id: r.ref for r in withheld},
        {r.gist: r.ref for r in withheld if r.gist},
    )
    attached = select(records.c.id, records.c.parent).where(records.c.parent.is_not(None))
    for number, parent in connection.execute(attached.order_by(records.c.id)):
        if parent in by_number:
            by_number.setdefault(number, by_number[parent])
    carriers = catalogue(records.c.id, records.c.ref).where(readings.c.format != "mail")
    parents = (row.parent for row in rows if row.parent)
    documents = {row.id: row.ref for row in among(connection, carriers, records.c.id, parents)}
    sensitive = {number for number, each in labelled(connection).items() if each.sensitive}
    for row in rows:
        if row.unreadable:
            reason = "It could not be read."
        elif row.partial:
            reason = "It was read only in part."
        elif row.parent in by_number:
            reason = f"It is attached to {by_number[row.parent]}, which is withheld."
        elif row.gist in by_gist:
            reason = f"It has the same text as {by_gist[row.gist]}, which is withheld."
        elif row.parent in documents:
            reason = f"It is embedded in {documents[row.parent]}, where a reader may not see it."
        elif row.id in sensitive:
            reason = "It is labelled sensitive."
        elif row.flagged:
            reason = "It is flagged."
        else:
            continue
        yield PassedOver(row.ref, reason)


def _require_discreet(connection: Connection, description: str, rows: Sequence[_Row]) -> None:
    for entry in entries_numbered(connection, [row.id for row in rows]):
        if names_the_record(description, entry):
            raise BadInput(
                f"The description is public, and gives the name or subject of {entry.ref!r}."
            )


@dataclass(frozen=True, slots=True)
class Reopened:
    reopened: tuple[str, ...]
    """Opened records of which more would now go out. Each needs a new decision."""
