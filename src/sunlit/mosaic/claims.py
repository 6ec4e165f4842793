"""The triples that a reader would have, and where each comes from."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from sunlit.language.folding import words
from sunlit.mosaic.findings import Fact, Source
from sunlit.records import Place, Span, Statement, Triple


class Claim(NamedTuple):
    triple: Triple
    where: Fact | Place
    """What to withhold to take it back."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A record as it is shown, with all that its whole text states."""

    source: Source
    statements: Sequence[Statement] = ()

    def stated(self) -> list[Statement]:
        """What can still be read: both mentions, some of the sentence, and whom they stand for."""
        text, shown = self.source.record.text, self.source.shown
        if not self.statements or shown == (Span(0, len(self.source.record.content)),):
            return list(self.statements)
        visible = {word for start, end in shown for word in words(text[start:end])}

        def shows(mention: Span, name: str) -> bool:
            whole = any(start <= mention.start and mention.end <= end for start, end in shown)
            return whole and not visible.isdisjoint(words(name))

        return [
            each
            for each in self.statements
            if shows(each.head_span, each.head)
            and shows(each.tail_span, each.tail)
            and any(start < each.sentence.end and each.sentence.start < end for start, end in shown)
        ]

    def less(self, spans: Iterable[Span]) -> Self:
        shown = self.source.shown
        for start, end in spans:
            pieces = (((s.start, min(s.end, start)), (max(s.start, end), s.end)) for s in shown)
            shown = tuple(Span(a, b) for pair in pieces for a, b in pair if a < b)
        return replace(self, source=replace(self.source, shown=shown))


@dataclass(frozen=True, slots=True)
class Material:
    """Records and facts that are all public, all proposed for release, or all withheld."""

    readings: Sequence[Reading] = ()
    facts: Sequence[Triple] = ()

    @property
    def sources(self) -> list[Source]:
        return [reading.source for reading in self.readings]

    def claims(self) -> Iterator[Claim]:
        yield from (Claim(triple, Fact(triple)) for triple in self.facts)
        for reading in self.readings:
            for each in reading.stated():
                yield Claim(each.triple, Place(reading.source.ref, *each.sentence))

    def triples(self) -> Iterator[Triple]:
        """Every one, shown or not."""
        yield from self.facts
        yield from (each.triple for reading in self.readings for each in reading.statements)

    def only(self, refs: Collection[str]) -> Self:
        """With just these records, and all the facts."""
        return replace(self, readings=[each for each in self.readings if each.source.ref in refs])

    def less(self, cut: Collection[Fact | Place]) -> Self:
        if not cut:
            return self
        spans: dict[str, list[Span]] = {}
        for place in cut:
            if isinstance(place, Place):
                spans.setdefault(place.ref, []).append(Span(place.start, place.end))
        gone = {each.triple for each in cut if isinstance(each, Fact)}
        return type(self)(
            [r.less(spans[r.source.ref]) if r.source.ref in spans else r for r in self.readings],
            [triple for triple in self.facts if triple not in gone],
        )
