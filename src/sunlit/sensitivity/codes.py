"""Which exemption a sensitive record would most likely fall under."""

from collections.abc import Callable, Sequence
from warnings import catch_warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from sunlit.sensitivity.linear import idf_of, tf_idf
from sunlit.sensitivity.stack import narrowed


def code_guesser(
    terms: csr_array, coded: Sequence[Sequence[str]], seed: int
) -> Callable[[csr_array], list[str | None]]:
    """A linear SVM from term counts to a code, trained on those rows that have any."""
    rows = [row for row, codes in enumerate(coded) for _ in codes]
    codes = [code for codes in coded for code in codes]
    if len(set(codes)) < 2:
        return lambda counts: [codes[0] if codes else None] * counts.shape[0]
    columns = np.unique(terms[rows].indices)
    training = narrowed(terms[rows], columns)
    idf = idf_of(training)
    svm = LinearSVC(dual=True, random_state=seed)
    # scikit-learn suspects a regression when most codes have one record each.
    with catch_warnings(action="ignore", category=UserWarning):
        svm.fit(tf_idf(training, idf), codes)
    return lambda counts: list(svm.predict(tf_idf(narrowed(counts, columns), idf)).tolist())
