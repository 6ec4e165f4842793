"""Ranks, with ties shared."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def rank(truth: ArrayLike, rivals: NDArray[Any]) -> NDArray[np.float64]:
    """A score's rank among others.

    1 + better + ties / 2, along the last axis, so that a constant scorer ranks in the middle.

    A rival that is NaN does not count.
    """
    score = np.asarray(truth)[..., None]
    return np.asarray(1 + (rivals > score).sum(-1) + (rivals == score).sum(-1) / 2)
