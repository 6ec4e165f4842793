"""What keeps each original from being opened, and for how long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from dateutil.relativedelta import relativedelta

from sunlit.records import Decision, Entry, Outcome, Scheme
from sunlit.release.copies import public_number

ASSUMED_YEARS = 100
"""Where no period is given. One that is too short would let an archive open the record."""
REVIEW_YEARS = 10


@dataclass(slots=True)
class Closure:
    """The grounds that keep an original closed, including those of its attachments."""

    years: dict[str, int] = field(default_factory=dict)
    """By exemption code."""
    assumed: set[str] = field(default_factory=set)
    """The codes for which neither the decision nor the scheme gives a period."""
    kept: bool = False
    """Something in it is retained, out for consultation or undecided."""
    unseen: bool = False
    """It holds what its public copy does not: deletions, hidden parts or what was not read."""

    def add(self, other: "Closure") -> None:
        for code, years in other.years.items():
            self.years[code] = max(years, self.years.get(code, 0))
        self.assumed |= other.assumed
        self.kept |= other.kept
        self.unseen |= other.unseen


def closures_of(entries: Sequence[Entry], scheme: Scheme) -> dict[int, Closure]:
    found = {entry.number: _own(entry, scheme) for entry in entries}
    for entry in reversed(entries):
        if entry.parent in found:
            found[entry.parent].add(found[entry.number])
    return found


def own_date(entry: Entry, decision: Decision) -> date | None:
    """The record's own date, unless it is later than the review, which is a clock's mistake."""
    made = entry.record.date and entry.record.date.date()
    return made if made and made <= decision.at.date() else None


def closure_start(entry: Entry, decision: Decision) -> date:
    return own_date(entry, decision) or decision.at.date()


def schedule(
    entries: Sequence[Entry], closures: dict[int, Closure], approved: date | None
) -> Iterator[Sequence[object]]:
    """A row for each exemption that applies to each record."""
    yield (
        *("record", "ref", "outcome", "description", "code", "reason", "closed from", "years"),
        *("period assumed", "closed until", "review again on", "schedule date", "decided by"),
    )
    for entry in entries:
        if not (decision := entry.decision):
            continue
        closure, decided = closures[entry.number], decision.at.date()
        outcome = "closed in part" if entry.opened else decision.outcome.past
        record = public_number(entry.number), entry.ref, outcome, decision.description
        start, latest = closure_start(entry, decision), decided + relativedelta(years=REVIEW_YEARS)
        for code, years in closure.years.items():
            until = start + relativedelta(years=years)
            review = max(decided, min(latest, until - relativedelta(years=1)))
            period = start, years, "yes" if code in closure.assumed else "no", until, review
            yield *record, code, reasons(entry, code), *period, approved, decision.by
        if entry.withheld and not closure.years:
            yield *record, "", decision.reason, "", "", "", "", latest, approved, decision.by


def reasons(entry: Entry, code: str) -> str:
    """Why the reviewers cited `code` in this record; or, for "", withheld something without one."""
    grounds = [entry.decision] if entry.decision and entry.withheld else entry.deletions
    given = (each.reason for each in grounds if code in (each.codes or [""]))
    return " ".join(dict.fromkeys(given)).strip()


def _own(entry: Entry, scheme: Scheme) -> Closure:
    decision = entry.decision
    if decision is None:
        return Closure(kept=True)
    codes = [*decision.codes, *(code for each in entry.deletions for code in each.codes)]
    years = {code: decision.years or scheme[code].years for code in codes}
    return Closure(
        {code: period or ASSUMED_YEARS for code, period in years.items()},
        {code for code, period in years.items() if not period},
        decision.outcome in {Outcome.RETAIN, Outcome.CONSULT},
        bool(entry.hidden(included=False) or entry.record.gaps or entry.deletions),
    )
