"""The cheapest set of edges that meets each of many paths."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.graph.predictors.adjacency import Numbers

Costs = NDArray[np.float64]


class Hitting(NamedTuple):
    edges: frozenset[int]
    proven: bool
    """False if time ran out before it was shown to be the cheapest."""


def hitting_set(groups: Collection[Numbers], costs: Costs, seconds: float) -> Hitting:
    """min Σ cost·x, with Σ x ≥ 1 over each path and x in {0, 1}, by HiGHS.

    Each group has a row for each path: the edges that may be chosen, and -1 for the others.
    """
    if not any(map(len, groups)):
        return Hitting(frozenset(), proven=True)
    from scipy.optimize import milp
    from scipy.sparse import csr_array

    paths = np.unique(np.sort(np.concatenate(list(groups))), axis=0)
    rows, places = np.nonzero(paths >= 0)
    edges, columns = np.unique(paths[rows, places], return_inverse=True)
    solved = milp(
        costs[edges],
        integrality=np.ones(len(edges)),
        bounds=(0, 1),
        constraints=(csr_array((np.ones(len(rows)), (rows, columns))), 1, np.inf),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    # With no solution in time, any one edge of each path will do.
    chosen = paths[:, -1] if solved.x is None else edges[solved.x > 0.5]
    return Hitting(frozenset(chosen.tolist()), bool(solved.success))
