"""Finding a name or a phrase however it was typed, wrapped or quoted."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ahocorasick_rs import AhoCorasick

from sunlit.language.folding import Locator, fold, origins, past_marks, skeleton, word_starts, words
from sunlit.records import Span

ADDRESS = re.compile(
    r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)*"
    r"|\b(?:(?:https?|ftp)://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]']",
    re.IGNORECASE,
)
"""A mail address or a URL."""

_ADDRESS_SIGN = re.compile(r"@|:(?=//)|\.(?<=[wW]{3}\.)")
_UNBROKEN = re.compile(r"\S*")
_HYPHENATED = re.compile(r"[-=\N{HYPHEN}] *\n[>\s]*")
# From this length, `JaneRoe` can be taken for `Jane Roe`; below it, `15` would be taken for `1.5`.
_DISTINCTIVE = 7
_LONGEST_WORD = 40


@dataclass(frozen=True, slots=True)
class Match:
    phrase: int
    """The position of the phrase among those sought."""
    span: Span
    whole: bool
    """False when the phrase is only a piece of the longer word at `span`."""


def addresses(text: str) -> Iterator[Span]:
    """Each match of `ADDRESS`, found quickly by looking only around an @, :// or www."""
    end = 0
    while sign := _ADDRESS_SIGN.search(text, end):
        start = max(end, text.rfind(" ", end, sign.start()), text.rfind("\n", end, sign.start()))
        end = (_UNBROKEN.match(text, sign.start()) or sign).end()
        yield from (Span(*match.span()) for match in ADDRESS.finditer(text, start, end))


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
        self._origins = Locator(text)
        self._addresses = list(addresses(text))
        self.span = self._origins.span

    def word_begins(self, position: int) -> bool:
        if position in (0, len(self._origins)):
            return True
        return (
            " "
            in fold(self._text[self._origins[position - 1] : self._origins[position] + 1]).strip()
        )

    def word_around(self, first: int, last: int) -> Span:
        """The word around a place.

        It stops at a real word's length, so encoded data is not quadratic.
        """
        starts, ends = range(first, first - _LONGEST_WORD, -1), range(last, last + _LONGEST_WORD)
        return self.span(
            next(filter(self.word_begins, starts), first),
            next(filter(self.word_begins, ends), last),
        )

    def breaks_agree(self, first: int, last: int, phrase: str) -> bool:
        """Whether words end where the phrase's do, give or take hyphenation and digit groups."""
        if words(self._text[slice(*self.span(first, last))]) == words(phrase):
            return True
        letters, wanted = skeleton(phrase), word_starts(words(phrase))
        distinctive = len(letters) >= _DISTINCTIVE
        for offset in range(1, last - first):
            found = self.word_begins(first + offset)
            if found == (offset in wanted):
                continue
            if distinctive and (not found or letters[offset - 1 : offset + 1].isdigit()):
                continue
            before, after = self._origins[first + offset - 1], self._origins[first + offset]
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
