"""Shaping text into glyphs: one font is embedded as text, and the others are drawn."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb
from fontTools.pens.basePen import BasePen

from sunlit.fonts import EM, MAIN, font_for, load

PLAIN, SPELT = "plain", "spelt"
"""In place of a font's path: set as ordinary text; and in no font, so spelt out."""


class Glyph(NamedTuple):
    outline: str
    """PDF path operators."""
    x: int
    y: int


class Shaped(NamedTuple):
    glyphs: tuple[Glyph, ...]
    width: int


class _Widths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        font = load(MAIN)
        # What has no width of its own is only ever unseen text, which needs one to be selected.
        self[character] = font.get_glyph_h_advance(font.get_nominal_glyph(ord(character)) or 0)
        self[character] = self[character] or EM // 2
        return self[character]


_WIDTHS = _Widths()


def widths(text: str) -> Iterator[int]:
    """The width of each character in the embedded font."""
    return map(_WIDTHS.__getitem__, text)


def width(text: str) -> int:
    return sum(widths(text))


def right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in {"R", "AL"} for c in text)


def is_plain(text: str) -> bool:
    return text.isascii() or all(_source(character) == PLAIN for character in set(text))


def by_font(text: str) -> Iterator[tuple[str, str]]:
    """Stretches of `text`, each with the font that shows it."""
    sources: list[str] = []
    for character in text:
        joins = sources and sources[-1] != PLAIN and _clings(character)
        sources.append(sources[-1] if joins else _source(character))
    for source, stretch in groupby(zip(text, sources, strict=True), key=lambda pair: pair[1]):
        yield "".join(character for character, _ in stretch), source


@lru_cache(4096)
def shape(text: str, source: str = MAIN) -> Shaped:
    """Glyphs from left to right, joined and placed as their script requires."""
    if source == SPELT:
        return shape("".join(map(_spelt, text)))
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(load(source), buffer)
    glyphs, pen = [], 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if outline := _outline(source, glyph.codepoint):
            glyphs.append(Glyph(outline, pen + place.x_offset, place.y_offset))
        pen += place.x_advance
    return Shaped(tuple(glyphs), pen)


def drawn(text: str) -> Shaped:
    """Any short text as outlines alone, in whichever fonts it needs."""
    glyphs, pen = [], 0
    for stretch, source in by_font(text):
        shaped = shape(stretch, MAIN if source == PLAIN else source)
        glyphs += [glyph._replace(x=pen + glyph.x) for glyph in shaped.glyphs]
        pen += shaped.width
    return Shaped(tuple(glyphs), pen)


def subset(characters: str) -> tuple[bytes, list[int]]:
    """The embedded font cut down to these characters, and each one's glyph in it."""
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(map(ord, characters))
    wanted.flags = hb.SubsetFlags.NO_HINTING
    wanted.drop_table_tag_set.update(map(int.from_bytes, (b"GSUB", b"GPOS", b"GDEF", b"MATH")))
    program = hb.subset(load(MAIN).face, wanted).blob.data
    font = hb.Font(hb.Face(program))
    return program, [font.get_nominal_glyph(ord(character)) or 0 for character in characters]


@cache
def _source(character: str) -> str:
    """The path of the font that shows a character, or `PLAIN`, or `SPELT`."""
    path = MAIN if unicodedata.category(character) == "Cf" else font_for(character)
    if path == MAIN and not (_clings(character) or right_to_left(character)):
        return PLAIN
    return path or SPELT


def _clings(character: str) -> bool:
    return unicodedata.category(character) in {"Mn", "Mc", "Me", "Cf"}


def _spelt(character: str) -> str:
    name = unicodedata.name(character, "").lower()
    if name.startswith(("variation selector", "zero width")):
        return ""
    is_symbol = name and unicodedata.category(character)[0] == "S"
    return f"[{name}]" if is_symbol else f"[U+{ord(character):04X}]"


@lru_cache(8192)
def _outline(path: str, glyph: int) -> str:
    load(path).draw_glyph_with_pen(glyph, pen := _PathPen())
    return " ".join(pen.operators)


class _PathPen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.operators: list[str] = []

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        self.operators += [*(f"{x:.0f} {y:.0f}" for x, y in points), operator]

    def _moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)
