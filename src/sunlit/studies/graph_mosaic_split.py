"""Dividing a graph into secret, review and public triples (Rollings and Oard, 2025, 4.1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sunlit.errors import BadInput, choose
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.protocol import Contest
from sunlit.graph.triples import Edges, Vocabulary
from sunlit.mosaic.graph.exposure import contests
from sunlit.mosaic.graph.threats import ReviewGraph
from sunlit.records import Triple


@dataclass(frozen=True, slots=True)
class Split:
    vocabulary: Vocabulary
    reviewed: ReviewGraph
    """It holds no secret."""
    secrets: list[Contest]


def split(triples: Sequence[Triple], secrets: str, number: int, seed: int) -> Split:
    """Draw so many secrets, put a third of the rest under review, and make the remainder public."""
    select, distinct = choose(SELECTIONS, secrets, "kind of secret"), sorted(set(triples))
    if len(distinct) < 2 * number:
        raise BadInput(
            f"{len(distinct):,} triples are too few for {number:,} secrets. "
            "Ask for at most half as many secrets as there are triples, with --count."
        )
    vocabulary, random = Vocabulary.of(distinct), np.random.default_rng(seed)
    edges = random.permutation(vocabulary.encode(distinct))
    chosen = select(edges, number, random)
    rest = np.delete(edges, chosen, axis=0)
    graph = Graph.of(rest, len(vocabulary.entities) + 1, len(vocabulary.relations))
    reviewed = ReviewGraph(graph, np.arange(len(rest)) < len(rest) // 3)
    drawn = contests(vocabulary.decode(edges[chosen]), vocabulary, edges, seed)
    return Split(vocabulary, reviewed, list(drawn))


def _at_random(edges: Edges, number: int, random: np.random.Generator) -> Numbers:
    return random.choice(len(edges), number, replace=False)


def _by_attachment(edges: Edges, number: int, random: np.random.Generator) -> Numbers:
    """Draw secrets by preferential attachment.

    Half the draws weigh a triple by the earlier secrets that touch its head and its tail.
    """
    touching, free = np.zeros(edges.max() + 1), np.ones(len(edges), bool)
    for _ in range(number):
        weights = (touching[edges[:, 0]] + touching[edges[:, 2]]) * free
        if random.random() < 0.5 or not weights.any():
            weights = free * 1.0
        drawn = random.choice(len(edges), p=weights / weights.sum())
        free[drawn] = False
        touching[edges[drawn, ::2]] += 1
    return np.flatnonzero(~free)


SELECTIONS: dict[str, Callable[[Edges, int, np.random.Generator], Numbers]] = {
    "random": _at_random,
    "preferential": _by_attachment,
}
