"""A graph as queries and their answers."""

import numpy as np
from numpy.typing import NDArray

from sunlit.graph.triples import Edges


def both_ways(edges: Edges, relations: int) -> Edges:
    """Each edge, and then each reversed. The inverse of relation r is number r + `relations`."""
    return np.concatenate([edges, edges[:, ::-1] + np.array([0, relations, 0], np.int32)])


class Answers:
    """Every entity that follows each anchor and relation in some edges."""

    def __init__(self, edges: Edges) -> None:
        order = np.lexsort((edges[:, 2], _keys(edges)))
        self._keys = _keys(edges)[order]
        self.entities = edges[order, 2]

    def ranges(self, queries: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each query's answers start and end in `entities`. They are in rising order."""
        keys = _keys(queries)
        return self._keys.searchsorted(keys, "left"), self._keys.searchsorted(keys, "right")

    def pairs(self, queries: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """For each answer to any of the queries, the query's position and the entity."""
        starts, ends = self.ranges(queries)
        counts = ends - starts
        places = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
        return np.repeat(np.arange(len(queries)), counts), self.entities[places]


def _keys(queries: NDArray[np.int32]) -> NDArray[np.int64]:
    return queries[:, 0].astype(np.int64) << 32 | queries[:, 1]
