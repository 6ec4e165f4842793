"""Scoring a collection from whatever judgements there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import choose
from sunlit.records import Record
from sunlit.sensitivity.calibration import Platt
from sunlit.sensitivity.cues import guess
from sunlit.sensitivity.ngrams import count_ngrams
from sunlit.sensitivity.text import TextClassifier

CLASSIFIERS = {"default": TextClassifier, "tc": TextClassifier}

_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Scores:
    sensitivity: NDArray[np.float64]
    """Out of fold for the records that were judged."""
    flagged: NDArray[np.bool_]
    basis: str
    """What the scores rest on, as a sentence for the reviewer."""


def score(
    records: Sequence[Record], judged: Mapping[int, bool], classifier: str, seed: int
) -> Scores:
    """`judged` says, by position, which of the records are known to be sensitive or not."""
    make = choose(CLASSIFIERS, classifier, "classifier")
    known, sensitive = np.array(list(judged), int), np.array(list(judged.values()), bool)
    tally = f"{sensitive.sum():,} sensitive and {(~sensitive).sum():,} other judged records"
    if min(sensitive.sum(), (~sensitive).sum()) < 2:
        guesses = np.array([guess(record.content) for record in records])
        basis = (
            f"Markings and cue words alone: learning needs two of each kind, and there are {tally}."
        )
        return Scores(guesses, guesses >= 0.5, basis)
    counts = count_ngrams([record.content for record in records])
    margins = make(seed).fit(counts[known], sensitive).margins(counts)
    folds = _stratified_folds(sensitive, seed)
    for fold in np.unique(folds):
        held = folds == fold
        model = make(seed).fit(counts[known[~held]], sensitive[~held])
        margins[known[held]] = model.margins(counts[known[held]])
    probabilities = Platt(margins[known], sensitive)(margins)
    return Scores(probabilities, margins > 0, f"The text classifier, trained on {tally}.")


def _stratified_folds(sensitive: NDArray[np.bool_], seed: int) -> NDArray[np.int64]:
    order = np.lexsort((np.random.default_rng(seed).random(len(sensitive)), sensitive))
    return np.argsort(order) % _FOLDS
