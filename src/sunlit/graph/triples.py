"""Triples by number."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sunlit.records import Triple

Edges = NDArray[np.int32]
"""Rows of head, relation and tail."""


@dataclass(frozen=True)
class Vocabulary:
    """The number of each entity and relation, in order of first appearance."""

    entities: dict[str, int]
    relations: dict[str, int]

    @classmethod
    def of(cls, *graphs: Iterable[Triple]) -> Self:
        entities: dict[str, int] = {}
        relations: dict[str, int] = {}
        for head, relation, tail in chain(*graphs):
            entities.setdefault(head, len(entities))
            entities.setdefault(tail, len(entities))
            relations.setdefault(relation, len(relations))
        return cls(entities, relations)

    def knows(self, triple: Triple) -> bool:
        ends = triple.head in self.entities and triple.tail in self.entities
        return ends and triple.relation in self.relations

    def encode(self, triples: Iterable[Triple]) -> Edges:
        rows = [(self.entities[h], self.relations[r], self.entities[t]) for h, r, t in triples]
        return np.array(rows, np.int32).reshape(-1, 3)

    def decode(self, edges: Edges) -> list[Triple]:
        entities, relations = list(self.entities), list(self.relations)
        return [Triple(entities[h], relations[r], entities[t]) for h, r, t in edges.tolist()]
