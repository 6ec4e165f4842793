"""From a classifier's margins to probabilities."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit


class Platt:
    """P(sensitive) = σ(a·margin + b), fitted to out-of-fold margins (Platt, 1999).

    Targets are smoothed by one label each way, so few labels never give certainty, and a stays
    positive, so chance in a small sample never turns the order upside down.
    """

    def __init__(self, margins: NDArray[np.float64], sensitive: NDArray[np.bool_]) -> None:
        yes, no = sensitive.sum(), (~sensitive).sum()
        targets = np.where(sensitive, (yes + 1) / (yes + 2), 1 / (no + 2))

        def loss(line: NDArray[np.float64]) -> float:
            odds = line[0] * margins + line[1]
            return -float(targets @ log_expit(odds) + (1 - targets) @ log_expit(-odds))

        self._slope, self._offset = minimize(loss, [1, 0], bounds=[(0.5, 50), (None, None)]).x

    def __call__(self, margins: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(expit(self._slope * margins + self._offset))
