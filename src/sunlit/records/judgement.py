"""What a person decides about a record."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sunlit.records.record import Box


class Outcome(StrEnum):
    OPEN = "open"
    CLOSE = "close"
    RETAIN = "retain"
    CONSULT = "consult"

    @property
    def past(self) -> str:
        """As a schedule words it."""
        return _PAST[self]


_PAST = {
    Outcome.OPEN: "opened",
    Outcome.CLOSE: "closed",
    Outcome.RETAIN: "retained",
    Outcome.CONSULT: "sent for consultation",
}


@dataclass(frozen=True, slots=True)
class Decision:
    id: int
    outcome: Outcome
    codes: tuple[str, ...]
    reason: str
    """For the team alone."""
    description: str
    """Written for publication."""
    years: int | None
    """The closure period, where it is not each code's own."""
    by: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Deletion:
    """One place that a redaction withholds: a span of the text, or else a box on a page."""

    start: int
    end: int
    codes: tuple[str, ...]
    reason: str = ""
    box: Box | None = None
    redaction: int = 0
    """The id of the redaction that made it."""
