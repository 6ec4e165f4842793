"""What a release would disclose, beside all that is withheld and all that is public already."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sunlit.records.entry import Entry
from sunlit.records.findings import Statement, Triple
from sunlit.records.spans import Span

_GAP = "\N{FULL BLOCK}"


class Rendition(NamedTuple):
    """A record as a reader has it, or would have it."""

    entry: Entry
    shown: list[Span]

    @classmethod
    def of(cls, entry: Entry) -> "Rendition":
        """The record as it would go out now."""
        return cls(entry, entry.shown())

    @property
    def text(self) -> str:
        """The shown text at its own offsets. Each gap is a block and blanks."""
        text, pieces, end = self.entry.record.text, [], 0
        for start, stop in self.shown:
            pieces += [_GAP.ljust(start - end) * (start > end), text[start:stop]]
            end = stop
        return "".join(pieces)


@dataclass(frozen=True, slots=True)
class FactGroups:
    """Every fact, with its id, by what becomes of it."""

    public: Mapping[Triple, int] = field(default_factory=dict)
    """Added as public, or in a published release."""
    surviving: Mapping[Triple, int] = field(default_factory=dict)
    """Proposed, and free to go out."""
    withheld: Mapping[Triple, int] = field(default_factory=dict)
    spelling: Mapping[Triple, int] = field(default_factory=dict)
    """Proposed, but held back for spelling out redacted text."""


@dataclass(frozen=True, slots=True)
class Disclosure:
    """A workspace's content at one moment, as plain values. It is what every check reads."""

    entries: Sequence[Entry]
    """Every record under review, decided or not, with all of its deletions."""
    known: Sequence[Rendition] = ()
    """What was ingested as already public."""
    published: Sequence[Rendition] = ()
    """Each form in which a record has been published: its version then, and what showed."""
    withheld_before: Sequence[Entry] = ()
    """The records that a published release withheld in full, in their versions then."""
    facts: FactGroups = field(default_factory=FactGroups)
    statements: Mapping[str, Sequence[Statement]] = field(default_factory=dict)
    """By version. Extraction is slow, so this has only those that the checks will ask for."""

    def every_entry(self) -> Iterator[Entry]:
        """The public records, and then those under review."""
        yield from (each.entry for each in (*self.known, *self.published))
        yield from self.entries
