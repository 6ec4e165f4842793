"""What the public schedule, index and load files may say of a record.

A listing is drawn from the record's public copy, and those files from listings alone.
"""

from dataclasses import dataclass

from sunlit.records import Entry, Scheme
from sunlit.release.bates import Bates
from sunlit.release.copies import Copy, applied, public_number

WITHHELD, IN_PART, IN_FULL = "withheld in full", "released in part", "released in full"
CUT = "…"

_LONGEST_FIELD = 30_000  # a spreadsheet's cell holds little more
_LONGEST_TITLE = 200


@dataclass(frozen=True, slots=True)
class Listing:
    number: str
    status: str
    exemptions: str
    description: str
    parent: str = ""
    date: str = ""
    title: str = ""
    """The subject, or else the first line."""
    sender: str = ""
    to: str = ""
    cc: str = ""

    @property
    def released(self) -> bool:
        return self.status != WITHHELD

    @property
    def pdf(self) -> str:
        return f"{'records' if self.released else 'slip-sheets'}/{self.number}.pdf"

    @property
    def text(self) -> str:
        return f"records/{self.number}.txt" if self.released else ""


@dataclass(frozen=True, slots=True)
class NumberedListing:
    listing: Listing
    bates: Bates
    family: Bates | None
    """Given where a released record has attachments, or is one."""


def withheld_listing(entry: Entry, scheme: Scheme) -> Listing:
    labels = scheme.labels(entry.decision.codes if entry.decision else ())
    return Listing(public_number(entry.number), WITHHELD, "; ".join(labels), _description(entry))


def released_listing(entry: Entry, copy: Copy, scheme: Scheme) -> Listing:
    deletions = applied(entry)
    opening = copy.text.lstrip().partition("\n\n" if copy.headed else "\n")[0]
    lines = (line.partition(": ") for line in opening.split("\n") if copy.headed)
    headers = {label: value for label, _, value in lines}
    # Any other date is among the hidden properties.
    dated = headers.get("Date") == entry.record.header("Date") and entry.record.date
    return Listing(
        copy.number,
        IN_PART if deletions else IN_FULL,
        "; ".join(scheme.labels(code for each in deletions for code in each.codes)),
        _description(entry),
        public_number(entry.parent) if entry.parent else "",
        dated.date().isoformat() if dated else "",
        _cut(headers.get("Subject", "") if copy.headed else opening.strip(), _LONGEST_TITLE),
        *(_cut(headers.get(label, ""), _LONGEST_FIELD) for label in ("From", "To", "Cc")),
    )


def _description(entry: Entry) -> str:
    return _cut(entry.decision.description if entry.decision else "", _LONGEST_FIELD)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + CUT
