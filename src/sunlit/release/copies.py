"""The public copy of a record: what the reviewer saw, with a mark at each deletion."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sunlit.records import Deletion, Entry, Part, PartKind, Scheme, Span

# An exact length would narrow down a name.
_AMOUNTS = (5, 10, 20, 50, 100)


@dataclass(frozen=True, slots=True)
class Mark:
    """The mark that stands where text was withheld."""

    labels: tuple[str, ...]
    words: int

    def __str__(self) -> str:
        grounds = f" under {', '.join(self.labels)}" if self.labels else ""
        return f"[up to {self.words:,} words withheld{grounds}]"


@dataclass(frozen=True, slots=True)
class Note:
    """Words that are not the record's own."""

    text: str

    def __str__(self) -> str:
        return self.text


Piece = str | Mark | Note


@dataclass(frozen=True, slots=True)
class Copy:
    """A record's public text. It holds nothing that is withheld, so no renderer can leak it."""

    number: str
    pieces: tuple[Piece, ...]
    unpaged: tuple[Piece, ...]
    """The pieces that are typeset, since they stand on no page of the record's own."""
    own_pages: int = 0
    headed: bool = False
    """Whether it opens with mail headers."""

    @property
    def text(self) -> str:
        return "".join(map(str, self.pieces))


def public_number(number: int) -> str:
    return f"{number:06d}"


def applied(entry: Entry) -> list[Deletion]:
    """The deletions that take something out of an opened record's copy."""
    sections = entry.sections()
    return [
        each
        for each in entry.deletions
        if each.box or any(each.start < part.end and each.end > part.start for part in sections)
    ]


def attachments_by_parent(entries: Iterable[Entry]) -> defaultdict[int | None, list[Entry]]:
    attachments = defaultdict(list)
    for entry in entries:
        attachments[entry.parent].append(entry)
    return attachments


def copy_of(entry: Entry, attachments: Sequence[Entry], scheme: Scheme) -> Copy:
    record, (body, *included) = entry.record, entry.sections()
    own, rest = list(_pieces(entry, body, scheme)), list[Piece]()
    for part in included:
        rest += [Note(f"\n\n[{part.label}]\n"), *_pieces(entry, part, scheme)]
    if notes := list(_notes(entry, attachments, scheme)):
        rest.append(Note("\n\n" + "\n".join(f"[{note}]" for note in notes)))
    unpaged = pieces = (*own, *rest)
    if record.pages:
        unpaged = tuple(rest) if included or attachments or record.gaps else ()
    headed = any(part.kind is PartKind.HEADER for part in record.parts)
    return Copy(public_number(entry.number), pieces, unpaged, len(record.pages), headed)


def stretches(entry: Entry, section: Part) -> Iterator[tuple[Span, list[Deletion]]]:
    """A section from end to end, cut where text is withheld, with the deletions that do it."""
    shown = [span for span in entry.shown() if section.start <= span.start < section.end]
    edges = [section.start, *(edge for span in shown for edge in span), section.end]
    causes = defaultdict(list)
    for each in entry.deletions:
        if max(each.start, section.start) < min(each.end, section.end):
            causes[bisect_right(edges, max(each.start, section.start))].append(each)
    for place in range(1, len(edges)):
        if edges[place] > edges[place - 1]:
            yield Span(edges[place - 1], edges[place]), causes[place]


def _pieces(entry: Entry, section: Part, scheme: Scheme) -> Iterator[Piece]:
    for span, deletions in stretches(entry, section):
        text = entry.record.text[span.start : span.end]
        if deletions:
            words = len(text.split())
            amount = next((each for each in _AMOUNTS if words <= each), -(-words // 100) * 100)
            yield Mark(scheme.labels(code for each in deletions for code in each.codes), amount)
        else:
            yield text


def _notes(entry: Entry, attachments: Sequence[Entry], scheme: Scheme) -> Iterator[str]:
    boxes = sorted({(each.box, each.codes) for each in entry.deletions if each.box})
    for box, codes in boxes:
        what = "Page" if box[1:] == (0, 0, 1, 1) else "An area of page"
        yield f"{what} {box.page + 1} is withheld under {', '.join(scheme.labels(codes))}"
    if entry.record.gaps:
        yield "Part of the original could not be read, and is missing from the text"
    if entry.parent is not None:
        yield f"Attached to record {public_number(entry.parent)}"
    for each in attachments:
        note = f"Attachment: record {public_number(each.number)}"
        if each.decision is None:
            note += ", not yet reviewed"
        elif each.withheld:
            labels = ", ".join(scheme.labels(each.decision.codes))
            note += f", withheld under {labels}" if labels else ", withheld"
        yield note
