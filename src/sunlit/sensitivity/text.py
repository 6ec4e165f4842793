"""The text classifier `tc`."""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from sunlit.sensitivity.ngrams import TfIdf


class TextClassifier:
    """A linear SVM (C = 10) on TF-IDF 1- to 4-grams, with the larger class down-sampled.

    The baseline of Narvala, McDonald and Ounis, "RelDiff" (2021).
    """

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed

    def fit(self, counts: csr_array, sensitive: NDArray[np.bool_]) -> Self:
        classes = [np.flatnonzero(sensitive), np.flatnonzero(~sensitive)]
        random, size = np.random.default_rng(self._seed), min(map(len, classes))
        sample = np.concatenate([random.choice(rows, size, replace=False) for rows in classes])
        self._weigh = TfIdf(counts[sample])
        self._svm = LinearSVC(C=10, random_state=self._seed, max_iter=10_000)
        self._svm.fit(self._weigh(counts[sample]), sensitive[sample])
        return self

    def margins(self, counts: csr_array) -> NDArray[np.float64]:
        """Above zero means sensitive."""
        return np.asarray(self._svm.decision_function(self._weigh(counts)))
