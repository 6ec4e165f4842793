"""Records as paragraphs for an answerer, and the way back from a line to its place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from sunlit.language.answerers.corpus import REDACTED, Corpus, Paragraph, Spot
from sunlit.language.sentences import sentences
from sunlit.mosaic.findings import ChainLink
from sunlit.mosaic.material import Source
from sunlit.records import PartKind, Place, Record, Span

_MEMO_SUBJECT = re.compile(
    r"^[ \t]*(?:subject|subj|re)[ \t]*:\s*?(\S.*)", re.IGNORECASE | re.MULTILINE
)
_HEADING = re.compile(r"\s*(\S.{0,119})\n(.*)")
_FIELD = re.compile(r"\w+:\s|(?:dear|hi|hello)\b", re.IGNORECASE)
_MEMO_HEAD = 1000


class Library:
    """Public and proposed records as one corpus. Each is split into sentences only when read."""

    def __init__(
        self, public: Iterable[Source], proposed: Iterable[Source], withheld: Iterable[Record] = ()
    ) -> None:
        alike: dict[tuple[bool, str, tuple[Span, ...]], list[Source]] = {}
        for is_public, sources in (True, public), (False, proposed):
            for source in sources:
                key = is_public, source.record.content, tuple(source.shown)
                alike.setdefault(key, []).append(source)
        self._copies = list(alike.values())
        self._spans = cache(lambda number: _lines(self._copies[number][0]))
        texts = [*(text for _, text, _ in alike), *(record.content for record in withheld)]
        self.corpus = Corpus(cache(self._paragraph), [key[0] for key in alike], texts)

    def places(self, spots: Iterable[Spot]) -> list[Place]:
        """Where these lines stand, in every duplicate of their records."""
        return [
            Place(source.ref, *self._spans(number)[line])
            for number, line in spots
            for source in self._copies[number]
        ]

    def link(self, spot: Spot) -> ChainLink:
        public = bool(self.corpus.public[spot.paragraph])
        return ChainLink(
            " ".join(self.corpus.line(spot).split()), public, tuple(self.places([spot]))
        )

    def _paragraph(self, number: int) -> Paragraph:
        source = self._copies[number][0]
        title, *rest = (_as_shown(source, span) for span in self._spans(number))
        return Paragraph(title, tuple(rest))


def _lines(source: Source) -> list[Span]:
    """The title, empty if there is none, and then the sentences. Redactions move none of them."""
    record = source.record
    title = _title(record) or Span(0, 0)
    return [title, *chain.from_iterable(_sentences(source, title))]


def _sentences(source: Source, title: Span) -> Iterator[Sequence[Span]]:
    text = source.record.text
    for part in source.record.parts:
        if part.kind is PartKind.HEADER:
            if part.start != title.start:
                yield [Span(text.rfind("\n", 0, part.start) + 1, part.end)]
        elif part.start <= title.start < title.end <= part.end:
            yield sentences(text, part.start, max(part.start, text.rfind("\n", 0, title.start)))
            yield sentences(text, title.end, part.end)
        elif any(span.start < part.end and span.end > part.start for span in source.shown):
            yield sentences(text, part.start, part.end)


def _title(record: Record) -> Span | None:
    """A message's subject, a memo's, or a first line that is a heading."""
    for part in record.parts:
        if part.kind is PartKind.HEADER and part.label == "Subject":
            return Span(part.start, part.end)
        if part.kind is PartKind.BODY:
            head = part.start, min(part.end, part.start + _MEMO_HEAD)
            if subject := _MEMO_SUBJECT.search(record.text, *head):
                return Span(*subject.span(1))
            if (lines := _HEADING.match(record.text, *head)) and _is_heading(*lines.groups()):
                return Span(*lines.span(1))
    return None


def _is_heading(line: str, following: str) -> bool:
    if _FIELD.match(line) or line.endswith(",") or following[:1].islower():
        return False
    if line.rstrip().endswith(".") and len(line.split()) > 4:
        return False
    # Had the line been wrapped, it would be about as long as the next.
    return not following.strip() or len(line) < 0.7 * len(following) or len(line) < 40


def _as_shown(source: Source, line: Span) -> str:
    pieces, end = [], line.start
    for span in source.shown:
        if span.start < line.end and span.end > line.start:
            start = max(span.start, line.start)
            pieces += [f" {REDACTED} "] * (start > end)
            pieces.append(source.record.text[start : (end := min(span.end, line.end))])
    return "".join([*pieces, f" {REDACTED}" * (end < line.end)]).strip()
