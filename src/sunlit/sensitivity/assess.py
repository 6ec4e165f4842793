"""Scoring a collection from whatever judgements there are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sunlit.records import Record
from sunlit.sensitivity.classifiers import Classifier, classifier_named
from sunlit.sensitivity.cues import BASE_ODDS
from sunlit.sensitivity.explaining import Explainer
from sunlit.sensitivity.store import FeatureStore
from sunlit.sensitivity.validation import Flags, Margins, learnable
from sunlit.sensitivity.views import Document, joined


@dataclass(frozen=True, slots=True)
class Scores:
    sensitivity: Margins
    """A probability, which is out of fold for the records that were judged."""
    flagged: Flags
    codes: list[str | None]
    basis: str
    """What the scores rest on, as a sentence for the reviewer."""
    explainer: Explainer


def score(
    records: Sequence[Record], judged: Mapping[int, bool], classifier: str, seed: int
) -> Scores:
    """The same for records that are in no store."""

    def read(keys: Sequence[str], analysed: bool) -> list[Document]:
        return [analyse(int(key)) if analysed else Document(records[int(key)]) for key in keys]

    analyse = cache(lambda position: Document.analysed(records[position]))
    with TemporaryDirectory() as folder:
        store = FeatureStore(Path(folder), list(map(str, range(len(records)))), read)
        return score_stored(store, judged, {}, classifier_named(classifier), seed)


def score_stored(
    store: FeatureStore,
    judged: Mapping[int, bool],
    coded: Mapping[int, tuple[str, ...]],
    classifier: Classifier,
    seed: int,
) -> Scores:
    """By position in the store, `judged` says which records are sensitive and `coded` says why."""
    known = np.array(sorted(judged), int)
    sensitive = np.array([judged[row] for row in known], bool)
    tally = f"{sensitive.sum():,} sensitive and {(~sensitive).sum():,} other judged records"
    if not learnable(sensitive):
        return _guess(store, known, sensitive, coded, tally)
    # Imported here, since scikit-learn takes longer to load than a guess takes to make.
    from sunlit.sensitivity.codes import code_guesser
    from sunlit.sensitivity.stack import Trainer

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
    return Scores(
        probabilities,
        probabilities > stack.threshold,
        codes,
        f"{classifier.title}, trained on {tally}.",
        stack.explainer(relations.space if relations else None),
    )


def _guess(
    store: FeatureStore,
    known: NDArray[np.int64],
    sensitive: Flags,
    coded: Mapping[int, tuple[str, ...]],
    tally: str,
) -> Scores:
    """Cues flag records and order them. Likeness to any sensitive record only orders them."""
    features = joined(
        list(store.blocks(["cues", "meaning"] if sensitive.any() else ["cues"], None))
    )
    odds = BASE_ODDS + features["cues"].toarray()[:, 0].astype(float)
    flagged, grounds = odds > 0, "Markings and cue words alone"
    if sensitive.any():
        meaning = features["meaning"]
        likeness = meaning @ (meaning[known[sensitive]].mean(axis=0) - meaning.mean(axis=0))
        nudges = np.tanh((likeness - likeness.mean()) / max(2 * likeness.std(), 1e-6))
        # A judged record's score must owe nothing to its own label.
        nudges[known] = 0
        odds, grounds = odds + nudges, "Markings, cue words and likeness to what is sensitive"
    uses = Counter(chain(*coded.values()))
    return Scores(
        expit(odds),
        flagged,
        [max(uses, key=uses.__getitem__, default=None)] * len(odds),
        f"{grounds}: learning needs two of each kind, and there are {tally}.",
        Explainer(),
    )
