"""The subgraph that encloses a pair of entities, as GraIL reads it. Compiled."""

from typing import NamedTuple

import numpy as np
from numba import njit

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Exits, Graph, Numbers
from sunlit.graph.predictors.protocol import HOPS

# Between hubs, only the entities nearest to both ends are kept.
_MOST_NODES = 16
_FAR = HOPS + 1


class Subgraphs(NamedTuple):
    """Many subgraphs as one. Each starts with its head and its tail."""

    first: Numbers
    """Where each one's nodes start, and where the last one's end."""
    distances: Numbers
    """Of each node, to the head and to the tail."""
    links: Numbers
    """Rows of source, relation, target and the edge's number. A subgraph's own triple has -1."""


def enclose(graph: Graph, triples: Numbers, deleted: Numbers | None = None) -> Subgraphs:
    """The entities within three hops of both ends, each measured with the other end deleted.

    The triple's own edge is put into each subgraph, true or not, so that it gives nothing away.
    `deleted` names an edge for each triple to do without.
    """
    gone = np.full(len(triples), -1) if deleted is None else deleted
    first, distances, links = _enclose(graph.exits, graph.present.copy(), triples, gone)
    return Subgraphs(first, distances[: first[-1]], links)


@njit(cache=True)  # type: ignore[untyped-decorator]
def _enclose(
    exits: Exits, present: Mask, triples: Numbers, deleted: Numbers
) -> tuple[Numbers, Numbers, Numbers]:
    first, target, label, edge = exits
    starts = np.zeros(len(triples) + 1, np.int64)
    distances = np.empty((len(triples) * _MOST_NODES, 2), np.int64)
    links = []
    to_head, to_tail = np.full(len(first), _FAR), np.full(len(first), _FAR)
    place = np.full(len(first), -1)
    near_head, near_tail, kept = np.empty((3, len(first) + 2), np.int64)
    for number in range(len(triples)):
        head, relation, tail = triples[number, 0], triples[number, 1], triples[number, 2]
        start, gone = starts[number], deleted[number]
        if gone >= 0:
            present[gone] = False
        heads = _spread(exits, present, head, tail, to_head, near_head)
        tails = _spread(exits, present, tail, head, to_tail, near_tail)
        kept[0], kept[1], size = head, tail, 2
        distances[start, 0] = distances[start + 1, 1] = 0
        distances[start, 1] = distances[start + 1, 0] = 1
        for total in range(2, 2 * HOPS + 1):
            for node in near_head[1:heads]:
                fits = to_tail[node] < _FAR and to_head[node] + to_tail[node] == total
                if fits and size < _MOST_NODES:
                    kept[size] = node
                    distances[start + size, 0] = to_head[node]
                    distances[start + size, 1] = to_tail[node]
                    size += 1
        for position in range(size):
            place[kept[position]] = start + position
        links.append((start, relation, start + 1, -1))
        for node in kept[int(head == tail) : size]:
            for slot in range(first[node], first[node + 1]):
                onward = target[slot]
                if place[onward] < 0 or label[slot] & 1 or not present[edge[slot]]:
                    continue
                if node != head or onward != tail or label[slot] != 2 * relation:
                    links.append((place[node], label[slot] >> 1, place[onward], edge[slot]))
        for node in kept[:size]:
            place[node] = -1
        for node in near_head[:heads]:
            to_head[node] = _FAR
        for node in near_tail[:tails]:
            to_tail[node] = _FAR
        if gone >= 0:
            present[gone] = True
        starts[number + 1] = start + size
    return starts, distances, np.array(links)


@njit(cache=True)  # type: ignore[untyped-decorator]
def _spread(
    exits: Exits, present: Mask, source: int, barred: int, distance: Numbers, queue: Numbers
) -> int:
    """Breadth-first search that never enters `barred`. Gives how many entities it queued."""
    queue[0], distance[source], done, size = source, 0, 0, 1
    while done < size and distance[queue[done]] < HOPS:
        node, done = queue[done], done + 1
        for slot in range(exits.first[node], exits.first[node + 1]):
            onward = exits.target[slot]
            if distance[onward] == _FAR and onward != barred and present[exits.edge[slot]]:
                distance[onward], queue[size] = distance[node] + 1, onward
                size += 1
    return size
