"""A record's text cut into runs, each of which knows where it starts and what lies on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from sunlit.workspace.searching import sought

Kind = Literal["redacted", "suggested", "reason", "found"]

# An HTML parser drops or merges these, which would shift every offset after them.
_STAND_INS = {0: "\N{REPLACEMENT CHARACTER}", ord("\r"): " "}


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    kind: Kind
    key: str = ""
    """Ties it to its line in the side panel."""
    label: str = ""
    """Shown where it ends."""


@dataclass(frozen=True, slots=True)
class Run:
    start: int
    text: str
    marks: tuple[Mark, ...]

    @property
    def kinds(self) -> list[str]:
        return sorted({mark.kind for mark in self.marks})

    @property
    def keys(self) -> list[str]:
        return sorted({mark.key for mark in self.marks if mark.key})

    @property
    def labels(self) -> list[str]:
        end = self.start + len(self.text)
        return sorted({mark.label for mark in self.marks if mark.label and mark.end == end})


def found(query: str, text: str) -> list[Mark]:
    """What a search was for."""
    return [Mark(*match.span, "found") for match in sought(query).find(text)] if query else []


def runs(text: str, start: int, end: int, marks: Iterable[Mark]) -> Iterator[Run]:
    """`text[start:end]`, one character for each, however the marks overlap."""
    opening, cuts = defaultdict(list), {start, end}
    for mark in marks:
        if (first := max(mark.start, start)) < (last := min(mark.end, end)):
            opening[first].append(mark)
            cuts |= {first, last}
    lying: tuple[Mark, ...] = ()
    for first, last in pairwise(sorted(cuts)):
        lying = (*(mark for mark in lying if mark.end > first), *opening[first])
        yield Run(first, text[first:last].translate(_STAND_INS), lying)
