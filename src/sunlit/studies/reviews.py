"""What the two studies of the openness paper share: timed reviews, and models fitted by fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.linear import GROUPS, LinearTime, features
from sunlit.effort.pace import Traits
from sunlit.effort.readability import Readability, counts
from sunlit.effort.timings import Timings, View
from sunlit.sensitivity.cross_validation import out_of_fold
from sunlit.studies.collection import Collection

FOLDS = 5


def logged(collection: Collection) -> Timings:
    """The times in the labels, by position in the collection."""
    position = {ref: n for n, ref in enumerate(collection.refs)}
    return Timings.of(
        View(position[label.ref], label.reviewer, label.seconds, label.at, label.sensitive)
        for label in collection.labels
    )


@dataclass(frozen=True, slots=True)
class Foresight:
    """All that is known of a collection's records before they are reviewed."""

    texts: Readability
    traits: Traits
    """With out-of-fold sensitivities from the product's classifier."""

    @classmethod
    def of(cls, collection: Collection, classifier: str, seed: int) -> Self:
        bodies = [record.body for record in collection.records]
        texts = Readability(map(counts, bodies))
        words = np.array([len(body.split()) for body in bodies], float)
        sensitivity = out_of_fold(
            collection.records, collection.sensitive, classifier, seed, collection.folds
        )
        return cls(texts, Traits(words, sensitivity, texts.style()))

    def linear(
        self,
        train: Timings,
        test: Timings,
        *,
        oracle: bool,
        groups: tuple[str, ...] = GROUPS,
        in_logs: bool = False,
    ) -> NDArray[np.float64]:
        """The paper's predictions of NDT, given the true label or else the classifier's.

        With `in_logs`, the line is fitted to log NDT, which the paper does not do.
        """

        def rows(timings: Timings) -> NDArray[np.float64]:
            label = timings.sensitive if oracle else self.traits.sensitivity[timings.record]
            return features(self.texts, timings.record, timings.earlier, label, groups)

        if in_logs:
            return np.exp(LinearTime(rows(train), np.log(train.ndt()))(rows(test)))
        return LinearTime(rows(train), train.ndt())(rows(test))


def held_out(collection: Collection, timings: Timings, seed: int) -> Iterator[NDArray[np.bool_]]:
    """The rows of each fold in turn. All reviews of a record are in the same one."""
    if collection.folds is not None and len(np.unique(collection.folds[timings.record])) > 1:
        folds = collection.folds[timings.record]
    else:
        records, record = np.unique(timings.record, return_inverse=True)
        folds = np.random.default_rng(seed).permutation(len(records))[record] % FOLDS
    return (folds == fold for fold in np.unique(folds))
