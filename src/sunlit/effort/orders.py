"""The orders in which a backlog may be reviewed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.backlog import COPY_SECONDS, Backlog

RANDOM_EVERY = 50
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
    """Families by Σ P(opened) / Σ seconds, which is the greedy answer to a knapsack.

    A family that is begun comes first, then those with deadlines, the earliest first.
    """
    group, size, copies = backlog.groups(), len(backlog), backlog.copies()
    shared = (backlog.seconds + (copies - 1) * COPY_SECONDS) / copies
    heads = np.flatnonzero(group == np.arange(size))
    worth = np.bincount(group, backlog.opening())[heads] / np.bincount(group, shared)[heads]
    due = np.full(size, np.inf)
    np.minimum.at(due, group, np.where(backlog.begun, -np.inf, backlog.due))
    heads = heads[np.argsort(-worth, kind="stable")]
    urgent, others = heads[due[heads] < np.inf], heads[due[heads] == np.inf]
    # Sorting keys: every urgent family below zero, and the others by merit from zero up.
    place = np.zeros(size)
    place[urgent[np.argsort(due[urgent], kind="stable")]] = np.arange(-len(urgent), 0) - 1
    place[others] = np.arange(len(others))
    picks, turns = _random_picks(backlog, others, seed)
    picked = np.zeros(size, np.bool_)
    picked[picks] = turns < place[picks]
    place[picks] = np.minimum(place[picks], turns)
    members = np.argsort(backlog.family, kind="stable")
    return Ranking(members[np.argsort(place[group[members]], kind="stable")], picked[group])


def _random_picks(
    backlog: Backlog, heads: NDArray[np.int64], seed: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Turns count from the start of the review, so that planning again does not put them off."""
    wait = -(backlog.finished + 1) % RANDOM_EVERY
    turns = np.arange(wait, len(heads), RANDOM_EVERY - 1, dtype=float) - 0.5
    return heads[np.argsort(_lots(backlog, seed)[heads])[: len(turns)]], turns


def _lots(backlog: Backlog, seed: int) -> NDArray[np.float64]:
    """A random number for each record, which it keeps however the backlog changes."""
    return np.random.default_rng(seed).random(backlog.number.max(initial=0) + 1)[backlog.number]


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
