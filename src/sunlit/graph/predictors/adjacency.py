"""A graph laid out for walking, from which edges can be deleted without laying it out again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sunlit.arrays import Mask
from sunlit.graph.triples import Edges

Numbers = NDArray[np.int64]


class Exits(NamedTuple):
    """Each edge from both of its ends. A node's exits run from `first[node]`, sorted by label."""

    first: Numbers
    target: Numbers
    label: Numbers
    """Twice the relation, and one more against the edge's direction."""
    edge: Numbers


@dataclass(frozen=True, eq=False)
class Graph:
    edges: Edges
    entities: int
    relations: int
    exits: Exits
    present: Mask
    """False for an edge that has been deleted."""

    @classmethod
    def of(cls, edges: Edges, entities: int, relations: int) -> Self:
        head, relation, tail = edges.astype(np.int64).T
        source, target = np.r_[head, tail], np.r_[tail, head]
        label = np.r_[2 * relation, 2 * relation + 1]
        order = np.lexsort((target, label, source))
        first = np.searchsorted(source[order], np.arange(entities + 1))
        exits = Exits(first, target[order], label[order], np.tile(np.arange(len(edges)), 2)[order])
        return cls(edges, entities, relations, exits, np.ones(len(edges), bool))

    def without(self, edges: Iterable[int]) -> Self:
        if not (deleted := list(edges)):
            return self
        present = self.present.copy()
        present[deleted] = False
        return replace(self, present=present)

    def only(self, kept: Mask) -> Self:
        return replace(self, present=self.present & kept)

    def compact(self) -> Self:
        """The graph laid out afresh, with only the present edges and their entities."""
        edges = self.edges[self.present]
        entities, edges[:, ::2] = np.unique(edges[:, ::2], return_inverse=True)
        return self.of(edges, len(entities), self.relations)

    def neighbours(self, node: int, label: int) -> Numbers:
        """The entities that one present edge with this label leads to."""
        first, target, labels, edge = self.exits
        own = labels[first[node] : first[node + 1]]
        low, high = first[node] + own.searchsorted([label, label + 1])
        return target[low:high][self.present[edge[low:high]]]

    def around(self, nodes: Iterable[int], hops: int) -> Mask:
        """The edges that a walk of so many hops from one of `nodes` can take."""
        reached, taken = np.zeros(self.entities, bool), np.zeros_like(self.present)
        reached[list(nodes)] = True
        head, _, tail = self.edges.T
        for _hop in range(hops):
            taken = self.present & (reached[head] | reached[tail])
            reached[head[taken]] = reached[tail[taken]] = True
        return taken
