"""Fitting an order to the hours that there are."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.backlog import Backlog, firsts
from sunlit.effort.orders import ORDERS
from sunlit.errors import BadInput, choose


@dataclass(frozen=True, slots=True)
class Plan:
    """The whole backlog in order. The first `planned` records are expected to fit the budget."""

    backlog: Backlog
    order: str
    positions: NDArray[np.int64]
    seconds: NDArray[np.float64]
    picked: NDArray[np.bool_]
    planned: int
    budget: float
    """In seconds; infinite if there is none."""


def plan(
    backlog: Backlog, order: str = "openness", hours: float | None = None, seed: int = 0
) -> Plan:
    if hours is not None and not 0 < hours < inf:
        raise BadInput("The hours must be a number above 0.")
    name = choose({name: name for name in ORDERS}, order, "order")
    positions, picked = ORDERS[name].rank(backlog, seed)
    budget = inf if hours is None else hours * 3600
    seconds = backlog.charges(positions)
    planned = int(np.searchsorted(seconds.cumsum(), budget, "right"))
    if ORDERS[name].packs and planned < len(backlog):
        chosen = _packed(backlog, positions, seconds, planned, budget)
        positions = np.concatenate([positions[chosen], positions[~chosen]])
        seconds, planned = backlog.charges(positions), int(chosen.sum())
    return Plan(backlog, name, positions, seconds, picked[positions], planned, budget)


def _packed(
    backlog: Backlog,
    positions: NDArray[np.int64],
    seconds: NDArray[np.float64],
    fitting: int,
    budget: float,
) -> NDArray[np.bool_]:
    """Which places to keep: the whole families that fit in turn, then later ones that still do."""
    places = np.arange(len(positions))
    groups = backlog.groups()[positions]
    sitting = np.cumsum(np.diff(groups, prepend=-1) != 0) - 1
    start = int(np.searchsorted(sitting, sitting[fitting]))
    if (backlog.begun | (backlog.due < inf))[positions[start:]].any():
        return places < fitting
    # A duplicate is cheap only if its first copy is sure to be read.
    first = firsts(backlog.version[positions])
    read = (first < start) | (sitting[first] == sitting)
    costs = np.bincount(sitting, np.where(read, seconds, backlog.seconds[positions]))
    kept = np.arange(len(costs)) < sitting[fitting]
    left, waiting = budget - seconds[:start].sum(), np.flatnonzero(~kept)
    while len(waiting := waiting[costs[waiting] <= left]):
        run = int(np.searchsorted(costs[waiting].cumsum(), left, "right"))
        kept[waiting[:run]] = True
        left, waiting = left - costs[waiting[:run]].sum(), waiting[run:]
    # Part of a family is better than nothing at all.
    return kept[sitting] if kept.any() else places < fitting
