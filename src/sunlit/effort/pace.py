"""The default model of reviewing time, which starts from stated rates and learns a team's own."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.ranges import LEVEL
from sunlit.effort.timings import Timings

SECONDS_PER_RECORD = 60
WORDS_PER_SECOND = 4.8
SENSITIVE_SLOWDOWN = 1.5
NOISE = 0.7
"""The standard deviation of log time around the stated rates."""

# The columns that hold style ratios, where there are any.
_STYLE = slice(4, None)
# What is believed before any timing. First, standard deviations of the weights: the overall pace,
# the stated time, log words, sensitivity and experience, then each style ratio at unit variance.
_WEIGHT_PRIORS, _STYLE_PRIOR = (0.5, 0.5, 0.2, 0.5, 0.1), 0.2
# Then the variances of a judgement, a record and a reviewer, and how many timings they are worth.
_VARIANCE_PRIORS, _PRIOR_WORTH = (0.8 * NOISE**2, 0.2 * NOISE**2, 0.25), 4
# An interval starts from this many errors spread along the normal curve.
_IMAGINED_ERRORS = 45
_ROUNDS = 20
# However many timings there are, next week's team does not work quite like last week's.
_DRIFT = 0.15
# χ² for five style ratios at p = 0.01.
_STYLE_EVIDENCE = 15.09


def stated_seconds(
    words: NDArray[np.float64],
    sensitivity: NDArray[np.float64] | NDArray[np.bool_] | float,
    words_per_second: float = WORDS_PER_SECOND,
) -> NDArray[np.float64]:
    reading = SECONDS_PER_RECORD + words / words_per_second
    return reading * (1 + (SENSITIVE_SLOWDOWN - 1) * sensitivity)


def stated_rates(words_per_second: float = WORDS_PER_SECOND) -> str:
    reading = f"{SECONDS_PER_RECORD} s + words / {words_per_second:g} per second"
    return f"({reading}) × {SENSITIVE_SLOWDOWN} if sensitive"


@dataclass(frozen=True, slots=True)
class Traits:
    """What is known of some records before anybody reads them."""

    words: NDArray[np.float64]
    sensitivity: NDArray[np.float64]
    style: NDArray[np.float64] | None = None
    """From `Readability.style`."""

    def __getitem__(self, rows: NDArray[np.int64]) -> "Traits":
        style = None if self.style is None else self.style[rows]
        return Traits(self.words[rows], self.sensitivity[rows], style)


class Pace:
    """A mixed model of reviewing time.

    log t = log(stated time) + w·x + reviewer's effect + record's effect + noise.

    A linear mixed model, fitted by expectation-maximisation. Every term has a normal prior at
    zero, so with no timings it gives the stated rates, and a reviewer with few timings is taken to
    be much like the team. Reviewers' effects average zero: without one, a time is an NDT.
    """

    def __init__(self, timings: Timings, traits: Traits) -> None:
        """Fit the model. `timings.record` holds positions in `traits`."""
        self.timed = len(timings)
        self.reads_style = traits.style is not None
        timed, rows = traits[timings.record], timings.by_reviewer()
        columns = self._columns(timed, np.log1p(timings.earlier))
        self.features = columns.shape[1]
        """How many weights are learnt, besides the overall pace."""
        self._centre = columns.sum(0) / max(self.timed, 1)
        style = columns[:, _STYLE]
        # A ratio outside the range that was timed says nothing reliable.
        self._bounds = style.min(0, initial=np.inf), style.max(0, initial=-np.inf)
        variances = ((style - self._centre[_STYLE]) ** 2).sum(0) / max(self.timed, 1)
        priors = np.append(_WEIGHT_PRIORS, _STYLE_PRIOR / np.sqrt(variances + 1e-6))
        design = self._design(timed, np.log1p(timings.earlier))
        excess = np.log(timings.seconds) - _stated_log(timed)
        self._fit(timings, design, excess, priors)
        # Experience depends on the order being chosen, so plans hold it where it stands now.
        self._experience = float(rows @ np.log1p(rows)) / max(self.timed, 1)
        ratios = np.exp(excess - design @ self._weights)
        self._reach = _reach((np.log(ratios) - self._effects[timings.reviewer]) / self._noise**0.5)
        self._smear = _moment(ratios, 1)
        self.variation = _moment(ratios, 2) / self._smear**2 - 1
        """The variance of one record's time, as a share of its expected time squared."""
        # A few slow reviews make a mean less certain than the mean of the logs is.
        of_mean = 1 / (_WEIGHT_PRIORS[0] ** -2 + self.timed / self.variation)
        self.doubt = float(np.sqrt(max(self._covariance[0, 0], of_mean) + _DRIFT**2))
        """The standard deviation of the log of the team's pace, which all records share."""

    @classmethod
    def learn(cls, timings: Timings, traits: Traits) -> Self:
        """A fitted model. It uses style ratios only if a Wald test shows that they matter."""
        pace = cls(timings, traits)
        style = slice(len(_WEIGHT_PRIORS), None)
        weights, covariance = pace._weights[style], pace._covariance[style, style]
        if weights @ np.linalg.solve(covariance, weights) > _STYLE_EVIDENCE:
            return pace
        return cls(timings, replace(traits, style=None))

    def seconds(self, traits: Traits) -> NDArray[np.float64]:
        """The mean time for each record, from its log by smearing (Duan, 1983)."""
        experience = np.full(len(traits.words), self._experience)
        return self._smear * np.exp(self._log_ndt(traits, experience))

    def typical(self, timings: Timings, traits: Traits) -> NDArray[np.float64]:
        """The geometric mean for each row's record, reviewer and experience."""
        logs = self._log_ndt(traits[timings.record], np.log1p(timings.earlier))
        return np.exp(logs + self._effects[timings.reviewer])

    def interval(
        self, timings: Timings, traits: Traits
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The times between which each row should fall, four times in five."""
        design = self._design(traits[timings.record], np.log1p(timings.earlier))
        unsure = ((design @ self._covariance) * design).sum(1) + self._unsure[timings.reviewer]
        typical, spread = self.typical(timings, traits), np.sqrt(self._noise + unsure)
        low, high = (typical * np.exp(reach * spread) for reach in self._reach)
        return low, high

    def _log_ndt(self, traits: Traits, experience: NDArray[np.float64]) -> NDArray[np.float64]:
        return _stated_log(traits) + self._design(traits, experience) @ self._weights

    def _columns(self, traits: Traits, experience: NDArray[np.float64]) -> NDArray[np.float64]:
        length = np.log(stated_seconds(traits.words, 0)), np.log1p(traits.words)
        style = [traits.style] if self.reads_style and traits.style is not None else []
        return np.column_stack([*length, traits.sensitivity, experience, *style])

    def _design(self, traits: Traits, experience: NDArray[np.float64]) -> NDArray[np.float64]:
        columns = self._columns(traits, experience)
        columns[:, _STYLE] = columns[:, _STYLE].clip(*self._bounds)
        return np.column_stack([np.ones(len(columns)), columns - self._centre])

    def _fit(
        self,
        timings: Timings,
        design: NDArray[np.float64],
        excess: NDArray[np.float64],
        priors: NDArray[np.float64],
    ) -> None:
        _, record, repeats = np.unique(timings.record, return_inverse=True, return_counts=True)
        sums = np.column_stack([np.bincount(record, column) for column in design.T])
        rows, gram = timings.by_reviewer(), design.T @ design
        effects = np.zeros(len(rows))
        noise, of_records, of_reviewers = _VARIANCE_PRIORS
        for _ in range(_ROUNDS):
            # Generalised least squares: sixty timings of one record are not sixty records.
            pooling = of_records / (noise + repeats * of_records)
            target = excess - effects[timings.reviewer]
            precision = (gram - (sums.T * pooling) @ sums) / noise + np.diag(priors**-2)
            covariance = np.linalg.inv(precision)
            totals = pooling * np.bincount(record, target)
            weights = covariance @ (design.T @ target - sums.T @ totals) / noise
            quirks = totals - pooling * (sums @ weights)
            left = excess - design @ weights - quirks[record]
            unsure = 1 / (rows / noise + 1 / of_reviewers)
            effects = timings.by_reviewer(left) * unsure / noise
            effects -= (rows > 0) * (rows @ effects) / max(self.timed, 1)
            errors = (left - effects[timings.reviewer]) ** 2 + unsure[timings.reviewer]
            squares = (
                errors + (noise * pooling)[record],
                quirks**2 + noise * pooling,
                (effects**2 + unsure)[rows > 0],
            )
            noise, of_records, of_reviewers = map(_blend, _VARIANCE_PRIORS, squares)
        self._weights, self._covariance = weights, covariance
        self._effects, self._unsure, self._noise = effects, unsure, noise + of_records


def _stated_log(traits: Traits) -> NDArray[np.float64]:
    """The expected log of each time at the stated rates.

    The stated rates are means, and the mean of a log is less than the log of the mean.
    """
    return np.log(stated_seconds(traits.words, traits.sensitivity)) - NOISE**2 / 2


def _reach(errors: NDArray[np.float64]) -> NDArray[np.float64]:
    """An interval's ends in standard deviations: the normal curve's, until errors show a skew."""
    normal = NormalDist().inv_cdf
    imagined = [normal((n + 0.5) / _IMAGINED_ERRORS) for n in range(_IMAGINED_ERRORS)]
    tail = (1 - LEVEL) / 2
    return np.quantile(np.append(errors, imagined), [tail, 1 - tail], method="hazen")


def _moment(ratios: NDArray[np.float64], power: int) -> float:
    return _blend(np.exp((power * NOISE) ** 2 / 2), ratios**power)


def _blend(prior: float, observed: NDArray[np.float64]) -> float:
    """The mean of what was observed, together with a few observations of the prior."""
    return float((_PRIOR_WORTH * prior + observed.sum()) / (_PRIOR_WORTH + len(observed)))
