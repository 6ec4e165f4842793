"""Yes and no, numbers and dates, as people type them into a table."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from dateutil import parser

from sunlit.formats.tables import Row

_YES = {"1", "1.0", "1,0", "y", "yes", "t", "true", "sensitive"}
_NO = {"0", "0.0", "0,0", "n", "no", "f", "false", "not sensitive", "non-sensitive"}
_ABSENT = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)[/.-](\d\d?)[/.-]\d\d")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def flag(row: Row, column: str) -> bool:
    cell = row[column].lower()
    if cell not in _YES | _NO:
        raise row.fault(f"{column} must be 1 or 0 (or yes or no, true or false).")
    return cell in _YES


def durations(rows: Sequence[Row], column: str) -> list[float | None]:
    """Seconds, as numbers with either decimal mark or as `h:mm:ss`."""
    cells = [re.sub(r"[\s']", "", row[column].lower()) for row in rows]
    # `1,234` alone could be either; any other cell with a mark settles it for the column.
    marks = {mark for cell in cells if (mark := _decimal_mark(cell))}
    values: list[float | None] = []
    for row, cell in zip(rows, cells, strict=True):
        if cell in _ABSENT:
            values.append(None)
        elif clock := _CLOCK.fullmatch(cell):
            values.append(3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3]))
        else:
            values.append(_seconds(row, column, cell, marks))
    return values


def _decimal_mark(cell: str) -> str | None:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}|[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+", cell):
        return None
    marks: list[str] = re.findall("[.,]", cell)
    return marks[-1] if marks else None


def _seconds(row: Row, column: str, cell: str, marks: set[str]) -> float:
    mark = _decimal_mark(cell) or ("," if marks == {","} else ".")
    if "," in cell and not marks:
        raise row.fault(f"{column} {cell!r} is ambiguous. Write it without a thousands mark.")
    plain = cell.replace("," if mark == "." else ".", "").replace(",", ".")
    if not re.fullmatch(r"\+?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?", plain):
        raise row.fault(f"{column} must be a number of seconds, 0 or more, or be left empty.")
    return float(plain)


def moments(rows: Sequence[Row], column: str) -> list[datetime | None]:
    """Dates and times in any usual spelling, in UTC where no zone is given."""
    numeric = [(row, m) for row in rows if (m := _DAY_AND_MONTH.search(row[column]))]
    day_first = any(int(match[1]) > 12 for _, match in numeric)
    month_first = any(int(match[2]) > 12 for _, match in numeric)
    for row, match in numeric:
        if day_first == month_first and int(match[1]) != int(match[2]):
            raise row.fault(
                f"{column} {row[column]!r} could be day or month first. Write dates as 2024-03-01."
            )
    return [_moment(row, column, day_first) for row in rows]


def _moment(row: Row, column: str, day_first: bool) -> datetime | None:
    cell = row[column]
    if cell.lower() in _ABSENT:
        return None
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?", cell):
        return datetime.fromtimestamp(float(cell), UTC)
    try:
        moment = parser.parse(
            cell,
            dayfirst=day_first and bool(_DAY_AND_MONTH.search(cell)),
            default=datetime(1, 1, 1),
        )
        if moment.year == 1:
            raise ValueError("no year")
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise row.fault(f"{column} is not a date. Write it as 2024-03-01 09:30.") from None
