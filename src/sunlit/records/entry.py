"""A record together with everything that decides how much of it goes out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sunlit.records.judgement import Decision, Deletion, Outcome, RedactionKind
from sunlit.records.record import Part, PartKind, Record
from sunlit.records.spans import Span, merged


@dataclass(frozen=True, slots=True)
class Place:
    """A span of a named record."""

    ref: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Entry:
    """A record with its standing decision, deletions and included parts."""

    number: int
    """Its name in public. It says nothing of the record, and is the same in every release."""
    ref: str
    record: Record
    version: str
    """Changes whenever the record is read differently. Duplicates have the same one."""
    original: str | None = None
    """The SHA-256 of its bytes, unless they could not be opened."""
    parent: int | None = None
    unreadable: str | None = None
    decision: Decision | None = None
    deletions: tuple[Deletion, ...] = ()
    included: frozenset[int] = frozenset()
    """The positions in `record.parts` of the hidden parts that a reviewer has included."""

    @property
    def name(self) -> str:
        return "".join(self.record.texts(PartKind.NAME))

    @property
    def opened(self) -> bool:
        return self.decision is not None and self.decision.outcome is Outcome.OPEN

    @property
    def withheld(self) -> bool:
        """Whether it is closed, retained or sent for consultation."""
        return self.decision is not None and not self.opened

    def hidden(self, *, included: bool) -> list[Part]:
        return [
            part
            for position, part in enumerate(self.record.parts)
            if part.kind is PartKind.HIDDEN and (position in self.included) == included
        ]

    def sections(self) -> list[Part]:
        """What would go out but for redactions: headers and body, then each included part."""
        visible = {PartKind.HEADER, PartKind.BODY}
        end = max((part.end for part in self.record.parts if part.kind in visible), default=0)
        return [Part(PartKind.BODY, 0, end), *self.hidden(included=True)]

    def shown(self) -> list[Span]:
        """Exactly the text that goes out if the record is opened."""
        deleted = merged((each.start, each.end) for each in self.deletions if each.end > each.start)
        spans = []
        for section in self.sections():
            start = section.start
            for gap in deleted:
                if gap.start < section.end and gap.end > start:
                    spans.append(Span(start, gap.start))
                    start = gap.end
            spans.append(Span(start, section.end))
        return [span for span in spans if span.end > span.start]

    def with_deletions(self, deletions: Iterable[Deletion]) -> "Entry":
        return replace(self, deletions=(*self.deletions, *deletions))

    def without_cuts(self) -> "Entry":
        """The entry with only the deletions that people made for their own sake."""
        kept = tuple(each for each in self.deletions if each.kind is not RedactionKind.CUT)
        return self if len(kept) == len(self.deletions) else replace(self, deletions=kept)
