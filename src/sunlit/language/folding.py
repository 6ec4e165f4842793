"""Text as it is compared: without case, accents, ligatures, spacing or punctuation."""

import unicodedata
from collections.abc import Callable
from itertools import chain, repeat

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
# Deleting with None keeps `str.translate` on its fast path for ASCII.
_SKELETON: dict[int, str | None] = {point: _SQUEEZED[point] or None for point in range(128)}


def fold(text: str) -> str:
    """Folded words, with spaces wherever a word ends."""
    return text.translate(_SPACED)


def words(text: str) -> list[str]:
    return fold(text).split()


def skeleton(text: str) -> str:
    """Folded words run together, which no wrapping or quoting changes."""
    return text.translate(_SKELETON) if text.isascii() else text.translate(_SQUEEZED)


def origins(text: str) -> list[int]:
    """For each character of `skeleton(text)`, the offset that it came from."""
    return _origins(text, _SQUEEZED)


def word_spans(text: str) -> list[Span]:
    """Where each of `words(text)` stands."""
    folded, source = fold(text), _origins(text, _SPACED)
    spans, end = [], 0
    for word in folded.split():
        start = folded.index(word, end)
        end = start + len(word)
        spans.append(Span(source[start], past_marks(text, source[end - 1] + 1)))
    return spans


def past_marks(text: str, end: int) -> int:
    """`end`, moved past the accents that belong to the character before it."""
    while end < len(text) and _within(text[end], _ACCENTS):
        end += 1
    return end


def _origins(text: str, table: _Table) -> list[int]:
    lengths = map(len, map(table.__getitem__, map(ord, text)))
    return list(chain.from_iterable(map(repeat, range(len(text)), lengths)))
