"""A workbook's values as text, with what is hidden in each sheet kept apart."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from sunlit.errors import Unreadable
from sunlit.formats.items import LOCKED, Draft


@dataclass(slots=True)
class Concealed:
    """What a sheet does not show, numbered from 0."""

    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    cells: set[tuple[int, int]] = field(default_factory=set)


def tabulate(data: bytes, concealed: Mapping[str, Concealed], draft: Draft) -> str:
    """The visible cells of every sheet, under its name. The rest go into `draft`."""
    workbook = _open(data)
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        unseen = concealed.get(about.name, Concealed())
        shown: dict[int, dict[int, str]] = {}
        hidden: dict[int, dict[int, str]] = {}
        for row, column, value in _cells(workbook, about.name):
            away = row in unseen.rows or column in unseen.columns or (row, column) in unseen.cells
            away |= about.visible != SheetVisibleEnum.Visible
            (hidden if away else shown).setdefault(row, {})[column] = value
        if about.visible != SheetVisibleEnum.Visible:
            draft.hidden("Hidden sheets", _table(about.name, hidden))
        elif hidden:
            draft.hidden("Hidden rows, columns and cells", _table(about.name, hidden))
        if shown:
            sheets.append(_table(about.name, shown))
    return "\n\n".join(sheets)


def names(data: bytes) -> list[str]:
    return _open(data).sheet_names


def _open(data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable(LOCKED) from None


def _cells(workbook: CalamineWorkbook, name: str) -> Iterator[tuple[int, int, str]]:
    sheet = workbook.get_sheet_by_name(name)
    top, left = sheet.start or (0, 0)
    for row, values in enumerate(sheet.to_python(skip_empty_area=True), top):
        for column, value in enumerate(values, left):
            if value != "":
                yield row, column, _written(value)


def _written(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
        case _:
            return " ".join(str(value).split())


def _table(name: str, rows: dict[int, dict[int, str]]) -> str:
    columns = sorted({column for cells in rows.values() for column in cells})
    lines = ("\t".join(cells.get(column, "") for column in columns) for cells in rows.values())
    return "\n".join([name, *(line.rstrip() for line in lines)])
