"""What a release is made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from sunlit.records import Entry, Scheme, Triple
from sunlit.release.documents import LayoutFiles
from sunlit.workers import Spread, spread


@dataclass(frozen=True, slots=True)
class Contents:
    entries: Sequence[Entry]
    """Every record under review, in the order received."""
    scheme: Scheme
    original: Callable[[str], Path]
    """Where the bytes with a given hash are kept."""
    layouts: Mapping[str, LayoutFiles]
    """The layouts of the paged records, by version."""
    facts: Sequence[Triple] = ()
    """The triples that go out."""
    reports: Mapping[str, bytes] = field(default_factory=dict)
    """Further files for `internal`, by name."""
    schedule_date: date | None = None
    spread: Spread = spread
    """Where the pages are made."""
