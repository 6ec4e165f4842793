"""The classifiers, for use with scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from sunlit.errors import BadInput
from sunlit.records import Record
from sunlit.sensitivity.classifiers import Classifier, classifier_named
from sunlit.sensitivity.reasons import Reasons
from sunlit.sensitivity.relations import RelationSpace
from sunlit.sensitivity.stack import Trainer
from sunlit.sensitivity.validation import Margins, learnable
from sunlit.sensitivity.views import Document, Features, describe, documents_of

Texts = Iterable[str | Record]


class SensitivityClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any classifier that `sunlit assess` can use, as an estimator over texts or `Record`s.

    Of the two labels, the one that sorts last (`True`, `1`) is taken to mean sensitive.

    >>> model = SensitivityClassifier("reldiff-rotate").fit(texts, sensitive)
    >>> model.predict_proba(["Her sick leave ends in May."])[:, 1]
    """

    def __init__(self, classifier: str = "default", *, seed: int = 0) -> None:
        self.classifier = classifier
        self.seed = seed

    def fit(self, X: Texts, y: ArrayLike) -> Self:
        classifier, labels = classifier_named(self.classifier), np.asarray(y)
        documents, classes = _documents(X, classifier), np.unique(labels)
        if labels.shape != (len(documents),):
            raise BadInput(f"There are {len(documents):,} texts, so give as many labels, in a row.")
        if len(classes) != 2 or not learnable(labels == classes[1]):
            raise BadInput("Learning needs exactly two kinds of label, and two texts of each.")
        self.classes_, self.space_ = classes, None
        if classifier.embedding:
            stated = (document.triples for document in documents)
            self.space_ = RelationSpace.learn(stated, classifier.embedding, self.seed)
        features = self._features(documents, classifier)
        self.stack_ = Trainer(features, labels == classes[1], self.seed).train(classifier)
        self.threshold_ = self.stack_.threshold
        return self

    def decision_function(self, X: Texts) -> Margins:
        """Log-odds of being sensitive, less those of `threshold_`."""
        features = self._read(X)
        return np.asarray(self.stack_.log_odds(features) - logit(self.threshold_))

    def predict_proba(self, X: Texts) -> NDArray[np.float64]:
        features = self._read(X)
        sensitive = self.stack_.probabilities(features)
        return np.column_stack([1 - sensitive, sensitive])

    def predict(self, X: Texts) -> NDArray[Any]:
        """Sensitive above `threshold_`, which is chosen in training and is seldom a half."""
        flagged = self.decision_function(X) > 0
        return np.asarray(self.classes_[flagged.astype(int)])

    def explain(self, X: Texts) -> list[Reasons]:
        """The terms, passages and triples that raise each text's score."""
        check_is_fitted(self)
        explainer = self.stack_.explainer(self.space_)
        return list(map(explainer.explain, _documents(X, self.stack_.classifier)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_class = False
        return tags

    def _read(self, X: Texts) -> Features:
        check_is_fitted(self)
        return self._features(_documents(X, self.stack_.classifier), self.stack_.classifier)

    def _features(self, documents: list[Document], classifier: Classifier) -> Features:
        features = describe(documents, classifier.text_views)
        if self.space_:
            stated = (document.triples for document in documents)
            features[classifier.relation_view] = self.space_.describe(
                stated, classifier.composition
            )
        return features


def _documents(texts: Texts, classifier: Classifier) -> list[Document]:
    given = [] if isinstance(texts, str) else list(texts)
    if not given or not all(isinstance(each, str | Record) for each in given):
        raise BadInput("Give a list of one or more texts, each a string or a Record.")
    records = [Record.of(str(each)) if isinstance(each, str) else each for each in given]
    return list(documents_of(records, analysed=classifier.needs_analysis))
