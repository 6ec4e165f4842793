"""A record's triples as one vector: KGRE, CONCAT and RelDiff.

Narvala, McDonald and Ounis, "RelDiff: Enriching Knowledge Graph Relation Representations for
Sensitivity Classification" (2021).
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from sunlit.graph import embeddings
from sunlit.graph.triples import Edges, Vocabulary
from sunlit.records import Triple
from sunlit.weights import Arrays
from sunlit.workers import batched

Vectors = NDArray[np.float32]

_SIZE = 32
_EPOCHS, _NEURAL_EPOCHS = 30, 6
_MOST_EXAMPLES = 3_000_000
"""A large graph gets fewer epochs, down to a fifth as many, to keep within this."""
_NEGLIGIBLE = 1e-6


def kgre(heads: Vectors, relations: Vectors, tails: Vectors, basis: Vectors) -> Vectors:
    """KGRE's vector for a triple: r alone."""
    return relations


def concat(heads: Vectors, relations: Vectors, tails: Vectors, basis: Vectors) -> Vectors:
    """CONCAT's vector for a triple: [h, r, t]."""
    return np.hstack([heads, relations, tails])


def reldiff(heads: Vectors, relations: Vectors, tails: Vectors, basis: Vectors) -> Vectors:
    """RelDiff's vector for a triple.

    r − u/‖u‖, where u = P(h∘t) and P projects onto the relations' span; r if u vanishes.
    """
    pairs = (heads * tails) @ basis.T @ basis
    lengths = np.linalg.norm(pairs, axis=1, keepdims=True)
    return np.asarray(relations - pairs / np.where(lengths > _NEGLIGIBLE, lengths, np.inf))


COMPOSITIONS: dict[str, Callable[[Vectors, Vectors, Vectors, Vectors], Vectors]] = {
    "kgre": kgre,
    "concat": concat,
    "reldiff": reldiff,
}


@dataclass(frozen=True)
class Pretrained:
    """An embedding of a background graph, with rows kept free for a collection's names."""

    vocabulary: Vocabulary
    model: embeddings.Embedding
    epochs: int

    @classmethod
    def on(
        cls, background: Iterable[Triple], upcoming: Iterable[Triple], method: str, seed: int
    ) -> Self:
        """Pretrain on a background graph.

        An entity carries over when both graphs give it the same name, whatever its case.
        """
        known = graph_of([background])
        vocabulary = Vocabulary.of(known, graph_of([upcoming]))
        sizes = len(vocabulary.entities), len(vocabulary.relations)
        model = embeddings.create(method, *sizes, size=_SIZE, seed=seed)
        epochs = _NEURAL_EPOCHS if embeddings.EMBEDDINGS[method].neural else _EPOCHS
        if known:
            _fit(model, vocabulary.encode(known), epochs)
        return cls(vocabulary, model, epochs)

    def tuned(self, triples: Iterable[Triple]) -> embeddings.Embedding:
        """A copy of the model, trained further."""
        model = deepcopy(self.model)
        _fit(model, self.vocabulary.encode(triples), self.epochs)
        return model


def _fit(model: embeddings.Embedding, edges: Edges, epochs: int) -> None:
    model.fit(edges, min(epochs, max(epochs // 5, _MOST_EXAMPLES // len(edges))))


@dataclass(frozen=True)
class RelationSpace:
    """The vectors of a collection's entities and relations."""

    vocabulary: Vocabulary
    entities: Vectors
    """Those of the vocabulary; then, for each relation, its mean head and its mean tail."""
    relations: Vectors

    @classmethod
    def learn(
        cls,
        stated: Iterable[Iterable[Triple]],
        method: str,
        seed: int,
        pretrained: Pretrained | None = None,
    ) -> Self:
        """Embed the graph of all the triples that some records state."""
        triples = graph_of(stated)
        own = Vocabulary.of(triples)
        if not triples:
            return cls(own, *np.zeros((2, 0, 1), np.float32))
        start = pretrained or Pretrained.on([], triples, method, seed)
        entities, relations = start.tuned(triples).vectors()
        entities = entities[[start.vocabulary.entities[name] for name in own.entities]]
        relations = relations[[start.vocabulary.relations[name] for name in own.relations]]
        edges = own.encode(triples)
        typical = [
            entities[edges[edges[:, 1] == relation, end]].mean(axis=0)
            for relation in range(len(relations))
            for end in (0, 2)
        ]
        return cls(own, np.vstack([entities, typical]), relations)

    def knows(self, triple: Triple) -> bool:
        return triple.relation in self.vocabulary.relations

    def compose(self, triples: Iterable[Triple], composition: str) -> Vectors:
        """A vector for each triple, whose relations must be known.

        An unseen entity is taken for the mean of those seen in its place.
        """
        entities, rows = self.vocabulary.entities, []
        for head, name, tail in map(_folded, triples):
            relation = self.vocabulary.relations[name]
            typical = len(entities) + 2 * relation
            rows.append((entities.get(head, typical), relation, entities.get(tail, typical + 1)))
        heads, relations, tails = np.array(rows, int).reshape(-1, 3).T
        parts = self.entities[heads], self.relations[relations], self.entities[tails]
        return COMPOSITIONS[composition](*parts, self._basis)

    def describe(self, stated: Iterable[Iterable[Triple]], composition: str) -> csr_array:
        """For each record, the mean vector of its distinct triples; zero if it has none."""
        blocks = []
        for batch in batched(stated, 1000):
            groups = [list(filter(self.knows, dict.fromkeys(triples))) for triples in batch]
            sizes = np.array([len(group) for group in groups])
            shares = 1 / np.repeat(sizes, sizes).astype(np.float32)
            layout = shares, np.arange(len(shares)), np.append(0, sizes.cumsum())
            means = csr_array(layout, shape=(len(groups), len(shares)))
            blocks.append(csr_array(means @ self.compose(chain(*groups), composition)))
        return vstack(blocks, format="csr")

    @cached_property
    def _basis(self) -> Vectors:
        """Orthonormal rows that span the relations, so that P = AᵀA."""
        _, strengths, directions = np.linalg.svd(self.relations, full_matrices=False)
        return np.asarray(directions[strengths > 1e-5 * strengths.max(initial=0)])

    def stored(self) -> tuple[dict[str, list[str]], Arrays]:
        names = {kind: list(numbers) for kind, numbers in vars(self.vocabulary).items()}
        return names, {"entities": self.entities, "relations": self.relations}

    @classmethod
    def restore(cls, names: dict[str, list[str]], arrays: Arrays) -> Self:
        numbers = {kind: {name: n for n, name in enumerate(each)} for kind, each in names.items()}
        return cls(Vocabulary(**numbers), arrays["entities"], arrays["relations"])


def graph_of(stated: Iterable[Iterable[Triple]]) -> list[Triple]:
    """Each distinct triple, with entities in one case."""
    return list(dict.fromkeys(map(_folded, chain.from_iterable(stated))))


def _folded(triple: Triple) -> Triple:
    return Triple(triple.head.casefold(), triple.relation, triple.tail.casefold())
