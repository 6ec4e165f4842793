"""A collection's features, kept on disk so that new labels cost only training and scoring."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from sunlit import weights
from sunlit.errors import BadInput
from sunlit.progress import Progress, quietly
from sunlit.records import Triple
from sunlit.sensitivity.classifiers import Classifier
from sunlit.sensitivity.relations import RelationSpace
from sunlit.sensitivity.views import ANALYSED, Document, Features, describe, joined, rows_of
from sunlit.stamps import source_stamp
from sunlit.workers import Spread, spread

BLOCK = 2048
"""The records in one file, and so in memory at a time."""

_MOST_EMBEDDED = 8192
_LAYOUT = ("data", "indices", "indptr")


@dataclass(frozen=True, slots=True)
class Relations:
    """How a classifier's relation view is made."""

    classifier: Classifier
    space: RelationSpace
    stamp: str


@dataclass(frozen=True, slots=True)
class FeatureStore:
    folder: Path
    keys: Sequence[str]
    """One for each record, in the order received. It changes whenever the content does."""
    read: Callable[[Sequence[str], bool], Iterable[Document]]
    """Gives the documents of some keys, in order, and analysed if so asked."""
    analyser: str = ""
    """Names the models that analyse a record."""
    progress: Progress = quietly
    spread: Spread = spread

    def blocks(self, views: Sequence[str], relations: Relations | None) -> Iterator[Features]:
        """Every record's row of each view, a block at a time. Only new records get read."""
        for start in range(0, len(self.keys), BLOCK):
            self.progress("Scoring", start, len(self.keys))
            yield self._block(start // BLOCK, views, relations)

    def rows(
        self, wanted: NDArray[np.int64], views: Sequence[str], relations: Relations | None
    ) -> Features:
        """The rows at some rising positions."""
        found = []
        for number in np.unique(wanted // BLOCK).tolist():
            self.progress("Reading the judged records", number * BLOCK, len(self.keys))
            inside = wanted[wanted // BLOCK == number] % BLOCK
            found.append(rows_of(self._block(number, views, relations), inside))
        return joined(found)

    def relations(self, classifier: Classifier, seed: int) -> Relations | None:
        """The embedding of the collection's graph, which needs no labels."""
        if not classifier.embedding:
            return None
        keys = self.keys[embedded(len(self.keys))]
        stamp = sha256(" ".join([str(seed), self.analyser, *keys]).encode()).hexdigest()
        about, arrays = self._load(classifier.embedding, stamp)
        if arrays:
            return Relations(classifier, RelationSpace.restore(about["names"], arrays), stamp)
        space = RelationSpace.learn(self._stated(keys), classifier.embedding, seed)
        names, vectors = space.stored()
        self._save(classifier.embedding, stamp, {"names": names}, vectors)
        return Relations(classifier, space, stamp)

    def _stated(self, keys: Sequence[str]) -> Iterator[Sequence[Triple]]:
        for start in range(0, len(keys), BLOCK):
            self.progress("Finding names and relations", start, len(keys))
            yield from (each.triples for each in self.read(keys[start : start + BLOCK], True))
        self.progress("Embedding the graph", 0, None)

    def _block(self, number: int, views: Sequence[str], relations: Relations | None) -> Features:
        keys = self.keys[number * BLOCK : (number + 1) * BLOCK]
        stamps = {view: self.analyser if view in ANALYSED else "" for view in views}
        if relations:
            stamps[relations.classifier.relation_view] = relations.stamp
        kept = {view: self._load(f"{view}.{number}", stamp) for view, stamp in stamps.items()}
        features = {view: _matrix(arrays) for view, (_, arrays) in kept.items() if arrays}
        stale = {v: about.get("keys", []) for v, (about, _) in kept.items()}
        stale = {view: old for view, old in stale.items() if old != list(keys)}
        if not stale:
            return features
        known = set(keys).intersection(*stale.values())
        missing = [key for key in keys if key not in known]
        fresh = self._describe(missing, list(stale), relations) if missing else {}
        for view, old in stale.items():
            parts = [each[view] for each in (features, fresh) if view in each]
            rows = {key: row for row, key in enumerate(chain(old, missing))}
            matrix = features[view] = vstack(parts, format="csr")[[rows[key] for key in keys]]
            self._save(f"{view}.{number}", stamps[view], {"keys": keys}, _arrays(matrix))
        return features

    def _describe(self, keys: list[str], views: list[str], relations: Relations | None) -> Features:
        related = relations.classifier.relation_view if relations else None
        documents = list(self.read(keys, related in views or not ANALYSED.isdisjoint(views)))
        features = describe(documents, [view for view in views if view != related], self.spread)
        if relations and related and related in views:
            stated = (document.triples for document in documents)
            features[related] = relations.space.describe(stated, relations.classifier.composition)
        return features

    def _load(self, name: str, stamp: str) -> tuple[dict[str, Any], weights.Arrays]:
        # What is absent, damaged or made in another way is worked out again.
        with suppress(BadInput):
            return weights.load(self.folder / f"{name}.npz", _kind(stamp))
        return {}, {}

    def _save(self, name: str, stamp: str, about: dict[str, Any], arrays: weights.Arrays) -> None:
        path = self.folder / f"{name}.npz"
        weights.save(path, _kind(stamp), about, arrays, compress=False)


def embedded(records: int) -> slice:
    """Which records make the graph: all of one block, or else an even sample of most of them.

    Its end moves in steps of about a fifth, so that a small addition seldom means a new
    embedding, and yet the result does not depend on how the records arrived.
    """
    end = records if records <= BLOCK else records - records % (1 << records.bit_length() - 3)
    return slice(0, end, ceil(end / _MOST_EMBEDDED))


def _kind(stamp: str) -> str:
    return f"features {source_stamp('sensitivity', 'language', 'graph/embeddings')} {stamp}"


def _arrays(matrix: csr_array) -> weights.Arrays:
    return {"shape": np.array(matrix.shape)} | {part: getattr(matrix, part) for part in _LAYOUT}


def _matrix(arrays: weights.Arrays) -> csr_array:
    return csr_array(tuple(arrays[part] for part in _LAYOUT), shape=tuple(arrays["shape"]))
