"""Relations between spans of a passage: what extractors learn from, find, and are scored on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sunlit.errors import BadInput
from sunlit.records import Span


class RelationMention(NamedTuple):
    head: Span
    relation: str
    tail: Span

    def matches(self, other: "RelationMention") -> bool:
        """Whether two agree by KnowledgeNet's rule: the same relation, and both spans overlap."""
        pairs = (self.head, other.head), (self.tail, other.tail)
        return self.relation == other.relation and all(
            ours.start < theirs.end and theirs.start < ours.end for ours, theirs in pairs
        )


@dataclass(frozen=True, slots=True)
class LabelledPassage:
    """A labelled sentence."""

    text: str
    facts: tuple[RelationMention, ...]
    annotated: frozenset[str]
    """The relations that were looked for. Of the others, the labels say nothing."""
    document: str = ""
    fold: str = ""
    weight: float = 1
    """How far its labels are trusted."""


def relations_in(passages: Iterable[LabelledPassage]) -> tuple[str, ...]:
    """What an extractor trained on these passages will know."""
    if relations := {fact.relation for passage in passages for fact in passage.facts}:
        return tuple(sorted(relations))
    raise BadInput("The passages to train on hold no facts, so there is nothing to learn from.")


@dataclass(frozen=True, slots=True)
class Tally:
    found: int = 0
    right: int = 0
    labelled: int = 0
    recalled: int = 0

    @classmethod
    def of(
        cls, pairs: Iterable[tuple[Sequence[RelationMention], Sequence[RelationMention]]]
    ) -> "Tally":
        """The tally from what was found in each passage, and what is labelled there."""
        counts = [
            (len(found), _matched(found, labelled), len(labelled), _matched(labelled, found))
            for found, labelled in pairs
        ]
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.recalled / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def _matched(facts: Sequence[RelationMention], others: Sequence[RelationMention]) -> int:
    return sum(any(map(fact.matches, others)) for fact in facts)
