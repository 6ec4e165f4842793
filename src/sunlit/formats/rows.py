"""The two tables that users bring: records as rows, and earlier judgements."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sunlit.formats.cells import durations, flag, moments
from sunlit.formats.items import clean, one_line
from sunlit.formats.tables import Row, read_table


@dataclass(frozen=True, slots=True)
class Label:
    ref: str
    sensitive: bool
    code: str
    reviewer: str
    at: datetime | None
    seconds: float | None
    row: Row
    """Where it came from, for its other columns and for errors."""


def read_rows(path: Path) -> list[tuple[str, str]]:
    """The ref and the text of each row."""
    rows = read_table(path, ["ref", "text"])
    return [(_ref(row), clean(row.cells.get("text", ""))) for row in rows]


def read_labels(path: Path) -> list[Label]:
    rows = read_table(path, ["ref", "sensitive"])
    times = zip(rows, moments(rows, "at"), durations(rows, "seconds"), strict=True)
    return [
        Label(_ref(row), flag(row, "sensitive"), row["code"], row["reviewer"], at, seconds, row)
        for row, at, seconds in times
    ]


def _ref(row: Row) -> str:
    if not row["ref"]:
        raise row.fault("the ref is empty.")
    return one_line(row["ref"])
