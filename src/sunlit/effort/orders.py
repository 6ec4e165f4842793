"""The orders in which a backlog may be reviewed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.backlog import COPY_SECONDS, Backlog

RANDOM_EVERY = 100
"""`openness` picks one family in this many at random."""


class Ranking(NamedTuple):
    positions: NDArray[np.int64]
    """Every position in the backlog, once."""
    picked: NDArray[np.bool_]
    """By position in the backlog: whether chance moved the record forward."""


Rank = Callable[[Backlog, int], Ranking]
"""Orders a backlog, given a seed."""


@dataclass(frozen=True, slots=True)
class Order:
    summary: str
    rank: Rank
    packs: bool = False
    """Whether a budget is filled with whole families, passing over those that are too long."""


def _openness(backlog: Backlog, seed: int) -> Ranking:
    """Rank families by Σ P(opened) / Σ seconds, which is the greedy answer to a knapsack.

    A family that is begun comes first, then those with deadlines, the earliest first.
    """
    group, size, copies = backlog.groups(), len(backlog), backlog.copies()
    shared = (backlog.seconds + (copies - 1) * COPY_SECONDS) / copies
    heads = np.flatnonzero(group == np.arange(size))
    cost = np.bincount(group, shared)
    worth = np.bincount(group, backlog.opening())[heads] / cost[heads]
    due = np.full(size, np.inf)
    np.minimum.at(due, group, np.where(backlog.begun, -np.inf, backlog.due))
    heads = heads[np.argsort(-worth, kind="stable")]
    urgent, others = heads[due[heads] < np.inf], heads[due[heads] == np.inf]
    # Sorting keys: every urgent family below zero, and the others by merit from zero up.
    place = np.zeros(size)
    place[urgent[np.argsort(due[urgent], kind="stable")]] = np.arange(-len(urgent), 0) - 1
    place[others] = np.arange(len(others))
    picked = np.zeros(size, np.bool_)
    # Chances are equal up to the mean time and then fall, or one long pick could take all day.
    lots = _lots(backlog, seed)[others] * np.maximum(cost[others], shared.sum() / max(size, 1))
    for rank, turn in _random_picks(lots, backlog.finished):
        place[others[rank]], picked[others[rank]] = turn - 0.5, True
    members = np.argsort(backlog.family, kind="stable")
    # Keys without ties can take numpy's unstable sort, which is several times faster.
    keys = 2 * size * place[group[members]] + np.arange(size)
    return Ranking(members[np.argsort(keys)], picked[group])


def _random_picks(lots: NDArray[np.float64], finished: int) -> Iterator[tuple[int, int]]:
    """At each turn, the rank of the family with the lowest lot among those that are still to come.

    Turns count from the start of the review, so that planning again never puts one off.
    """
    ranks = iter(np.argsort(lots).tolist())
    for turn in range(-(finished + 1) % RANDOM_EVERY, len(lots), RANDOM_EVERY - 1):
        if (rank := next((rank for rank in ranks if rank >= turn), None)) is not None:
            yield rank, turn


def _lots(backlog: Backlog, seed: int) -> NDArray[np.float64]:
    """A random number for each record, which it keeps however the backlog changes."""
    lots = np.random.default_rng(seed).exponential(size=backlog.number.max(initial=0) + 1)
    return np.take(lots, backlog.number)


def _lowest(key: Callable[[Backlog, int], NDArray[np.float64]]) -> Rank:
    def rank(backlog: Backlog, seed: int) -> Ranking:
        positions = np.argsort(key(backlog, seed), kind="stable")
        return Ranking(positions, np.zeros(len(backlog), np.bool_))

    return rank


ORDERS = {
    "openness": Order("most records opened per hour", _openness, packs=True),
    # The length of a record that could not be read is unknown, rather than nothing.
    "time": Order(
        "least predicted time first", _lowest(lambda b, _: np.where(b.readable, b.seconds, np.inf))
    ),
    "shortest": Order(
        "fewest words first", _lowest(lambda b, _: np.where(b.readable, b.words, np.inf))
    ),
    "chronological": Order("oldest first", _lowest(lambda b, _: b.date)),
    "random": Order("shuffled", _lowest(_lots)),
    "risk": Order("likeliest sensitive first", _lowest(lambda b, _: -b.sensitivity)),
}
