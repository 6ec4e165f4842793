"""Judging a model by records that it was not trained on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Margins = NDArray[np.float64]
"""One for each record. Above zero means sensitive."""

FOLDS = 5
COSTS = tuple(10.0**power for power in range(-5, 5))
"""The paper's grid for C."""

Scorer = TypeVar("Scorer", bound=Callable[[Any], Margins])


def learnable(sensitive: Flags) -> bool:
    """Whether there are two records of each kind: one to train on while the other is held out."""
    return bool(min(sensitive.sum(), (~sensitive).sum()) >= 2)


def stratified_folds(sensitive: Flags, groups: NDArray[Any], seed: int) -> NDArray[np.int64]:
    """Folds with like shares of each class. A group stays in one: a copy would flatter a score."""
    _, members = np.unique(groups, return_inverse=True)
    classes = np.bincount(members, sensitive) > 0
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    return (np.argsort(order) % FOLDS)[members]


class Confusion(NamedTuple):
    """The paper's measures. One whose denominator is zero is zero."""

    caught: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, sensitive: Flags, flagged: Flags) -> "Confusion":
        return cls(*np.bincount(2 * ~sensitive + ~flagged, minlength=4).tolist())

    @property
    def precision(self) -> float:
        return self.caught / max(1, self.caught + self.false_alarms)

    @property
    def recall(self) -> float:
        return self.caught / max(1, self.caught + self.missed)

    @property
    def f1(self) -> float:
        return 2 * self.caught / max(1, 2 * self.caught + self.missed + self.false_alarms)

    @property
    def bac(self) -> float:
        """Balanced accuracy: the mean of the two classes' recalls."""
        return (self.recall + self.cleared / max(1, self.cleared + self.false_alarms)) / 2


@dataclass(frozen=True, slots=True)
class Validated(Generic[Scorer]):
    scorer: Scorer
    """Trained on every record."""
    held_out: Margins
    """Each from a scorer that was trained without the record's fold."""
    cost: float


def validate(
    fit: Callable[[Any, Flags, float], Scorer],
    rows: Any,
    sensitive: Flags,
    folds: NDArray[np.int64],
    costs: Iterable[float],
) -> Validated[Scorer]:
    """Fit at the C that gives the best balanced accuracy out of fold; of equals, the first."""
    trials = {cost: np.zeros(len(sensitive)) for cost in costs}
    for fold in np.unique(folds):
        held = folds == fold
        # With one class there is nothing to learn, and the fold's margins stay at zero.
        if len(np.unique(sensitive[~held])) == 2:
            training, validation = rows[~held], rows[held]
            for cost, margins in trials.items():
                margins[held] = fit(training, sensitive[~held], cost)(validation)
    best = max(trials, key=lambda cost: Confusion.of(sensitive, trials[cost] > 0).bac)
    return Validated(fit(rows, sensitive, best), trials[best], best)
