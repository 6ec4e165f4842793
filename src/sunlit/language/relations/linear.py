"""The extractor `default`: a logistic regression for each relation, in each direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from sunlit.errors import BadInput
from sunlit.language.names.taggers import tag
from sunlit.language.names.tagging import Tagged
from sunlit.language.relations.mentions import LabelledPassage, RelationMention, relations_in
from sunlit.language.relations.pairs import BITS, ROLES, Pairs
from sunlit.progress import Progress
from sunlit.records import Span
from sunlit.weights import Arrays

# The log-odds from which a fact is stated. On a fold held out of training, -1 has a slightly
# better F1, but a false triple costs a reviewer more than a missing one.
_THRESHOLD = -0.5
_NEGLIGIBLE = 0.02
# A pair of roles that has less of a relation's examples than this is the tagger's mistake.
_RAREST = 0.01
_PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True, slots=True)
class LinearExtractor:
    """A logistic regression for each relation and direction.

    Output 2r is relation r from a pair's earlier end to its later; 2r + 1 runs the other way.
    """

    relations: tuple[str, ...]
    weights: NDArray[np.float32]
    """Features × outputs."""
    biases: NDArray[np.float32]
    """Signatures × outputs. Minus infinity where those roles never had that relation."""

    def extract(self, tagged: Tagged, sentences: Sequence[Span]) -> list[RelationMention]:
        pairs = Pairs(tagged, sentences)
        signatures = pairs.signatures
        possible = np.flatnonzero(np.isfinite(self.biases.max(axis=1)[signatures]))
        found = []
        for first in range(0, len(possible), _PAIRS_AT_ONCE):
            chosen = possible[first : first + _PAIRS_AT_ONCE]
            odds = pairs.features(chosen) @ self.weights + self.biases[signatures[chosen]]
            for row, output in np.argwhere(odds > _THRESHOLD).tolist():
                relation, backwards = divmod(output, 2)
                ends = [pairs.span(side[chosen[row]]) for side in (pairs.left, pairs.right)]
                found.append(
                    RelationMention(ends[backwards], self.relations[relation], ends[1 - backwards])
                )
        return found

    @classmethod
    def train(cls, passages: Sequence[LabelledPassage], seed: int, progress: Progress) -> Self:
        """Train each relation on the passages in which it was looked for."""
        relations = relations_in(passages)
        described = []
        for done, passage in enumerate(passages):
            progress("Reading passages", done, len(passages))
            pairs = Pairs(tag(passage.text), [Span(0, len(passage.text))])
            features = pairs.features(np.arange(len(pairs))).tocsr()
            trust = np.full(len(pairs), passage.weight)
            described.append(
                (features, _labels(pairs, passage, relations), pairs.signatures, trust)
            )
        matrices, *others = zip(*described, strict=True)
        features = vstack(matrices, format="csr")
        labels, signatures, trust = map(np.concatenate, others)
        weights = np.zeros((2**BITS, labels.shape[1]), np.float32)
        biases = np.full((len(ROLES) ** 2, labels.shape[1]), -np.inf, np.float32)
        for output, label in enumerate(labels.T):
            progress("Training", output, labels.shape[1])
            seen = np.bincount(signatures[label == 1], minlength=len(biases))
            allowed = seen > _RAREST * seen.sum()
            rows = np.flatnonzero(~np.isnan(label) & allowed[signatures])
            if len(rows):
                fitted = _fit(features[rows], label[rows], trust[rows], seed)
                weights[:, output], biases[allowed, output] = fitted
        if not np.isfinite(biases).any():
            raise BadInput(
                "No fact joins two names, dates or pronouns, which is all that the default "
                "extractor relates. The extractor hrl learns spans of any kind."
            )
        return cls(relations, weights, biases)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        outputs, features = np.nonzero(self.weights.T)
        arrays: Arrays = {
            # Differences compress far better than the places themselves.
            "steps": np.diff(outputs * len(self.weights) + features, prepend=0).astype(np.uint32),
            "weights": self.weights[features, outputs].astype(np.float16),
            "biases": self.biases,
        }
        return {"relations": self.relations}, arrays

    @classmethod
    def restore(cls, about: dict[str, Any], arrays: Arrays) -> Self:
        weights = np.zeros((2**BITS, arrays["biases"].shape[1]), np.float32)
        outputs, features = np.divmod(arrays["steps"].cumsum(), len(weights))
        weights[features, outputs] = arrays["weights"]
        return cls(tuple(about["relations"]), weights, arrays["biases"])


def _labels(
    pairs: Pairs, passage: LabelledPassage, relations: Sequence[str]
) -> NDArray[np.float32]:
    """Pairs × outputs: 1, 0, or not a number where the relation was not looked for."""
    looked = [0 if relation in passage.annotated else np.nan for relation in relations]
    labels = np.tile(np.repeat(np.array(looked, np.float32), 2), (len(pairs), 1))
    for head, relation, tail in passage.facts:
        output = 2 * relations.index(relation)
        labels[pairs.overlapping(head, tail), output] = 1
        labels[pairs.overlapping(tail, head), output + 1] = 1
    return labels


def _fit(
    features: csr_array, labels: NDArray[np.float32], trust: NDArray[np.float64], seed: int
) -> tuple[NDArray[np.float16], float]:
    from sklearn.linear_model import LogisticRegression

    used = np.flatnonzero(np.bincount(features.indices) >= min(2, len(labels)))
    # A pair with no features, labelled 0, gives even a handful of positives a second class.
    rows = vstack([features[:, used], csr_array((1, len(used)), dtype=np.float32)], format="csr")
    model = LogisticRegression(solver="liblinear", tol=0.01, random_state=seed)
    model.fit(rows, np.append(labels, 0), sample_weight=np.append(trust, 1))
    weights = np.zeros(features.shape[1], np.float16)
    weights[used] = np.where(abs(model.coef_[0]) > _NEGLIGIBLE, model.coef_[0], 0)
    return weights, float(model.intercept_[0])
