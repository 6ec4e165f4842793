"""Finding a name or a phrase however it was typed, wrapped or quoted."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from ahocorasick_rs import AhoCorasick

from sunlit.language.folding import origins, past_marks, skeleton, words
from sunlit.records import Span

ADDRESS = re.compile(
    r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)*"
    r"|\b(?:(?:https?|ftp)://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]']",
    re.IGNORECASE,
)
"""A mail address or a URL."""

_HYPHENATED = re.compile(r"[-=\N{HYPHEN}] *\n[>\s]*")
# From this length, `JaneRoe` can be taken for `Jane Roe`; below it, `15` would be taken for `1.5`.
_DISTINCTIVE = 7


@dataclass(frozen=True, slots=True)
class Match:
    phrase: int
    """The position of the phrase among those sought."""
    span: Span
    whole: bool
    """False when the phrase is only a piece of the longer word at `span`."""


class Phrases:
    """Finds whole words, and any mail address or URL that contains them."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [phrase.strip() for phrase in phrases]
        self._places = [place for place, phrase in enumerate(self._phrases) if skeleton(phrase)]
        self._automaton = AhoCorasick([skeleton(self._phrases[place]) for place in self._places])

    def find(self, text: str) -> Iterator[Match]:
        if not self._places:
            return
        hits = self._automaton.find_matches_as_indexes(skeleton(text), overlapping=True)
        if not hits:
            return
        place = _Places(text)
        for found, first, last in hits:
            number = self._places[found]
            phrase = self._phrases[number]
            span = place.span(first, last)
            if address := place.address_around(span):
                yield Match(number, address, whole=True)
            elif not place.breaks_agree(first, last, phrase):
                continue
            elif place.word_begins(first) and place.word_begins(last):
                yield Match(number, place.widen(span, phrase), whole=True)
            else:
                yield Match(number, place.word_around(first, last), whole=False)


class _Places:
    """Answers about a text by position in its skeleton."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._origins = origins(text)
        self._starts = _word_starts(text)
        self._addresses = [Span(*match.span()) for match in ADDRESS.finditer(text)]

    def span(self, first: int, last: int) -> Span:
        return Span(self._origins[first], past_marks(self._text, self._origins[last - 1] + 1))

    def word_begins(self, position: int) -> bool:
        return position in self._starts

    def word_around(self, first: int, last: int) -> Span:
        while not self.word_begins(first):
            first -= 1
        while not self.word_begins(last):
            last += 1
        return self.span(first, last)

    def breaks_agree(self, first: int, last: int, phrase: str) -> bool:
        """Whether words end where the phrase's do, give or take hyphenation and digit groups."""
        letters, wanted = skeleton(phrase), _word_starts(phrase)
        distinctive = len(letters) >= _DISTINCTIVE
        for offset in range(1, last - first):
            found = self.word_begins(first + offset)
            if found == (offset in wanted):
                continue
            if distinctive and (not found or letters[offset - 1 : offset + 1].isdigit()):
                continue
            before, after = self._origins[first + offset - 1 : first + offset + 1]
            if not _HYPHENATED.fullmatch(self._text, before + 1, after):
                return False
        return True

    def address_around(self, span: Span) -> Span | None:
        address = self._address_at(span.start)
        return address if address and span.end <= address.end else None

    def widen(self, span: Span, phrase: str) -> Span:
        """Take in the phrase's own outer punctuation, and any address that the span cuts."""
        inner = origins(phrase)
        lead, trail = phrase[: inner[0]], phrase[past_marks(phrase, inner[-1] + 1) :]
        start = span.start - len(lead) * self._text.endswith(lead, 0, span.start)
        end = span.end + len(trail) * self._text.startswith(trail, span.end)
        opening, closing = self._address_at(span.start), self._address_at(span.end - 1)
        return Span(min(start, (opening or span).start), max(end, (closing or span).end))

    def _address_at(self, offset: int) -> Span | None:
        following = bisect_right(self._addresses, offset, key=lambda address: address.start)
        if following and offset < self._addresses[following - 1].end:
            return self._addresses[following - 1]
        return None


def _word_starts(text: str) -> set[int]:
    """The skeleton positions at which a word begins, and its end."""
    return set(accumulate(map(len, words(text)), initial=0))
