"""Finding what one version of a text shows of the gaps in another (same-document mosaicing)."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, pairwise
from typing import Generic, NamedTuple, TypeVar

from sunlit.language.alignment import SLIP, Alignment, AlignmentIndex, Block, Stretch, letters
from sunlit.language.folding import Locator, words
from sunlit.language.passages import PASSAGE
from sunlit.language.prose import prose
from sunlit.language.sentences import sentences
from sunlit.records import Span, merged

T = TypeVar("T")

# Characters on each side of a gap, by which its place in another version is recognised.
_CONTEXT = 300
# Letters: that are worth a warning as part of a gap; that may lie between a mark and a match.
_TELLING, _BESIDE = 20, 24
# Letters that misreading alone can add in one place.
_STRAY = 3
# The share of their letters that two readings keep in common: of a name, a word and a spot.
_ALIKE, _MISSPELT, _MISREAD = 0.7, 0.5, 0.4
# Broad, since a mark counts only where another version has words in its place.
_MARK = re.compile(
    r"""\[[^\[\]]{0,60}\] | [█▇■▓]+ | [Xx]{4,} | [*#]{3,} | \b(?:REDACTED|WITHHELD|DELETED)\b
      | [<({]\s*(?i:redact|withh|delet|exempt|remov)[^\n<>(){}]{0,40}[>)}]
      | \(?\bb\)\s?\(\d\)(?:\([A-F]\))? | \bs\.?\s?[2-4]\d(?:\(\d\))*(?!\w)""",
    re.VERBOSE,
)
_FIGURE = re.compile(r"\d")
_BLANK = "\0"
_MARKED = re.compile(f"{_BLANK}|{_MARK.pattern}", re.VERBOSE)


class Overlap(NamedTuple, Generic[T]):
    """A find: the searched text shows, at `shown`, what `holder` withholds at `withheld`."""

    holder: T
    withheld: Span
    shown: Span


class _Text:
    def __init__(self, text: str) -> None:
        self.text, self.letters = text, letters(text)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.text)

    @cached_property
    def said(self) -> str:
        return prose(self.text)

    @cached_property
    def sentences(self) -> list[Span]:
        return sentences(self.text)

    def positions(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Spans that are in order and apart, as positions in `letters`."""
        offset = position = 0
        for start, end in spans:
            first = position + len(letters(self.text[offset:start]))
            offset, position = end, first + len(letters(self.text[start:end]))
            yield Span(first, position)

    def span(self, first: int, last: int) -> Span:
        """The whole words behind these letters."""
        start, end = self.locator.span(max(first, 0), min(last, len(self.letters)))
        while start and self.text[start - 1].isalnum() and self.text[start - 1].isascii():
            start -= 1
        while self.text[end : end + 1].isalnum() and self.text[end].isascii():
            end += 1
        return Span(start, end)

    def is_marked(self, position: int) -> bool:
        """Whether something has been redacted beside this letter."""
        last = min(position + _STRAY, len(self.letters))
        start, end = self.locator.span(min(max(position - _STRAY, 0), last - 1), last)
        return bool(_MARKED.search(self.text, start, end))

    def says(self, positions: Span, least: int) -> bool:
        """Whether so many of these letters are more than routing lines, addresses and dates."""
        return len(letters(self.said[slice(*self.span(*positions))])) >= least

    def has_words(self, blocks: Sequence[Block], least: int) -> bool:
        """Whether the blocks span so many words, leaving out routing lines and dates."""
        if sum(block.size for block in blocks) < 2 * least:
            return False
        near = merged((block.found, block.found_end + SLIP) for block in blocks)
        spans = (self.locator.span(start, end - SLIP) for start, end in near)
        return sum(len(words(self.said[start:end])) for start, end in spans) >= least


class GapIndex(ABC, Generic[T]):
    """An index of the text around gaps. What many holders share is indexed once."""

    def __init__(self, holders: Iterable[tuple[T, str, Sequence[Span]]]) -> None:
        alike: defaultdict[tuple[str, tuple[Span, ...]], list[tuple[T, int]]] = defaultdict(list)
        for holder, text, gaps in holders:
            remaining = merged(gaps)[::-1]
            for start, end in merged((max(a - _CONTEXT, 0), b + _CONTEXT) for a, b in gaps):
                inside = []
                while remaining and remaining[-1].start < end:
                    inside.append(Span(*(at - start for at in remaining.pop())))
                alike[text[start:end], tuple(inside)].append((holder, start))
        self._pieces = [(_Text(text), gaps, owners) for (text, gaps), owners in alike.items()]
        self._index = AlignmentIndex([text.letters for text, _, _ in self._pieces])

    def __bool__(self) -> bool:
        return bool(self._index)

    def overlaps(self, text: str) -> Iterator[Overlap[T]]:
        other = _Text(text)
        for alignment in self._index.alignments(other.letters):
            own, gaps, owners = self._pieces[alignment.source]
            if not _is_passage(own, other, alignment):
                continue
            for (start, end), shown in self._compare(own, gaps, other, alignment):
                for holder, offset in owners:
                    yield Overlap(holder, Span(offset + start, offset + end), shown)

    @abstractmethod
    def _compare(
        self, own: _Text, gaps: Sequence[Span], other: _Text, alignment: Alignment
    ) -> Iterator[tuple[Span, Span]]:
        """What the other text shows of the gaps: a span of each text."""


class KnownGaps(GapIndex[T]):
    """Texts that are known in full, each with the spans of it that are withheld."""

    def _compare(
        self, own: _Text, gaps: Sequence[Span], other: _Text, alignment: Alignment
    ) -> Iterator[tuple[Span, Span]]:
        for gap, (start, end) in zip(gaps, own.positions(gaps), strict=True):
            for stretch in alignment.stretches:
                # The first and last words of a passage may be garbled too.
                first = start if stretch[0].held - SLIP <= start else stretch[0].held
                last = end if stretch[-1].held_end + SLIP >= end else stretch[-1].held_end
                if first >= last:
                    continue
                same = sum(max(min(b.held_end, last) - max(b.held, first), 0) for b in stretch)
                there = _mapped(stretch, first, last)
                copy = other.letters[there.start : there.end]
                whole = (first, last) == (start, end) and _alike(own.letters[start:end], copy)
                if copy and (whole or (same >= _TELLING and other.says(there, _TELLING))):
                    a, b = own.span(first, last)
                    yield Span(max(a, gap.start), min(b, gap.end)), other.span(*there)


class MarkedGaps(GapIndex[T]):
    """Texts that are known only as they were released, with marks or blanks for what was not.

    A scan keeps no mark of a black box, so in a paged text any omission counts.
    """

    def __init__(self, holders: Iterable[tuple[T, str, bool]]) -> None:
        super().__init__(
            (holder, _unmarked(text), [Span(*mark.span()) for mark in _MARK.finditer(text)])
            if not paged
            else (holder, _unmarked(text), [Span(0, len(text))])
            for holder, text, paged in holders
        )

    def overlaps(self, text: str) -> Iterator[Overlap[T]]:
        return super().overlaps(_unmarked(text))

    def _compare(
        self, own: _Text, gaps: Sequence[Span], other: _Text, alignment: Alignment
    ) -> Iterator[tuple[Span, Span]]:
        paged = gaps[0] == (0, len(own.text))
        marks = [Span(*mark.span()) for mark in re.finditer(f"{_BLANK}+", own.text)]
        marked = list(zip(marks, (at.start for at in own.positions(marks)), strict=True))
        blocks, filled = list(chain.from_iterable(alignment.stretches)), set()
        for before, after in pairwise(blocks):
            added = (after.found - before.found_end) - (after.held - before.held_end)
            # A match runs on past a mark if the words in its place begin like those after it.
            reach = _BESIDE if added > SLIP else _STRAY
            near = [m for m in marked if before.held_end - reach <= m[1] <= after.held + reach]
            if near and added >= _STRAY:
                filled.update(near)
                start, end = near[0][1] + before.shift, near[-1][1] + after.shift
                # OCR can make anything of a box and its label, so on a page all between counts.
                if paged:
                    start, end = min(start, before.found_end), max(end, after.found)
                yield near[0][0], other.span(start, end)
            elif paged and added > 2 * _STRAY:
                where = own.locator.span(before.held_end - 1, before.held_end)
                yield where, other.span(before.found_end, after.found)
        # A mark at the edge of the match has no known length, so the sentence stands for it.
        first, last = blocks[0], blocks[-1]
        for mark, at in (each for each in marked if each not in filled):
            if (onwards := abs(at - last.held_end) <= _BESIDE) or abs(first.held - at) <= _BESIDE:
                found = _sentence(other, at + (last if onwards else first).shift, onwards=onwards)
                yield from ((mark, span) for span in found)


def is_misread(one: str, other: str) -> bool:
    """Whether two versions differ mainly by letters within words, as scans do, and not by edits."""
    ours, theirs = words(one), words(other)
    changes = [
        ("".join(ours[a:b]), "".join(theirs[c:d]))
        for kind, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes()
        # The ends of a passage's match are ragged, whatever it is a match with.
        if kind != "equal" and (len(ours) < PASSAGE // 2 or 0 < a <= b < len(ours))
    ]
    garbled = sum(
        not (a in b or b in a or (_FIGURE.search(a) and _FIGURE.search(b)))
        and abs(len(a) - len(b)) <= 1 + len(a) // 6
        and SequenceMatcher(None, a, b).ratio() >= _MISSPELT
        for a, b in changes
    )
    return 2 * garbled > len(changes)


def _is_passage(own: _Text, other: _Text, alignment: Alignment) -> bool:
    """Whether twelve words run on with only misreadings and marks between them.

    Three times as many may have any edits. A stock phrase with other words put in has neither.
    """
    blocks = list(chain.from_iterable(alignment.stretches))
    runs = [blocks[:1]]
    for before, block in pairwise(blocks):
        held = own.letters[before.held_end : block.held]
        found = other.letters[before.found_end : block.found]
        misread = max(len(held), len(found)) <= _STRAY or _alike(held, found, _MISREAD)
        if misread or own.is_marked(before.held_end) or other.is_marked(before.found_end):
            runs[-1].append(block)
        else:
            runs.append([block])
    return any(other.has_words(run, PASSAGE) for run in runs) or other.has_words(
        blocks, 3 * PASSAGE
    )


def _unmarked(text: str) -> str:
    return _MARK.sub(lambda mark: _BLANK * len(mark[0]), text)


def _mapped(stretch: Stretch, first: int, last: int) -> Span:
    """Where the other text has these letters, going by the blocks on either side."""
    before = next((b for b in reversed(stretch) if b.held <= first), stretch[0])
    after = next((b for b in stretch if b.held_end >= last), stretch[-1])
    start = max(first + before.shift, 0)
    return Span(start, max(last + after.shift, start))


def _alike(one: str, other: str, least: float = _ALIKE) -> bool:
    short = max(len(one), len(other)) < 3 * _TELLING
    return short and SequenceMatcher(None, one, other).ratio() >= least


def _sentence(text: _Text, position: int, *, onwards: bool) -> Iterator[Span]:
    """The rest of the sentence from a letter on, or up to it, unless that is redacted too."""
    if 0 < position < len(text.letters) and not text.is_marked(position):
        at, stop = (
            text.span(position, position + 1) if onwards else text.span(position - 1, position)
        )
        start, end = text.sentences[bisect_right(text.sentences, (at, len(text.text))) - 1]
        yield Span(at, end) if onwards else Span(start, stop)
