"""The linear models that classifiers are made of."""

from dataclasses import dataclass
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from sunlit.sensitivity.validation import Flags, Margins

ScoreTable = NDArray[np.floating]


@dataclass(frozen=True, slots=True)
class LinearModel:
    """A linear score, w·x + b."""

    weights: NDArray[np.float64]
    bias: float

    def __call__(self, rows: ScoreTable | csr_array) -> Margins:
        return np.asarray(rows @ self.weights + self.bias)


@dataclass(frozen=True, slots=True)
class TermLine:
    """A linear score over TF-IDF vectors."""

    idf: NDArray[np.float64]
    line: LinearModel

    def __call__(self, counts: csr_array) -> Margins:
        return self.line(tf_idf(counts, self.idf))


@dataclass(frozen=True, slots=True)
class DenseLine:
    """A linear score over standardised columns.

    A row that lies further out than any it was trained on is first drawn in to that distance.
    Otherwise a record unlike all those judged, such as a very long one, would get a wild score.
    """

    centre: ScoreTable
    scale: ScoreTable
    reach: float
    line: LinearModel

    def __call__(self, rows: ScoreTable) -> Margins:
        standard = (rows - self.centre) / self.scale
        lengths = np.linalg.norm(standard, axis=1, keepdims=True)
        return self.line(standard * (self.reach / lengths.clip(self.reach)))

    def unbounded(self) -> LinearModel:
        weights = self.line.weights / self.scale
        return LinearModel(weights, self.line.bias - float(weights @ self.centre))


def idf_of(counts: csr_array) -> NDArray[np.float64]:
    """Inverse document frequency: ln((1 + N) / (1 + df)) + 1, or zero for a term in no record."""
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    by_frequency = np.log((1 + counts.shape[0]) / np.arange(1, counts.shape[0] + 2)) + 1
    by_frequency[0] = 0
    return np.asarray(by_frequency[frequency])


def tf_idf(counts: csr_array, idf: NDArray[np.float64]) -> csr_array:
    """tf × idf, at unit length."""
    weighted = counts.data * idf[counts.indices]
    squares = csr_array((weighted**2, counts.indices, counts.indptr), counts.shape)
    weighted /= np.repeat(np.sqrt(squares.sum(axis=1)).clip(1e-9), np.diff(counts.indptr))
    return csr_array((weighted, counts.indices, counts.indptr), counts.shape)


def term_svm(counts: csr_array, sensitive: Flags, cost: float, seed: int) -> TermLine:
    idf = idf_of(counts)
    return TermLine(idf, _svm(tf_idf(counts, idf), sensitive, cost, seed, dual=True))


def telling_term_svm(counts: csr_array, sensitive: Flags, cost: float, seed: int) -> TermLine:
    """A linear SVM that weighs each term by how far it tells the classes apart.

    With idf × √|log(p/q)|, for a term's smoothed shares p and q of the two classes' terms.

    After the naive Bayes weighting of Wang and Manning (2012).
    """
    yes, no = (
        1 + np.bincount(counts[rows].indices, minlength=counts.shape[1])
        for rows in (sensitive, ~sensitive)
    )
    idf = idf_of(counts) * np.sqrt(abs(np.log(yes / yes.sum() * no.sum() / no)))
    return TermLine(idf, _svm(tf_idf(counts, idf), sensitive, cost, seed, dual=True))


def sampled_term_svm(counts: csr_array, sensitive: Flags, cost: float, seed: int) -> TermLine:
    sample = balanced_sample(sensitive, seed)
    return term_svm(counts[sample], sensitive[sample], cost, seed)


def balanced_sample(sensitive: Flags, seed: int) -> NDArray[np.intp]:
    """The rows of the smaller class, and as many of the larger."""
    classes = [np.flatnonzero(sensitive), np.flatnonzero(~sensitive)]
    random, size = np.random.default_rng(seed), min(map(len, classes))
    return np.concatenate([random.choice(rows, size, replace=False) for rows in classes])


def dense_svm(rows: ScoreTable, sensitive: Flags, cost: float, seed: int) -> DenseLine:
    """A linear SVM on standardised columns.

    Rows are of about unit length, so that one C suits any view.
    """
    centre, spread = rows.mean(axis=0), rows.std(axis=0)
    varies = spread > 1e-4 * abs(centre)
    scale = np.where(varies, spread * np.sqrt(varies.sum()), np.inf)
    standard = (rows - centre) / scale
    # Newton's method needs no more steps for a large C, and coordinate descent does.
    line = _svm(standard, sensitive, cost, seed, dual=cost <= 1)
    return DenseLine(centre, scale, float(np.linalg.norm(standard, axis=1).max(initial=1)), line)


def _svm(
    rows: ScoreTable | csr_array, sensitive: Flags, cost: float, seed: int, *, dual: bool
) -> LinearModel:
    svm = LinearSVC(
        C=cost, dual=dual, tol=0.01 if dual else 1e-4, class_weight="balanced", random_state=seed
    )
    # Equal records with unequal labels slow the last digits, which change no ranking.
    with catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(rows, sensitive)
    return LinearModel(svm.coef_[0], float(svm.intercept_[0]))


def stacker(scores: ScoreTable, sensitive: Flags, cost: float) -> LinearModel:
    """The paper's meta-classifier: logistic regression on each member's normalised score."""
    norms = np.sqrt((scores**2).mean(axis=0)).clip(1e-9)
    # The solver stops on the gradient, which starts out tiny when C is.
    model = LogisticRegression(C=cost, class_weight="balanced", solver="newton-cholesky", tol=1e-8)
    model.fit(scores / norms, sensitive)
    return LinearModel(model.coef_[0] / norms, float(model.intercept_[0]))


def blend(
    scores: ScoreTable, sensitive: Flags, cost: float, expected: ScoreTable, floor: ScoreTable
) -> LinearModel:
    """The log-odds of being sensitive: argmin C × log loss + ½‖w − expected‖², with w ≥ floor.

    Targets are smoothed by one label each way, as in Platt (1999), so few labels never give
    certainty. The floor keeps chance in a small sample from turning the order upside down.
    """
    yes, no = sensitive.sum(), (~sensitive).sum()
    targets = np.where(sensitive, (yes + 1) / (yes + 2), 1 / (no + 2))

    def loss(line: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, drift = scores @ line[1:] + line[0], line[1:] - expected
        errors = cost * (expit(odds) - targets)
        fit = targets @ log_expit(odds) + (1 - targets) @ log_expit(-odds)
        return drift @ drift / 2 - cost * fit, np.append(errors.sum(), errors @ scores + drift)

    bounds = [(None, None), *((least, None) for least in floor)]
    bias, *found = minimize(loss, [0, *expected], jac=True, bounds=bounds).x
    return LinearModel(np.array(found), float(bias))
