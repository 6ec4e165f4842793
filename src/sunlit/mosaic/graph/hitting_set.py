"""The cheapest set of edges that meets each of many paths."""

from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

import numpy as np

from sunlit.graph.predictors.adjacency import Numbers

Sources = Callable[[int], Collection[Hashable]]
"""All that must be withheld to delete an edge. Each costs one, however many edges need it."""


class Hitting(NamedTuple):
    edges: frozenset[int]
    proven: bool
    """False if time ran out before it was shown to be the cheapest."""


def itself(edge: int) -> tuple[int]:
    """The sources of an edge that is withheld as such."""
    return (edge,)


def hitting_set(groups: Collection[Numbers], sources: Sources, seconds: float) -> Hitting:
    """The cheapest edges that meet every path, as an integer program.

    min Σ y, with Σ x ≥ 1 over each path's edges and y ≥ x for each source of an edge, by HiGHS.

    Each group has a row for each path: the edges that may be chosen, and -1 for the others.
    """
    if not any(map(len, groups)):
        return Hitting(frozenset(), proven=True)
    from scipy.optimize import milp
    from scipy.sparse import csr_array

    paths = np.unique(np.sort(np.concatenate(list(groups))), axis=0)
    rows, places = np.nonzero(paths >= 0)
    edges, columns = np.unique(paths[rows, places], return_inverse=True)
    numbers: dict[Hashable, int] = {}
    needs = [
        (column, numbers.setdefault(source, len(edges) + len(numbers)))
        for column, edge in enumerate(edges.tolist())
        for source in sources(edge)
    ]
    width = len(edges) + len(numbers)
    met = csr_array((np.ones(len(rows)), (rows, columns)), (len(paths), width))
    paid = csr_array(
        (np.tile([-1, 1], len(needs)), (np.arange(len(needs)).repeat(2), np.ravel(needs))),
        (len(needs), width),
    )
    # All the edges together cost less than one source, so they only break ties.
    costs = np.where(np.arange(width) < len(edges), 1, len(edges) + 1)
    solved = milp(
        costs,
        integrality=np.ones(width),
        bounds=(0, 1),
        constraints=[(met, 1, np.inf), (paid, 0, np.inf)],
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    # With no solution in time, any one edge of each path will do.
    chosen = paths[:, -1] if solved.x is None else edges[solved.x[: len(edges)] > 0.5]
    return Hitting(frozenset(chosen.tolist()), bool(solved.success))
