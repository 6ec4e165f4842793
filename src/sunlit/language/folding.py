"""Text as it is compared: without case, accents, ligatures, spacing or punctuation."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, pairwise, repeat

from sunlit.records import Span

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))
_ACCENTS = ((0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0xFE00, 0xFE2F))


class _Table(dict[int, str]):
    """A `str.translate` table that fills itself, since Unicode is too large to list."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, point: int) -> str:
        self[point] = self._rule(chr(point))
        return self[point]


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(low <= ord(character) <= high for low, high in ranges)


def _fold(character: str) -> str:
    """Letters for what is part of a word, nothing for what is invisible, spaces for the rest."""
    category = unicodedata.category(character)
    if category == "Cf" or _within(character, _ACCENTS):
        return ""
    if category in {"Sc", "So"} or character == "%":
        return f" {character} "
    if category[0] not in "LNM" or character == "\N{MODIFIER LETTER APOSTROPHE}":
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    letters = "".join(
        part
        for part in parts
        if unicodedata.category(part)[0] in "LNM" and not _within(part, _ACCENTS)
    ).replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    unspaced = _within(character, _UNSPACED) or ord(character) >= 0x20000
    return f" {letters} " if unspaced else letters


_SPACED = _Table(_fold)
_SQUEEZED = _Table(lambda character: _fold(character).replace(" ", ""))
# `str.translate` is ten times faster on ASCII while no character becomes several.
_PLAIN = {point: _SPACED[point].strip() or " " for point in range(128)}
_SYMBOLS = [chr(point) for point in range(128) if len(_SPACED[point]) > 1]
_SKELETON: dict[int, str | None] = {point: _SQUEEZED[point] or None for point in range(128)}


def fold(text: str) -> str:
    """Folded words, with spaces wherever a word ends."""
    if not text.isascii():
        return text.translate(_SPACED)
    for symbol in _SYMBOLS:
        text = text.replace(symbol, f" {symbol} ")
    return text.translate(_PLAIN)


def words(text: str) -> list[str]:
    return fold(text).split()


def skeleton(text: str) -> str:
    """Folded words run together, which no wrapping or quoting changes."""
    return text.translate(_SKELETON) if text.isascii() else text.translate(_SQUEEZED)


def origins(text: str) -> list[int]:
    """For each character of `skeleton(text)`, the offset that it came from."""
    lengths = map(len, map(_SQUEEZED.__getitem__, map(ord, text)))
    return list(chain.from_iterable(map(repeat, range(len(text)), lengths)))


class Locator:
    """`origins`, worked out only near where it is asked."""

    _BLOCK = 128

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks = [text[at : at + self._BLOCK] for at in range(0, len(text), self._BLOCK)]
        self._starts = list(accumulate(map(len, map(skeleton, self._blocks)), initial=0))
        self._known: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, position: int) -> int:
        block = bisect_right(self._starts, position) - 1
        if block not in self._known:
            self._known[block] = origins(self._blocks[block])
        return block * self._BLOCK + self._known[block][position - self._starts[block]]

    def span(self, first: int, last: int) -> Span:
        """The text behind `skeleton(text)[first:last]`."""
        return Span(self[first], past_marks(self._text, self[last - 1] + 1))


def word_spans(text: str) -> list[Span]:
    """Where each of `words(text)` stands."""
    locator = Locator(text)
    return [locator.span(*ends) for ends in pairwise(word_starts(words(text)))]


def word_starts(folded: Iterable[str]) -> list[int]:
    """The skeleton position at which each word begins, and then the skeleton's length."""
    return list(accumulate(map(len, folded), initial=0))


def past_marks(text: str, end: int) -> int:
    """`end`, moved past the accents that belong to the character before it."""
    while end < len(text) and _within(text[end], _ACCENTS):
        end += 1
    return end
