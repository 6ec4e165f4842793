"""Scoring a collection from whatever judgements there are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from sunlit.sensitivity.classifiers import Classifier
from sunlit.sensitivity.cues import BASE_ODDS
from sunlit.sensitivity.explainer import Explainer
from sunlit.sensitivity.store import FeatureStore
from sunlit.sensitivity.validation import Flags, Margins, learnable
from sunlit.sensitivity.views import joined

MOST_JUDGED = 5000
"""Of each kind. More would add little but time and memory."""


@dataclass(frozen=True, slots=True)
class Assessment:
    sensitivity: Margins
    """A probability, which is out of fold for the records that were judged."""
    flagged: Flags
    codes: list[str | None]
    basis: str
    """What the scores rest on, as a sentence for the reviewer."""
    explainer: Explainer


def score(
    store: FeatureStore,
    judged: Mapping[int, bool],
    coded: Mapping[int, tuple[str, ...]],
    classifier: Classifier,
    seed: int,
) -> Assessment:
    """Train on what is judged, and score every record in the store.

    By position in the store, `judged` says which records are sensitive and `coded` says why.
    """
    known = np.array(sorted(judged), int)
    sensitive = np.array([judged[row] for row in known], bool)
    tally = f"{sensitive.sum():,} sensitive and {(~sensitive).sum():,} other judged records"
    if not learnable(sensitive):
        return _guess(store, known, sensitive, coded, tally)
    # Imported here, since scikit-learn takes longer to load than a guess takes to make.
    from sunlit.sensitivity.codes import code_guesser
    from sunlit.sensitivity.stack import Trainer

    sample, bias = _sampled(sensitive, seed)
    known, sensitive = known[sample], sensitive[sample]
    relations, words = store.relations(classifier, seed), classifier.members[0].view
    training = store.rows(known, classifier.text_views, relations)
    store.progress("Training", 0, None)
    stack = Trainer(training, sensitive, seed).train(classifier)
    guess = code_guesser(training[words], [coded.get(row, ()) for row in known], seed)
    chances, codes = [], []
    for block in store.blocks(classifier.text_views, relations):
        chances.append(stack.probabilities(block))
        codes += guess(block[words])
    probabilities = np.concatenate(chances)
    probabilities[known] = stack.held_out
    return Assessment(
        expit(logit(probabilities) - bias),
        probabilities > stack.threshold,
        codes,
        f"{classifier.title}, trained on {'a sample of ' * (not sample.all())}{tally}.",
        stack.explainer(relations.space if relations else None),
    )


def _sampled(sensitive: Flags, seed: int) -> tuple[Flags, float]:
    """Which judged records to train on, and what leaving out the others adds to the log-odds."""
    sample, random = np.ones_like(sensitive), np.random.default_rng(seed)
    for kind in (sensitive, ~sensitive):
        sample[random.permutation(np.flatnonzero(kind))[MOST_JUDGED:]] = False
    return sample, float(logit(sensitive[sample].mean()) - logit(sensitive.mean()))


def _guess(
    store: FeatureStore,
    known: NDArray[np.int64],
    sensitive: Flags,
    coded: Mapping[int, tuple[str, ...]],
    tally: str,
) -> Assessment:
    """Scores for a collection with too few judgements to train on.

    Cues flag records and order them. Likeness to any sensitive record only orders them.
    """
    features = joined(
        list(store.blocks(["cues", "meaning"] if sensitive.any() else ["cues"], None))
    )
    odds = BASE_ODDS + features["cues"].toarray()[:, 0].astype(float)
    flagged, grounds = odds > 0, "Markings, identifiers and cue words alone"
    if sensitive.any():
        meaning = features["meaning"]
        likeness = meaning @ (meaning[known[sensitive]].mean(axis=0) - meaning.mean(axis=0))
        nudges = np.tanh((likeness - likeness.mean()) / max(2 * likeness.std(), 1e-6))
        # A judged record's score must owe nothing to its own label.
        nudges[known] = 0
        odds, grounds = odds + nudges, "Cues and likeness to what is sensitive"
    uses = Counter(chain(*coded.values()))
    return Assessment(
        expit(odds),
        flagged,
        [max(uses, key=uses.__getitem__, default=None)] * len(odds),
        f"{grounds}: learning needs two of each kind, and there are {tally}.",
        Explainer(),
    )
