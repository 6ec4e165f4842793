"""Setting text that has no pages of its own."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import accumulate, groupby
from typing import NamedTuple

from sunlit.fonts import EM
from sunlit.release import shaping
from sunlit.release.canvas import BLACK, GREY, TINT, WHITE, Canvas, Colour, Drawing, Rectangle, Text
from sunlit.workers import batched

WIDTH, HEIGHT, MARGIN = 595.28, 841.89, 56
_SIZE, _LEADING = 9.5, 13.5
_SCALE = _SIZE / EM
_MEASURE = int((WIDTH - 2 * MARGIN) / _SCALE)
_LINES = int((HEIGHT - 2 * MARGIN) / _LEADING)
_HEADER_INDENT = _TAB_STOP = 5 * EM
_RULE: Colour = (0.75, 0.75, 0.75)

_HEADER_LABEL = re.compile(r"\w{1,7}: ")
_WORD = re.compile("[^ ]+| ")


class Style(Enum):
    """The colour of the letters, and of what lies behind them."""

    TEXT = BLACK, None
    NOTE = GREY, None
    MARK = WHITE, BLACK
    WITHHELD = BLACK, TINT


class TextRun(NamedTuple):
    text: str
    style: Style = Style.TEXT
    font: str = shaping.PLAIN

    @property
    def width(self) -> int:
        if self.font == shaping.PLAIN:
            return shaping.width(self.text)
        return shaping.shape(self.text, self.font).width


class _Line(NamedTuple):
    runs: list[TextRun]
    indent: int = 0
    label: str = ""
    ruled: bool = False


def page_count(runs: Iterable[TextRun], *, headed: bool = False) -> int:
    return -(-sum(1 for _ in _lines(runs, headed)) // _LINES)


def typeset(runs: Iterable[TextRun], *, headed: bool = False) -> Iterator[Canvas]:
    """Set text as pages.

    `headed` text opens with mail headers, which end at the first blank line.
    """
    for lines in batched(_lines(runs, headed), _LINES):
        canvas = Canvas(WIDTH, HEIGHT)
        for row, line in enumerate(lines):
            baseline = MARGIN + _SIZE + row * _LEADING
            if line.label:
                canvas.texts.append(Text(line.label, MARGIN, baseline, _SIZE, GREY))
            if line.ruled:
                rule = Rectangle(MARGIN, baseline - 4.5, WIDTH - MARGIN, baseline - 4)
                canvas.fills.append((rule, _RULE))
            left = MARGIN + line.indent * _SCALE
            for run in line.runs:
                _set(canvas, run, left, baseline)
                left += run.width * _SCALE if run is not line.runs[-1] else 0
        yield canvas


def _set(canvas: Canvas, run: TextRun, left: float, baseline: float) -> None:
    ink, ground = run.style.value
    if run.font == shaping.PLAIN:
        canvas.texts.append(Text(run.text, left, baseline, _SIZE, ink))
        if ground is None:
            return
    area = Rectangle(left, baseline - _SIZE + 0.5, left + run.width * _SCALE, baseline + 3)
    if ground:
        canvas.fills.append((area, ground))
    if run.font != shaping.PLAIN:
        canvas.drawings.append(
            Drawing(shaping.shape(run.text, run.font), left, baseline, _SIZE, ink)
        )
        canvas.underlay(run.text, area)


def _lines(runs: Iterable[TextRun], headed: bool) -> Iterator[_Line]:
    for paragraph in _paragraphs(runs):
        if headed and not paragraph:
            headed = False
            yield _Line([], ruled=True)
        elif headed and (found := _HEADER_LABEL.match(paragraph[0].text)):
            first, *rest = paragraph
            value = [first._replace(text=first.text[found.end() :]), *rest]
            for row, line in enumerate(_wrapped(value, _MEASURE - _HEADER_INDENT)):
                yield _Line(line, _HEADER_INDENT, "" if row else found[0])
        else:
            yield from map(_Line, _wrapped(paragraph, _MEASURE))


def _paragraphs(runs: Iterable[TextRun]) -> Iterator[list[TextRun]]:
    paragraph: list[TextRun] = []
    for run in runs:
        for row, text in enumerate(unicodedata.normalize("NFC", run.text).split("\n")):
            if row:
                yield paragraph
                paragraph = []
            if text:
                paragraph.append(TextRun(_tabulated(text) if "\t" in text else text, run.style))
    yield paragraph


def _tabulated(text: str) -> str:
    """Spaces up to each tab stop, so that columns line up."""
    *cells, last = text.split("\t")
    padded, space = [], shaping.width(" ")
    for cell in cells:
        short = _TAB_STOP - (shaping.width(cell) + space) % _TAB_STOP
        padded.append(cell + " " * (1 + round(short / space)))
    return "".join(padded) + last


def _wrapped(paragraph: list[TextRun], measure: int) -> Iterable[list[TextRun]]:
    text = paragraph[0].text if len(paragraph) == 1 else "".join(run.text for run in paragraph)
    if shaping.is_plain(text) and shaping.width(text) <= measure:
        return [[run for run in paragraph if run.text]]
    if len(paragraph) == 1 and text.isascii() and paragraph[0].style is not Style.MARK:
        return ([paragraph[0]._replace(text=line)] for line in _filled(text, measure))
    return _broken(paragraph, measure)


def _filled(text: str, measure: int) -> Iterator[str]:
    """Break plain text a line at a time, which is many times quicker than a word at a time."""
    edges, start = list(accumulate(shaping.widths(text), initial=0)), 0
    while (end := bisect_right(edges, edges[start] + measure) - 1) < len(text):
        space = text.rfind(" ", start + 1, end + 1)
        yield text[start : space if space > 0 else end]
        start = space + 1 if space > 0 else end
    yield text[start:]


def _broken(paragraph: list[TextRun], measure: int) -> Iterator[list[TextRun]]:
    line: list[TextRun] = []
    used = 0
    for word in _words(paragraph, measure):
        used += (width := word.width)
        if used > measure and word.text == " ":
            continue
        if used > measure:
            yield _joined(line)
            line, used = [], width
        line.append(word)
    yield _joined(line)


def _words(paragraph: list[TextRun], measure: int) -> Iterator[TextRun]:
    """The pieces that a line may not break within. None is wider than a line."""
    for run in paragraph:
        whole = run.style is Style.MARK and run.width <= measure
        plain = shaping.is_plain(run.text)
        for word in [run.text] if whole else _WORD.findall(run.text):
            for text, font in [(word, shaping.PLAIN)] if plain else shaping.by_font(word):
                piece = TextRun(text, run.style, font)
                breaks = font != shaping.PLAIN and unicodedata.east_asian_width(text[0]) == "W"
                if breaks or piece.width > measure:
                    yield from (TextRun(character, run.style, font) for character in text)
                else:
                    yield piece


def _joined(words: list[TextRun]) -> list[TextRun]:
    """One run for each change of look, from left to right."""
    runs = [
        TextRun("".join(word.text for word in alike), style, font)
        for (style, font), alike in groupby(words, key=lambda word: word[1:])
    ]
    if not any(shaping.right_to_left(run.text) for run in runs):
        return runs
    ordered: list[TextRun] = []
    leftward: list[TextRun] = []
    undirected: list[TextRun] = []
    for word in words:
        if shaping.right_to_left(word.text):
            leftward += [*undirected, word]
            undirected = []
        elif leftward and (word.style is Style.MARK or not any(map(str.isalpha, word.text))):
            undirected.append(word)
        else:
            ordered += [*reversed(leftward), *undirected, word]
            leftward, undirected = [], []
    return [*ordered, *reversed(leftward), *undirected]
