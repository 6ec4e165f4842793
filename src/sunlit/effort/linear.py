"""The time model of McDonald, Macdonald and Ounis, "Towards Maximising Openness" (2018)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.readability import Readability

GROUPS = ("decision", "surface", "complexity")


def features(
    texts: Readability,
    records: NDArray[np.int64],
    earlier: NDArray[np.int64],
    sensitive: NDArray[np.float64] | NDArray[np.bool_],
    groups: Sequence[str] = GROUPS,
) -> NDArray[np.float64]:
    """The paper's ten features, or some groups of them, with a row for each of `records`."""
    columns = {
        "decision": np.column_stack([earlier, sensitive]),
        "surface": texts.surface()[records],
        "complexity": texts.complexity()[records],
    }
    return np.hstack([columns[group] for group in groups], dtype=float)


class LinearTime:
    """The paper's linear model of dwell time: NDT = b + w·x, by least squares.

    A line can fall below zero, so predictions stop at the shortest time seen in training.
    """

    def __init__(self, rows: NDArray[np.float64], ndt: NDArray[np.float64]) -> None:
        self._centre, self._mean, self._shortest = rows.mean(0), ndt.mean(), ndt.min()
        self._weights = np.linalg.lstsq(rows - self._centre, ndt - self._mean)[0]

    def __call__(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        line = self._mean + (rows - self._centre) @ self._weights
        return np.asarray(np.maximum(line, self._shortest))
