"""Places in records with the words around them, for a person to judge before they act."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sunlit.language.folding import words
from sunlit.language.phrases import Phrases
from sunlit.records import Blocker, Entry, Place
from sunlit.workspace.review.redactions import Occurrence, occurrences
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import entries_named

_MATCHES_QUOTED, _SIDES_QUOTED = 200, 3
_EDGE_WORDS = 6


@dataclass(frozen=True, slots=True)
class Quote:
    ref: str
    number: int
    title: str
    start: int
    end: int
    before: str
    text: str
    after: str


@dataclass(frozen=True, slots=True)
class Matches:
    places: int
    records: int
    quotes: tuple[Quote, ...]
    """The first 200 places."""
    partial: tuple[str, ...]
    """Longer words that hold the text, and would not be withheld."""


@dataclass(frozen=True, slots=True)
class Sides:
    """A conflict as it reads where it is withheld, and where it would go out."""

    blocker: Blocker
    withheld: tuple[Quote, ...]
    released: tuple[Quote, ...]


def matches(case: Case, text: str, ref: str | None = None) -> Matches:
    """What redacting `text` would withhold, in one record or in all of them."""
    found = occurrences(case, text, ref)
    return Matches(
        len(found.whole),
        len({each.ref for each in found.whole}),
        quotes(case, found.whole[:_MATCHES_QUOTED], around=50),
        tuple(dict.fromkeys(each.text for each in found.partial)),
    )


def quotes(case: Case, places: Sequence[Place | Occurrence], around: int) -> tuple[Quote, ...]:
    entries = _entries(case, places)
    return tuple(_quote(entries[each.ref], each.start, each.end, around) for each in places)


def side_by_side(case: Case, blocker: Blocker, around: int = 160) -> Sides:
    sources = blocker.withheld[:_SIDES_QUOTED]
    entries = _entries(case, sources)
    withheld = [_narrowed(entries[place.ref], place, blocker.passage) for place in sources]
    released = blocker.released[:_SIDES_QUOTED]
    return Sides(blocker, quotes(case, withheld, around), quotes(case, released, around))


def _narrowed(entry: Entry, place: Place, passage: str) -> Place:
    """The passage within a withheld place, which may be a whole record, found by its two ends."""
    said = words(passage)
    ends = Phrases([" ".join(said[:_EDGE_WORDS]), " ".join(said[-_EDGE_WORDS:])])
    spans = [match.span for match in ends.find(entry.record.text[place.start : place.end])]
    if not spans:
        return place
    start = min(span.start for span in spans)
    end = max(span.end for span in spans if span.start <= start + 2 * len(passage))
    return Place(place.ref, place.start + start, place.start + end)


def _entries(case: Case, places: Iterable[Place | Occurrence]) -> dict[str, Entry]:
    with case.reading() as connection:
        found = entries_named(connection, [place.ref for place in places], public=True)
    return {entry.ref: entry for entry in found}


def _quote(entry: Entry, start: int, end: int, around: int) -> Quote:
    text = entry.record.content
    # Words from another part, such as hidden headers, would read as if they were of this one.
    touched = [part for part in entry.record.parts if part.start < end and start < part.end]
    first, last = (touched[0].start, touched[-1].end) if touched else (start, end)
    before, after = text[max(first, start - around) : start], text[end : min(last, end + around)]
    if start - around > first:
        before = "…" + before.partition(" ")[2]
    if end + around < last:
        after = after.rpartition(" ")[0] + "…"
    said = before, text[start:end], after
    return Quote(entry.ref, entry.number, entry.record.title, start, end, *said)
