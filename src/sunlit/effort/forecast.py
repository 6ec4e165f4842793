"""What a plan will yield, with ranges, in closed form."""

from dataclasses import dataclass
from math import hypot

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.planning import Plan
from sunlit.effort.ranges import Forecast, Range, Z

# Judged records are seldom a fair sample of those that are left.
_LEAST_ODDS_DOUBT = 0.25


@dataclass(frozen=True, slots=True)
class Uncertainty:
    variation: float
    """The variance of one record's time, as a share of its expected time squared."""
    pace: float
    """The standard deviation of an error in log time that all records share."""
    odds: float
    """The same for the log-odds of being sensitive."""


def odds_doubt(sensitivity: NDArray[np.float64], sensitive: NDArray[np.bool_]) -> float:
    """How far off the scores may be as a whole, from their bias on the records judged so far."""
    information = 1 + sensitivity @ (1 - sensitivity)
    bias = (sensitive.sum() - sensitivity.sum()) / information
    return hypot(_LEAST_ODDS_DOUBT, information**-0.5, min(abs(bias), 2))


class Course:
    """Running totals along a plan. Entry k of each array is the total after k records.

    A sum of times is taken as log-normal with the right mean and variance (Fenton, 1960), and a
    count of openings as normal. Chance averages out over many records; shared errors do not.
    """

    def __init__(self, plan: Plan, uncertainty: Uncertainty) -> None:
        self.plan = plan
        chance = plan.backlog.opening()[plan.positions]
        self.seconds, self.opened = _running(plan.seconds), _running(chance)
        relative = _running(plan.seconds**2) / np.maximum(self.seconds**2, 1e-12)
        scatter = np.log1p(uncertainty.variation * relative)
        reach = Z * np.sqrt(scatter + uncertainty.pace**2)
        self._soonest = self.seconds * np.exp(np.minimum(-scatter / 2 - reach, 0))
        self._latest = self.seconds * np.exp(np.maximum(-scatter / 2 + reach, 0))
        # Duplicates open together or not at all.
        doubt, copies = chance * (1 - chance), plan.backlog.copies()[plan.positions]
        self._variance = _running(doubt * copies) + (uncertainty.odds * _running(doubt)) ** 2
        self._openable = _running(chance > 0)

    def forecast(self) -> Forecast:
        """The forecast for the planned records and the plan's budget."""
        return self._forecast(self.plan.budget, self.plan.planned)

    def after(self, hours: float) -> Forecast:
        """The forecast for following the plan until the hours run out."""
        return self._forecast(hours * 3600, _fitting(self.seconds, hours * 3600))

    def hours(self, records: int) -> Range:
        """The hours that the first so many records need."""
        totals = self._soonest, self.seconds, self._latest
        return Range(*(float(each[records]) / 3600 for each in totals))

    def _forecast(self, budget: float, done: int) -> Forecast:
        fewest = min(_fitting(self._latest, budget), done)
        most = max(_fitting(self._soonest, budget), done)
        opened, chance = float(self.opened[done]), Z * float(self._variance[done]) ** 0.5
        low = max(opened - hypot(opened - self.opened[fewest], chance), 0)
        high = min(opened + hypot(self.opened[most] - opened, chance), float(self._openable[most]))
        return Forecast(
            self.hours(done), Range(fewest, done, most), Range(min(low, fewest), opened, high)
        )


def _running(values: NDArray[np.float64] | NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.cumulative_sum(values, dtype=np.float64, include_initial=True)


def _fitting(totals: NDArray[np.float64], budget: float) -> int:
    return int(np.count_nonzero(totals[1:] <= budget))
