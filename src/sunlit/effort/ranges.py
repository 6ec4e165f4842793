"""Estimates with their ranges."""

from dataclasses import dataclass
from statistics import NormalDist

LEVEL = 0.8
"""How often the truth should fall within a range."""
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


@dataclass(frozen=True, slots=True)
class Range:
    low: float
    expected: float
    high: float

    def shown(self, digits: int = 0) -> str:
        return f"{self.expected:,.{digits}f} ({self.low:,.{digits}f} to {self.high:,.{digits}f})"

    def shown_hours(self) -> str:
        """The range as hours in words, with decimals only where they are few."""
        return self.shown(0 if self.expected >= 10 else 1 if self.expected >= 0.5 else 2)


@dataclass(frozen=True, slots=True)
class Forecast:
    hours: Range
    """What the planned records need."""
    reviewed: Range
    opened: Range
    """Records that prove not to be sensitive, and so open in full."""
