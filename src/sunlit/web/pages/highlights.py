"""A record's text cut into runs, each of which knows where it starts and what lies on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from sunlit.workspace import Workspace

HighlightKind = Literal["redacted", "suggested", "reason", "found"]

# An HTML parser drops or merges these, which would shift every offset after them.
_STAND_INS = {0: "\N{REPLACEMENT CHARACTER}", ord("\r"): " "}


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    end: int
    kind: HighlightKind
    key: str = ""
    """Ties it to its line in the side panel."""
    label: str = ""
    """Shown where it ends."""


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    text: str
    marks: tuple[Highlight, ...]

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


def found(workspace: Workspace, query: str, text: str) -> list[Highlight]:
    """A highlight on each word that a search was for."""
    return [Highlight(*span, "found") for span in workspace.search_spans(query, text)]


def runs(text: str, start: int, end: int, marks: Iterable[Highlight]) -> Iterator[Segment]:
    """`text[start:end]`, one character for each, however the marks overlap."""
    opening, cuts = defaultdict(list), {start, end}
    for mark in marks:
        if (first := max(mark.start, start)) < (last := min(mark.end, end)):
            opening[first].append(mark)
            cuts |= {first, last}
    lying: tuple[Highlight, ...] = ()
    for first, last in pairwise(sorted(cuts)):
        lying = (*(mark for mark in lying if mark.end > first), *opening[first])
        yield Segment(first, text[first:last].translate(_STAND_INS), lying)
