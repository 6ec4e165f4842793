"""Setting a worksheet up so that its pages show every cell whole.

A name that the next cell cuts short would be legible on the page, and yet match no redaction.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from textwrap import wrap

from sunlit.formats import xml

_USUAL, _WIDEST = 8.43, 50
"""Widths of a column, in characters."""
_LETTER = 1.15
"""A letter's width with some to spare, since a column is measured in digits."""
_LINE, _TALLEST = 15, 409
"""Heights of a row, in points."""
_PORTRAIT, _LANDSCAPE = 110, 260
"""How many characters fit across a page, in type that is still legible."""
_AFTER_PAGE_SETUP = {"headerFooter", "rowBreaks", "colBreaks", "drawing", "legacyDrawing"}


def is_hidden(line: xml.Element, size: str) -> bool:
    return line.get("hidden") in {"1", "true"} or float(line.get(size, 1)) < 0.5


def rows(sheet: xml.Element) -> Iterator[tuple[int, xml.Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number - 1, row


def cells(row: xml.Element) -> Iterator[tuple[int, xml.Element]]:
    """The cells that hold something, each with its column."""
    column = -1
    for cell in row:
        letters = cell.get("r", "").rstrip("0123456789")
        column = _column(letters) if letters else column + 1
        if len(cell):
            yield column, cell


@cache
def _column(letters: str) -> int:
    return sum((ord(each) - 64) * 26**place for place, each in enumerate(letters[::-1])) - 1


def fit(sheet: xml.Element, styles: xml.Element, strings: Sequence[str]) -> None:
    """Size a sheet's columns and rows to their cells. `strings` are the workbook's shared ones."""
    if (data := xml.child(sheet, "sheetData")) is None or styles is None:
        return
    formats = xml.child(styles, "cellXfs")
    wrapping = {n for n, f in enumerate(formats) if _wraps(f)}
    merged = {each.get("ref", "").partition(":")[0] for each in xml.below(sheet, "mergeCell")}
    needs: defaultdict[int, float] = defaultdict(float)
    wrapped: dict[int, str] = {}
    paragraphs = []
    for _, row in rows(sheet):
        filled = dict(cells(row))
        last = max(filled, default=0)
        for column, cell in filled.items():
            style, length = int(cell.get("s", 0)), len(text := _text(cell, strings))
            free = cell.get("t", "n") != "n" and column == last and length <= _WIDEST
            if cell.get("r") in merged or (free and style not in wrapping):
                length = 0
            elif style in wrapping:
                paragraphs.append((row, column, text))
                length = max(map(len, text.split()), default=0)
            elif length > _WIDEST:
                if style not in wrapped:
                    wrapped[style] = _add_wrapping(formats, style)
                cell.set("s", wrapped[style])
                paragraphs.append((row, column, text))
            needs[column] = max(needs[column], min(length, _WIDEST) * _LETTER + 1)
    widths = _widen(sheet, data, needs)
    for row, column, text in paragraphs:
        if widths[column] and not is_hidden(row, "ht"):
            _heighten(row, text, widths[column])
    _set_page(sheet, sum(widths))


def _wraps(style: xml.Element) -> bool:
    return xml.attribute(xml.child(style, "alignment"), "wrapText") in {"1", "true"}


def _text(cell: xml.Element, strings: Sequence[str]) -> str:
    value = "".join(cell.itertext())
    match cell.get("t", "n"):
        case "s":
            return strings[int(value or 0)]
        case "n":
            # With room for separators and decimals, or for a date.
            return "0" * (len(value.partition(".")[0]) * 4 // 3 + 4)
        case _:
            return value


def _heighten(row: xml.Element, text: str, width: float) -> None:
    """Make a row tall enough for its wrapped text.

    LibreOffice would keep a height that is too low, and its own guess can lose a line.
    """
    across = max(1, int(width / _LETTER))
    lines = sum(len(wrap(line, across)) or 1 for line in text.split("\n"))
    if lines > 1:
        height = max(float(row.get("ht", 0)), min(lines * _LINE, _TALLEST))
        row.attrib.update({"ht": str(height), "customHeight": "1"})


def _add_wrapping(formats: xml.Element, style: int) -> str:
    formats.append(copy := deepcopy(formats[style]))
    copy.set("applyAlignment", "1")
    _ensure(copy, "alignment", 0).set("wrapText", "1")
    return str(len(formats) - 1)


def _widen(sheet: xml.Element, data: xml.Element, needs: dict[int, float]) -> list[float]:
    """Give each column its own entry, at least as wide as it needs. Says how wide each is shown."""
    if not needs:
        return []
    listing = _ensure(sheet, "cols", sheet.index(data))
    usual = xml.attribute(xml.child(sheet, "sheetFormatPr"), "defaultColWidth", str(_USUAL))
    ranges, widths = list(listing), []
    del listing[:]
    for number in range(1, max(needs) + 2):
        while ranges and int(ranges[0].get("max")) < number:
            del ranges[0]
        given = dict(ranges[0].attrib) if ranges and int(ranges[0].get("min")) <= number else {}
        width = max(float(given.get("width", usual)), needs.get(number - 1, 0))
        own = {"min": str(number), "max": str(number), "width": f"{width:.2f}", "customWidth": "1"}
        listing.append(column := listing.makeelement(listing.tag.removesuffix("s"), given | own))
        widths.append(0 if is_hidden(column, "width") else width)
    for rest in ranges:
        if int(rest.get("max")) > number:
            rest.set("min", str(max(number + 1, int(rest.get("min")))))
            listing.append(rest)
    return widths


def _set_page(sheet: xml.Element, width: float) -> None:
    _ensure(_ensure(sheet, "sheetPr", 0), "pageSetUpPr", 99).set("fitToPage", "1")
    later = (place for place, each in enumerate(sheet) if xml.name(each) in _AFTER_PAGE_SETUP)
    setup = _ensure(sheet, "pageSetup", next(later, len(sheet)))
    setup.attrib.update({"fitToWidth": str(int(width // _LANDSCAPE) + 1), "fitToHeight": "0"})
    setup.attrib.pop("cellComments", None)
    if width > _PORTRAIT:
        setup.set("orientation", "landscape")


def _ensure(parent: xml.Element, name: str, place: int) -> xml.Element:
    if (found := xml.child(parent, name)) is None:
        found = parent.makeelement(parent.tag.removesuffix(xml.name(parent)) + name)
        parent.insert(place, found)
    return found
