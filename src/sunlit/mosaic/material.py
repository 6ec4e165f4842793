"""A disclosure divided as the mosaic check needs it: public, proposed for release, or withheld."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from sunlit.language.folding import words
from sunlit.mosaic.findings import Fact, Origin
from sunlit.records import (
    Disclosure,
    Entry,
    Outcome,
    Place,
    Record,
    Rendition,
    Span,
    Statement,
    Triple,
    without,
)


@dataclass(frozen=True, slots=True)
class Source:
    """A record as evidence. Only what is `shown` counts."""

    ref: str
    record: Record
    shown: tuple[Span, ...]
    statements: Sequence[Statement] = ()
    """All that its whole text states."""

    def stated(self) -> list[Statement]:
        """The statements still legible: both mentions, some of the sentence, and the names."""
        text, shown = self.record.text, self.shown
        if not self.statements or shown == (Span(0, len(self.record.content)),):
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
        return replace(self, shown=tuple(without(self.shown, spans)))


@dataclass(frozen=True, slots=True)
class Material:
    """Records and facts that are all public, all proposed for release, or all withheld."""

    sources: Sequence[Source] = ()
    facts: Sequence[Triple] = ()

    def stated(self) -> Iterator[tuple[Triple, Origin]]:
        """Each triple that a reader would have, once for each of its origins."""
        yield from ((triple, Fact(triple)) for triple in self.facts)
        for source in self.sources:
            yield from ((e.triple, Place(source.ref, *e.sentence)) for e in source.stated())

    def triples(self) -> Iterator[Triple]:
        """Every triple, shown or not."""
        yield from self.facts
        yield from (each.triple for source in self.sources for each in source.statements)

    def only(self, refs: Collection[str]) -> Self:
        """The material with just these records, and all the facts."""
        return replace(self, sources=[each for each in self.sources if each.ref in refs])

    def less(self, cut: Collection[Origin]) -> Self:
        """The material once a cut is made."""
        if not cut:
            return self
        spans: dict[str, list[Span]] = {}
        for place in cut:
            if isinstance(place, Place):
                spans.setdefault(place.ref, []).append(Span(place.start, place.end))
        gone = {each.triple for each in cut if isinstance(each, Fact)}
        return type(self)(
            [each.less(spans[each.ref]) if each.ref in spans else each for each in self.sources],
            [triple for triple in self.facts if triple not in gone],
        )


class Materials(NamedTuple):
    public: Material
    proposed: Material
    withheld: Material


def may_go_out(entry: Entry) -> bool:
    """Whether a record is neither closed nor retained."""
    return not entry.decision or entry.decision.outcome not in {Outcome.CLOSE, Outcome.RETAIN}


def divided(
    disclosure: Disclosure, goes_out: Callable[[Entry], bool], *, triples: bool
) -> Materials:
    """The material if the records that `goes_out` picks were released with the surviving facts.

    With `triples`, the disclosure must hold every record's statements.
    """

    def sources(renditions: Iterable[Rendition]) -> list[Source]:
        return [
            Source(e.ref, e.record, (*shown,), disclosure.statements[e.version] if triples else ())
            for e, shown in renditions
        ]

    entries, facts = disclosure.entries, disclosure.facts
    public = sources([*disclosure.known, *disclosure.published])
    proposed = sources(Rendition.of(entry) for entry in entries if goes_out(entry))
    withheld = sources(Rendition(entry, []) for entry in entries if not goes_out(entry))
    return Materials(
        Material(public, list(facts.public)),
        Material(proposed, list(facts.surviving)),
        Material(withheld, [*facts.withheld, *facts.spelling]),
    )
