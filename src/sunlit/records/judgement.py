"""What a person decides about a record."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from sunlit.records.record import Box
from sunlit.results import INTERNAL


class Outcome(StrEnum):
    OPEN = "open"
    CLOSE = "close"
    RETAIN = "retain"
    CONSULT = "consult"

    @property
    def past(self) -> str:
        """The outcome as a schedule words it."""
        return _PAST[self]


_PAST = {
    Outcome.OPEN: "opened",
    Outcome.CLOSE: "closed",
    Outcome.RETAIN: "retained",
    Outcome.CONSULT: "sent for consultation",
}


@dataclass(frozen=True, slots=True)
class Decision:
    """A person's outcome for one version of a record, with its grounds."""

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


class RedactionKind(StrEnum):
    """How a redaction was made."""

    TEXT = "text"
    """Each occurrence of a typed text in one record."""
    RULE = "rule"
    """Each occurrence of a typed text in every record, those added later included."""
    SELECTION = "selection"
    """Exact characters: selected, suggested, or named by a blocker."""
    AREA = "area"
    """A box or a page, with the text that stands in it."""
    CUT = "cut"
    """Made by the mosaic check. It protects a secret, and is not itself one."""
    ATTACHMENT_NAME = "attachment name"
    """Implied by withholding an attachment, and never stored."""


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
    kind: RedactionKind = RedactionKind.SELECTION
    typed: str | None = field(default=None, metadata=INTERNAL)
    """The text as it was typed, for the kinds `text` and `rule`."""
