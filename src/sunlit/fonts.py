"""Which font can draw a character: the one that ships, or else one on this machine."""

import unicodedata
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import uharfbuzz as hb

EM = 1000
"""Widths and outlines are in thousandths of the font's size, as in a PDF."""

# matplotlib ships the font, and is slow to import.
MAIN = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))

EAST_ASIAN_PACKAGE = "fonts-noto-cjk"
REMEDY = f"Install a font that has them, such as {EAST_ASIAN_PACKAGE} or fonts-noto-core"
DRAWN_WITHOUT = f"Its pages show empty boxes for some letters. {REMEDY}, and ingest it again."
"""The gap in a record that was laid out as pages without a font that it needs."""

_REGULAR = 400


@cache
def load(path: str) -> hb.Font:
    font = hb.Font(hb.Face(hb.Blob.from_file_path(path)))
    font.scale = EM, EM
    return font


@cache
def font_for(character: str) -> str | None:
    """The path of the first font that has an outline for a character, if any does."""
    if load(MAIN).get_nominal_glyph(ord(character)):
        return MAIN
    category = unicodedata.category(character)
    # What a font draws for an unassigned or private code is not what the writer meant.
    for path in _installed() if category[0] != "C" else ():
        glyph = load(path).get_nominal_glyph(ord(character))
        if glyph and (category == "Zs" or _has_outline(path, glyph)):
            return path
    return None


def lacks_a_font(text: str) -> bool:
    """Whether a text has a letter or a digit that no font here can draw."""
    return not text.isascii() and any(c.isalnum() and not font_for(c) for c in set(text))


def east_asian() -> str | None:
    """The file name of the font that draws Chinese and Japanese, if there is one."""
    return (path := font_for("\N{CJK UNIFIED IDEOGRAPH-6771}")) and Path(path).name


def _has_outline(path: str, glyph: int) -> bool:
    from fontTools.pens.recordingPen import RecordingPen

    load(path).draw_glyph_with_pen(glyph, pen := RecordingPen())
    return bool(pen.value)


@cache
def _installed() -> list[str]:
    """This machine's fonts, those most like the main one first: upright, regular, sans-serif."""
    from matplotlib.font_manager import findSystemFonts

    def unlikeness(path: str) -> tuple[object, ...]:
        style, name = load(path).get_style_value, Path(path).name.lower()
        slanted = bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE))
        return slanted, abs(style(hb.StyleTag.WEIGHT) - _REGULAR), "sans" not in name, name

    # A last-resort font answers for every character, with a square.
    return sorted((p for p in findSystemFonts() if "lastresort" not in p.lower()), key=unlikeness)
