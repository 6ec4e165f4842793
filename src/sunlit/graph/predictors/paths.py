"""Finding the paths between two entities, and following a sequence of relations. Compiled."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Exits, Graph, Numbers

_BATCH = 1 << 17
_SAMPLED_PAIRS = 1000
# At a hub, a sample follows only this many of the edges that fit.
_FAN_OUT = 12

Guide = tuple[Numbers, Numbers]
"""Every beginning of some bodies, sorted: as walked from the head, and as walked from the tail."""

_ANY = np.empty(0, np.int64), np.empty(0, np.int64)


class Paths(NamedTuple):
    triple: Numbers
    """For each path, the position of the triple whose ends it joins."""
    body: Numbers
    """Its labels, as `body_of` writes them."""
    edges: Numbers
    """From head to tail, then -1."""


def body_of(labels: Sequence[int], relations: int) -> int:
    """A sequence of labels as one number."""
    return sum((label + 1) * (2 * relations + 1) ** place for place, label in enumerate(labels))


def labels_of(bodies: Numbers, relations: int, length: int) -> Numbers:
    """A row of labels for each body, then -1."""
    base = 2 * relations + 1
    return bodies[:, None] // base ** np.arange(length) % base - 1


def guide_to(bodies: Numbers, relations: int, length: int) -> Guide:
    base = 2 * relations + 1
    turned = np.array([_turned(body, base) for body in bodies], np.int64)
    places = base ** np.arange(1, length + 1)
    return np.unique(bodies[:, None] % places), np.unique(turned[:, None] % places)


def paths(graph: Graph, triples: Numbers, length: int, guide: Guide = _ANY) -> Iterator[Paths]:
    """Every path of up to `length` edges from each triple's head to its tail, bar the triple.

    A path takes edges in either direction and meets no entity twice. Batches keep memory flat
    among hubs, and each holds all the paths of its triples. A walk stops as soon as it strays
    from the `guide`.
    """
    done, room, base = 0, _BATCH, 2 * graph.relations + 1
    while done < len(triples):
        found = np.empty((room, 2 + length), np.int64)
        finished, size = _find(graph.exits, graph.present, triples, done, base, guide, found)
        if finished == done:
            room *= 4
        else:
            yield Paths(found[:size, 0], found[:size, 1], found[:size, 2:])
            done, room = finished, _BATCH


def sample_pairs(graph: Graph, relation: int, bodies: Numbers, order: Numbers) -> Numbers:
    """For each row of labels, the pairs that it was found to join, and how many have `relation`.

    Walks start from the entities in `order`, until about a thousand pairs have been seen.
    """
    first, counts = graph.exits.first, np.zeros((len(bodies), 2), np.int64)
    sources = np.repeat(np.arange(graph.entities), np.diff(first))
    for label in np.unique(bodies[:, 0]):
        starts = np.zeros(graph.entities, bool)
        starts[sources[graph.exits.label == label]] = True
        rows = bodies[:, 0] == label
        counts[rows] = _follow(
            graph.exits, graph.present, 2 * relation, bodies[rows], order[starts[order]]
        )
    return counts


@njit(cache=True)  # type: ignore[untyped-decorator]
def _find(
    exits: Exits,
    present: Mask,
    triples: Numbers,
    done: int,
    base: int,
    guide: Guide,
    found: Numbers,
) -> tuple[int, int]:
    """Write out the paths of some triples.

    Walks from the end with fewer edges, and looks the last step up among the other's exits.
    """
    first, target, label, edge = exits
    length, size, goal = found.shape[1] - 2, 0, -1
    # The goal's exits to each entity, as linked lists of slots counted from 1.
    latest, earlier = np.zeros(len(first), np.int32), np.empty(len(target), np.int32)
    # At each depth: the entity, the exit being tried, the end of its label's run, the body so far.
    nodes, slots, cleared, bodies = np.zeros((4, length), np.int64)
    for number in range(done, len(triples)):
        head, relation, tail = triples[number, 0], triples[number, 1], triples[number, 2]
        turned = int(first[head + 1] - first[head] > first[tail + 1] - first[tail])
        nodes[0], end = (tail, head) if turned else (head, tail)
        if goal != end:
            if goal >= 0:
                latest[target[first[goal] : first[goal + 1]]] = 0
            goal = end
            for slot in range(first[goal], first[goal + 1]):
                if present[edge[slot]]:
                    earlier[slot], latest[target[slot]] = latest[target[slot]], slot + 1
        before, depth, arrived, allowed = size, 0, True, guide[turned]
        while depth >= 0:
            node, place = nodes[depth], base**depth
            if arrived:
                last = latest[node] - 1
                while last >= 0:
                    if depth:
                        counts = edge[last] != edge[slots[depth - 1]]
                    else:
                        same = label[last] >> 1 == relation
                        counts = not (same and (label[last] & 1 != turned or head == tail))
                    body = bodies[depth] + ((label[last] ^ 1) + 1) * place
                    if counts and _allows(allowed, body):
                        if size == len(found):
                            return number, before
                        found[size, 0] = number
                        found[size, 1] = _turned(body, base) if turned else body
                        found[size, 2:] = -1
                        for step in range(depth + 1):
                            taken = edge[slots[step] if step < depth else last]
                            found[size, 2 + (depth - step if turned else step)] = taken
                        size += 1
                    last = earlier[last] - 1
                slots[depth], cleared[depth] = first[node] - 1, first[node]
            slot, arrived = slots[depth] + 1, False
            while depth < length - 1 and slot < first[node + 1] and not arrived:
                if slot == cleared[depth]:
                    cleared[depth] = _seek(exits, node, label[slot] + 1)
                    bodies[depth + 1] = bodies[depth] + (label[slot] + 1) * place
                    if not _allows(allowed, bodies[depth + 1]):
                        slot = cleared[depth]
                        continue
                onward = target[slot]
                leads = depth < length - 2 or latest[onward] > 0
                if leads and present[edge[slot]] and onward != goal:
                    slots[depth], nodes[depth + 1] = slot, onward
                    arrived = _is_new(onward, nodes, depth)
                slot += 1
            depth += 1 if arrived else -1
    return len(triples), size


@njit(cache=True)  # type: ignore[untyped-decorator]
def _turned(body: int, base: int) -> int:
    """The body of the same path, walked from its other end."""
    turned = 0
    while body:
        turned, body = turned * base + ((body % base - 1) ^ 1) + 1, body // base
    return turned


@njit(cache=True)  # type: ignore[untyped-decorator]
def _allows(bodies: Numbers, body: int) -> bool:
    return not len(bodies) or bodies[np.searchsorted(bodies[:-1], body)] == body


@njit(cache=True)  # type: ignore[untyped-decorator]
def _follow(exits: Exits, present: Mask, wanted: int, bodies: Numbers, starts: Numbers) -> Numbers:
    first, target, _, edge = exits
    longest, counts = bodies.shape[1], np.zeros((len(bodies), 2), np.int64)
    nodes, slots, stops = np.empty((3, longest), np.int64)
    # An entity is marked with the number of the walk, so that marks never need clearing.
    seen, related, walk = np.zeros(len(first), np.int64), np.zeros(len(first), np.int64), 0
    for rule in range(len(bodies)):
        length, work = 0, 0
        while length < longest and bodies[rule, length] >= 0:
            length += 1
        for start in starts:
            walk += 1
            for slot in range(_seek(exits, start, wanted), _seek(exits, start, wanted + 1)):
                if present[edge[slot]]:
                    related[target[slot]] = walk
            nodes[0], depth, arrived = start, 0, True
            while depth >= 0:
                if arrived:
                    low = _seek(exits, nodes[depth], bodies[rule, depth])
                    spare = _seek(exits, nodes[depth], bodies[rule, depth] + 1) - low - _FAN_OUT
                    slots[depth] = low + (work * 7919 % (spare + 1) if spare > 0 else 0)
                    stops[depth] = slots[depth] + _FAN_OUT + min(spare, 0)
                slot, arrived, work = slots[depth], False, work + 1
                if slot == stops[depth]:
                    depth -= 1
                    continue
                slots[depth] += 1
                onward = target[slot]
                if not present[edge[slot]] or not (length == 1 or _is_new(onward, nodes, depth)):
                    continue
                if depth < length - 1:
                    depth += 1
                    nodes[depth], arrived = onward, True
                elif seen[onward] != walk:
                    seen[onward] = walk
                    counts[rule, 0] += 1
                    counts[rule, 1] += related[onward] == walk
            if counts[rule, 0] >= _SAMPLED_PAIRS or work >= 20 * _SAMPLED_PAIRS:
                break
    return counts


@njit(cache=True)  # type: ignore[untyped-decorator]
def _seek(exits: Exits, node: int, label: int) -> int:
    """The node's first exit with at least this label."""
    low, high = int(exits.first[node]), int(exits.first[node + 1])
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if exits.label[middle] < label else (low, middle)
    return low


@njit(cache=True)  # type: ignore[untyped-decorator]
def _is_new(node: int, nodes: Numbers, depth: int) -> bool:
    while depth >= 0 and nodes[depth] != node:
        depth -= 1
    return depth < 0
