"""What a model finds in a record."""

from dataclasses import dataclass
from typing import NamedTuple

from sunlit.records.spans import Span


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A triple, with the place where a record states it."""

    head: str
    relation: str
    tail: str
    head_type: str
    tail_type: str
    sentence: Span
    """The sentence, or the mail header, that states it."""
    head_span: Span
    tail_span: Span

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A passage that a reviewer may want to redact."""

    start: int
    end: int
    kind: str
