"""Learning which whole paragraphs a team withholds, such as advice to ministers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from sunlit.language.vectors import embed, piece_counts
from sunlit.records import Record, Suggestion
from sunlit.sensitivity.suggestions.lessons import Lesson

WHOLE = 0.6
"""A paragraph of which this much is redacted counts as withheld whole."""

_FEWEST = 2
_MOST = 2000


class ParagraphModel(NamedTuple):
    """A logistic regression on TF-IDF word pieces and on their mean vector."""

    idf: NDArray[np.float32]
    weights: NDArray[np.float32]
    cut: NDArray[np.float32]
    """The score above which a paragraph is suggested."""
    examples: NDArray[np.intp]

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], seed: int) -> Self | None:
        """A fitted model; None without two paragraphs that were withheld and two that were not."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import StratifiedKFold, cross_val_predict

        seen: dict[str, bool] = {}
        for lesson in lessons:
            for _, text, redacted in lesson.paragraphs():
                if redacted >= WHOLE or lesson.read:
                    seen[text] = seen.get(text, False) or redacted >= WHOLE
        yes, no = ([t for t in seen if seen[t] == kind][:_MOST] for kind in (True, False))
        if (fewest := min(len(yes), len(no))) < _FEWEST:
            return None
        texts, withheld = yes + no, np.arange(len(yes) + len(no)) < len(yes)
        frequency = (_counts(texts) > 0).sum(axis=0)
        idf = (np.log((1 + len(texts)) / (1 + frequency)) + 1).astype(np.float32)
        features = _features(texts, idf)
        model = LogisticRegression(
            C=3, class_weight="balanced", solver="liblinear", dual=True, random_state=seed
        )
        folds = StratifiedKFold(min(5, fewest), shuffle=True, random_state=seed)
        unseen = cross_val_predict(model, features, withheld, cv=folds, method="decision_function")
        model.fit(features, withheld)
        cut = _best_cut(unseen, withheld) - model.intercept_[0]
        return cls(idf, model.coef_[0].astype(np.float32), np.array(cut), np.array(len(yes)))

    def find(self, record: Record) -> Iterator[Suggestion]:
        if paragraphs := Lesson(record).paragraphs():
            scores = _features([each.text for each in paragraphs], self.idf) @ self.weights
            for position in np.flatnonzero(scores > self.cut):
                start, text = paragraphs[position].span.start, paragraphs[position].text
                yield Suggestion(start, start + len(text.rstrip()), "passage")


def _counts(texts: Sequence[str]) -> csr_array:
    return piece_counts(text.lower() for text in texts)


def _features(texts: Sequence[str], idf: NDArray[np.float32]) -> csr_array:
    weighted = _counts(texts).log1p().multiply(idf).tocsr()
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    joined = hstack(
        [weighted / lengths[:, None], csr_array(embed(t.lower() for t in texts))], "csr"
    )
    joined.indices, joined.indptr = joined.indices.astype(np.int32), joined.indptr.astype(np.int32)
    return joined


def _best_cut(scores: NDArray[np.float64], withheld: NDArray[np.bool_]) -> float:
    """Midway between the two scores at which F1 is highest."""
    order = np.argsort(-scores, kind="stable")
    f1 = withheld[order].cumsum() / (np.arange(1, len(order) + 1) + withheld.sum())
    best = int(f1[:-1].argmax())
    return float(scores[order[best : best + 2]].mean())
