"""Training a classifier: each member on its own view, then a line over their held-out scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sunlit.sensitivity import linear
from sunlit.sensitivity.classifiers import Classifier, Learner, Member
from sunlit.sensitivity.explainer import Explainer, TripleScorer
from sunlit.sensitivity.linear import DenseLine, LinearModel, ScoreTable, TermLine
from sunlit.sensitivity.ngrams import hashes, look_up
from sunlit.sensitivity.relations import RelationSpace
from sunlit.sensitivity.validation import (
    COSTS,
    Flags,
    Margins,
    Validated,
    stratified_folds,
    validate,
)
from sunlit.sensitivity.views import Features

_SVMS: dict[Learner, Callable[..., LinearModel | TermLine | DenseLine]] = {
    Learner.TERMS: linear.term_svm,
    Learner.SAMPLED_TERMS: linear.sampled_term_svm,
    Learner.TELLING_TERMS: linear.telling_term_svm,
    Learner.DENSE: linear.dense_svm,
}
_BLOCK = 5000


@dataclass(frozen=True, slots=True)
class Trained:
    member: Member
    columns: NDArray[np.int32] | None
    """The hashed terms of the training records, in order; None for a dense view."""
    model: Validated[LinearModel | TermLine | DenseLine]

    def margins(self, features: Features) -> Margins:
        return scored_in_blocks(self.model.scorer, features[self.member.view], self.columns)


@dataclass(frozen=True, slots=True)
class Stack:
    classifier: Classifier
    members: tuple[Trained, ...]
    top: Validated[LinearModel]
    calibration: LinearModel
    """From the top line's margin to log-odds."""
    threshold: float
    """The probability above which a record is flagged."""

    def scores(self, features: Features) -> ScoreTable:
        """A column for each member."""
        return np.column_stack([member.margins(features) for member in self.members])

    def log_odds(self, features: Features) -> Margins:
        return self.calibration(self.top.scorer(self.scores(features))[:, None])

    def probabilities(self, features: Features) -> Margins:
        return np.asarray(expit(self.log_odds(features)))

    @property
    def held_out(self) -> Margins:
        """The probability of each training record, from models that did not see its fold."""
        return np.asarray(expit(self.calibration(self.top.held_out[:, None])))

    def explainer(self, space: RelationSpace | None) -> Explainer:
        """The stack's explainer, from the members that count in favour.

        `space` made the relation view.
        """
        shares = zip(self.members, self.top.scorer.weights, strict=True)
        heeded = {each.member.view: each.model.scorer for each, share in shares if share > 0}
        triples = None
        if space and isinstance(dense := heeded.get(self.classifier.relation_view), DenseLine):
            line = dense.unbounded()
            terms = np.append(line.weights, line.bias)
            triples = TripleScorer(space, self.classifier.composition, terms)
        columns, text = self.members[0].columns, self.members[0].model.scorer
        assert columns is not None
        assert isinstance(text, TermLine)
        weights = (text.idf * text.line.weights)[:-1].astype(np.float32)
        # Little words do sway a score, but tell a reviewer nothing.
        telling = (weights != 0) & ~np.isin(columns, hashes(list(ENGLISH_STOP_WORDS)))
        return Explainer(columns[telling], weights[telling], "cues" in heeded, triples)


class Trainer:
    """Trains classifiers on some judged records, of both kinds. They share the members they can."""

    def __init__(self, features: Features, sensitive: Flags, seed: int) -> None:
        self._features, self._sensitive, self._seed = features, sensitive, seed
        self._folds = stratified_folds(sensitive, features["gist"].indices, seed)
        self._trained: dict[Member, Trained] = {}

    def train(self, classifier: Classifier) -> Stack:
        members = tuple(map(self._member, classifier.members))
        scores = held_out_scores(members)
        if classifier.blended:
            expected = np.array([member.expected for member in classifier.members])
            blend = partial(linear.blend, expected=expected, floor=expected / 4)
            top = validate(blend, scores, self._sensitive, self._folds, [1])
        elif len(members) > 1:
            top = validate(linear.stacker, scores, self._sensitive, self._folds, COSTS)
        else:
            top = Validated(
                LinearModel(np.ones(1), 0), members[0].model.held_out, members[0].model.cost
            )
        margins, one = top.held_out[:, None], np.ones(1)
        # A margin's scale means nothing until it is blended, and the paper's may be minute.
        unit = 1 if classifier.blended else max(margins.std(), 1e-12)
        fitted = linear.blend(margins / unit, self._sensitive, 1, expected=one, floor=one / 2)
        calibration = LinearModel(fitted.weights / unit, fitted.bias)
        if classifier.blended:
            threshold = best_threshold(expit(calibration(margins)))
        else:
            threshold = float(expit(calibration.bias))
        return Stack(classifier, members, top, calibration, threshold)

    def _member(self, member: Member) -> Trained:
        if member not in self._trained:
            matrix = self._features[member.view]
            columns = None if member.learner.dense else np.unique(matrix.indices)
            rows = narrowed(matrix, columns)
            model: Validated[LinearModel | TermLine | DenseLine]
            if member.learner is Learner.NONE:
                model = Validated(LinearModel(np.ones(1), 0), rows[:, 0], 0)
            else:
                fit = partial(_SVMS[member.learner], seed=self._seed)
                model = validate(fit, rows, self._sensitive, self._folds, member.costs)
            self._trained[member] = Trained(member, columns, model)
        return self._trained[member]


def held_out_scores(members: Sequence[Trained]) -> ScoreTable:
    return np.column_stack([member.model.held_out for member in members])


def scored_in_blocks(
    scorer: Callable[[Any], NDArray[Any]], matrix: csr_array, columns: NDArray[np.int32] | None
) -> NDArray[Any]:
    """Score the narrowed matrix, a few thousand rows at a time to bound the memory."""
    blocks = (matrix[start : start + _BLOCK] for start in range(0, matrix.shape[0], _BLOCK))
    return np.concatenate([scorer(narrowed(block, columns)) for block in blocks])


def narrowed(matrix: csr_array, columns: NDArray[np.int32] | None) -> csr_array:
    """The matrix with only those columns and a last one for all the others; or else made dense."""
    if columns is None:
        return matrix.toarray()
    layout = matrix.data, look_up(columns, matrix.indices), matrix.indptr.astype(np.int32)
    return csr_array(layout, shape=(matrix.shape[0], len(columns) + 1))


def best_threshold(probabilities: Margins) -> float:
    """The cut that gives the most F1 plus Youden's J (2 × balanced accuracy − 1), in expectation.

    Expected counts vary smoothly with the cut, where a few real labels would make it jump about.
    """
    ordered = np.sort(probabilities)[::-1]
    flagged, caught = np.arange(1, len(ordered) + 1), ordered.cumsum()
    sensitive = caught[-1]
    f1 = 2 * caught / (flagged + sensitive)
    youden = caught / sensitive - (flagged - caught) / (len(ordered) - sensitive)
    last = int(np.argmax(f1 + youden))
    return float(ordered[last : last + 2].mean())
