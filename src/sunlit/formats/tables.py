"""Tables as people save them: CSV, TSV, spreadsheets and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sunlit.errors import BadInput, NotFound, Unreadable
from sunlit.formats.text import decode

_SEPARATORS = "\t,;|"
LONGEST_TITLE = 30

Grid = Iterable[tuple[int, Sequence[str]]]
"""Rows of cells, each with its line number."""


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell without its outer spaces; empty if the table has no such column."""
        return self.cells.get(column, "").strip()

    def fault(self, problem: str) -> BadInput:
        return BadInput(f"{self.path}, line {self.line}: {problem}")


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all of `columns`. Names are in lower case."""
    if not path.is_file():
        raise NotFound(f"There is no file at {path}.")
    best: list[str] = []
    for grid in grids(path):
        filled = ((line, cells) for line, cells in grid if any(map(str.strip, cells)))
        for _, cells in islice(filled, LONGEST_TITLE):
            header = [column_name(cell) for cell in cells]
            if set(columns) <= set(header):
                return list(_rows(path, header, filled, columns))
            best = max(best, header, key=lambda names: len(set(names) & set(columns)))
    missing = " or ".join(repr(column) for column in columns if column not in best)
    raise BadInput(f"{path} has no column {missing}. Its header must name: {', '.join(columns)}.")


def grids(path: Path) -> Iterator[Grid]:
    """Each way of reading the file as cells: its sheets, or one for each separator."""
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from _sheets(path, data)
        return
    try:
        text = decode(data)
    except Unreadable:
        raise BadInput(f"{path} is not a table. Save it as CSV, TSV, XLSX or JSON Lines.") from None
    if text.lstrip().startswith("{") or path.suffix.lower() in {".json", ".jsonl", ".ndjson"}:
        yield _objects(path, text)
    else:
        csv.field_size_limit(2**31 - 1)
        yield from (_separated(text, separator) for separator in _SEPARATORS)


def _rows(path: Path, header: list[str], grid: Grid, needed: Sequence[str]) -> Iterator[Row]:
    for column in needed:
        if header.count(column) > 1:
            raise BadInput(f"{path} has two columns named {column!r}. Rename one of them.")
    for line, cells in grid:
        row = Row(path, line, dict(zip(header, cells, strict=False)))
        if any(map(str.strip, cells[len(header) :])):
            raise row.fault("more cells than the header has. Quote any that holds the separator.")
        if absent := [column for column in needed if column not in row.cells]:
            raise row.fault(f"the row ends before its {absent[0]!r} cell.")
        # Joined exports repeat their header.
        if any(column_name(row[column][:40]) != column for column in needed):
            yield row


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _separated(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _objects(path: Path, text: str) -> Grid:
    objects: list[tuple[int, dict[str, object]]] = []
    for line, source in enumerate(re.split("\r\n?|\n", text), start=1):
        is_title = not objects and not source.lstrip().startswith(("{", "["))
        if source.strip() and not is_title:
            try:
                objects.append((line, {column_name(k): v for k, v in json.loads(source).items()}))
            except (ValueError, AttributeError):
                raise BadInput(
                    f"{path}, line {line}: not one whole JSON object. JSON Lines has one object "
                    "on each line, with no list around them."
                ) from None
    header = list(dict.fromkeys(key for _, fields in objects for key in fields))
    return [
        (0, header),
        *((n, [_cell(fields.get(key)) for key in header]) for n, fields in objects),
    ]


def _sheets(path: Path, data: bytes) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield enumerate(([_cell(value) for value in row] for row in rows), start=1)
    except CalamineError:
        raise BadInput(f"{path} is locked, damaged or not a spreadsheet.") from None


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
