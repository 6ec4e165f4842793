"""Setting a copy as a PDF."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from io import BytesIO

from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from sunlit.release.copies import Copy, Mark
from sunlit.workers import batched

_FONT, _SIZE, _LEADING, _MARGIN = "DejaVuSans", 9.5, 13.5, 56
_WIDTH, _HEIGHT = A4
_MEASURE = _WIDTH - 2 * _MARGIN
_LINES = int((_HEIGHT - 2 * _MARGIN) / _LEADING)

Line = list[tuple[str, bool]]
"""Runs of text, each with whether it is a deletion's mark."""


@cache
def _font() -> TTFont:
    # matplotlib ships the font, and is slow to import.
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    registerFont(font := TTFont(_FONT, str(path)))
    return font


@cache
def _widths() -> dict[str, float]:
    drawn = _font().face.charWidths.items()
    return {chr(point): width * _SIZE / 1000 for point, width in drawn if point <= 0xFFFF}


def printable(text: str) -> str:
    """A character that the font lacks is spelt out, as `[U+1F600]`, and never drawn as a square."""
    text = unicodedata.normalize("NFC", text).expandtabs(4)
    missing = set(text).difference(_widths(), "\n")
    return text.translate({ord(each): f"[U+{ord(each):04X}]" for each in missing})


def footer(number: str, page: int, pages: int) -> str:
    return f"Record {number}, page {page} of {pages}"


def render(copy: Copy) -> bytes:
    _font()
    output = BytesIO()
    canvas = Canvas(output, A4, invariant=True, initialFontName=_FONT, initialFontSize=_SIZE)  # type: ignore[arg-type]
    for describe in (canvas.setAuthor, canvas.setSubject, canvas.setCreator):
        describe("")
    canvas.setProducer("Sunlit")
    canvas.setTitle(f"Record {copy.number}")
    pages = list(batched(_lines(copy), _LINES))
    for page, lines in enumerate(pages, start=1):
        _draw(canvas, lines)
        canvas.setFillGray(0.35)
        canvas.setFontSize(8)
        canvas.drawRightString(_WIDTH - _MARGIN, _MARGIN / 2, footer(copy.number, page, len(pages)))
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _draw(canvas: Canvas, lines: list[Line]) -> None:
    text = canvas.beginText(_MARGIN, _HEIGHT - _MARGIN)
    text.setFont(_FONT, _SIZE, _LEADING)
    for row, line in enumerate(lines):
        left, baseline = float(_MARGIN), _HEIGHT - _MARGIN - row * _LEADING
        for run, is_mark in line:
            if is_mark:
                canvas.rect(left, baseline - 3, _width(run), _SIZE + 2.5, stroke=0, fill=1)
                text.setFillGray(1)
            text.textOut(run)
            if is_mark:
                text.setFillGray(0)
            left += _width(run)
        text.textLine()
    canvas.drawText(text)


def _lines(copy: Copy) -> Iterator[Line]:
    line: Line = []
    used = 0.0
    for word, is_mark in _words(copy):
        width = 0 if word == "\n" else _width(word)
        if word == "\n" or (used + width > _MEASURE and used + _width(word.rstrip()) > _MEASURE):
            yield line
            line, used = [], 0
        if word != "\n":
            joins = line and line[-1][1] == is_mark
            line.append(((line.pop()[0] if joins else "") + word, is_mark))
            used += width
    yield line


def _words(copy: Copy) -> Iterator[tuple[str, bool]]:
    """The pieces that a line may not break within. None is wider than a line."""
    for piece in copy.pieces:
        is_mark = isinstance(piece, Mark)
        for line in re.findall(r"\n|.+", printable(str(piece))):
            if line == "\n" or (_width(line) <= _MEASURE and (is_mark or len(copy.pieces) == 1)):
                yield line, is_mark
            else:
                yield from ((word, is_mark) for word in re.findall(r"[^ ]{1,24} ?| ", line))


def _width(text: str) -> float:
    return sum(map(_widths().__getitem__, text))
