"""Cross-validation, in which nothing is learned from the records that are scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sunlit.records import Record, Triple
from sunlit.sensitivity.classifiers import Classifier, classifier_named
from sunlit.sensitivity.cues import BASE_ODDS
from sunlit.sensitivity.relations import Pretrained, RelationSpace, graph_of
from sunlit.sensitivity.stack import Stack, Trainer
from sunlit.sensitivity.validation import Flags, Margins, learnable, stratified_folds
from sunlit.sensitivity.views import Features, describe, documents_of, rows_of


@dataclass(frozen=True, slots=True)
class Fold:
    held: Flags
    """Which of the collection's records are scored in this fold."""
    features: Features
    """Theirs."""
    stacks: list[Stack]
    """Each classifier, trained on the other records."""
    spaces: dict[str, RelationSpace]
    """By the name of each embedding."""


class Crossing:
    """Some labelled records, split into folds and described for some classifiers."""

    def __init__(
        self,
        records: Iterable[Record],
        sensitive: Flags,
        classifiers: Sequence[Classifier],
        *,
        folds: NDArray[np.int64] | None = None,
        background: Sequence[Triple] = (),
        seed: int = 0,
    ) -> None:
        """Split and describe the records. Embeddings are pretrained on any `background` graph."""
        self.sensitive, self._classifiers, self._seed = sensitive, classifiers, seed
        self.documents = list(
            documents_of(records, analysed=any(c.needs_analysis for c in classifiers))
        )
        self.stated = [document.triples for document in self.documents]
        views = {"cues", *(view for each in classifiers for view in each.text_views)}
        self.features = describe(self.documents, views)
        gists = self.features["gist"].indices
        self.folds = stratified_folds(sensitive, gists, seed) if folds is None else folds
        self.embeddings = list(dict.fromkeys(c.embedding for c in classifiers if c.embedding))
        self.pretrained = {
            method: Pretrained.on(background, graph_of(self.stated), method, seed)
            for method in self.embeddings
            if background
        }

    def held(self) -> list[Flags]:
        return [self.folds == fold for fold in np.unique(self.folds)]

    def described(self, held: Flags) -> tuple[Features, dict[str, RelationSpace]]:
        """Every record's views, by embeddings that never saw the triples of the held records."""
        training = [triples for triples, out in zip(self.stated, held, strict=True) if not out]
        spaces = {
            method: RelationSpace.learn(training, method, self._seed, self.pretrained.get(method))
            for method in self.embeddings
        }
        features = self.features | {
            each.relation_view: spaces[each.embedding].describe(self.stated, each.composition)
            for each in self._classifiers
            if each.embedding
        }
        return features, spaces

    def train(self, held: Flags) -> Fold:
        features, spaces = self.described(held)
        trainer = Trainer(rows_of(features, ~held), self.sensitive[~held], self._seed)
        stacks = list(map(trainer.train, self._classifiers))
        return Fold(held, rows_of(features, held), stacks, spaces)


def out_of_fold(
    records: Sequence[Record],
    sensitive: Sequence[bool] | Flags,
    classifier: str = "default",
    seed: int = 0,
    folds: NDArray[np.int64] | None = None,
) -> Margins:
    """The probability that each record is sensitive, from a model of the other folds.

    Where those have too few of either kind, it is the guess that cue words make.
    """
    labels = np.asarray(sensitive, bool)
    crossing = Crossing(records, labels, [classifier_named(classifier)], folds=folds, seed=seed)
    probabilities: Margins = expit(
        BASE_ODDS + crossing.features["cues"].toarray()[:, 0], dtype=float
    )
    for held in crossing.held():
        if learnable(labels[~held]):
            fold = crossing.train(held)
            probabilities[held] = fold.stacks[0].probabilities(fold.features)
    return probabilities
