"""TransE, RotatE and HAKE, on one trainer. Their arithmetic is in `kernels`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil, sqrt, tau
from typing import Any, NamedTuple, Self

import numpy as np
from numba import config

from sunlit.arrays import Floats
from sunlit.graph.embeddings import kernels
from sunlit.graph.embeddings.answers import Answers, both_ways
from sunlit.graph.embeddings.kernels import Gradient, Int32s, Loss
from sunlit.graph.triples import Edges

_SHARD = 128
"""The examples that share one block of rivals, which then stays in the processor's cache."""
_THREADS = config.NUMBA_NUM_THREADS
_MOST_SHARDS = 8
_EDGES_A_SHARD = 16_384
"""A step has a shard for each so many edges, so that a small graph still gets many steps."""


class _Table(NamedTuple):
    vectors: Floats
    history: Floats
    """Adagrad's sums of squares. They outlast a fit, so fine-tuning moves trained rows gently."""

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        return cls(vectors, np.zeros(vectors.shape[:2], np.float32))


class Geometric(ABC):
    """A model that scores an entity by its distance from where a query points.

    An epoch is one example for each edge, asking for its head or its tail. The rivals of an example
    are a random block of entities. Steps are Adagrad's, at a rate that falls evenly to zero.
    """

    size = 128
    epochs = 60
    rivals = 128
    loss = Loss(margin=6.0, temperature=2.0, draws=4)
    entity_rates: Sequence[float]
    relation_rates: Sequence[float]

    def __init__(
        self, entities: int, relations: int, *, size: int | None = None, seed: int = 0
    ) -> None:
        self.size = size or self.size
        self._random = np.random.default_rng(seed)
        # Entities are stored shuffled, so that neighbouring rows are a fair sample.
        self._rows = self._random.permutation(entities).astype(np.int32)
        entity_table, relation_table = self._start(entities, 2 * relations)
        self._entities, self._relations = _Table.of(entity_table), _Table.of(relation_table)

    @property
    @abstractmethod
    def _geometry(self) -> kernels.Geometry: ...

    @abstractmethod
    def _start(self, entities: int, relations: int) -> tuple[Floats, Floats]:
        """The two tables before training."""

    @abstractmethod
    def _cartesian(self, entities: Floats, relations: Floats) -> tuple[Floats, Floats]:
        """Rows of the two tables as points of one space."""

    def fit(
        self,
        edges: Edges,
        epochs: int | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        epochs = epochs or self.epochs
        directed = both_ways(edges, len(self._relations.vectors) // 2)
        directed[:, ::2] = self._rows[directed[:, ::2]]
        trainer = _Trainer(self, directed)
        with ThreadPoolExecutor(trainer.lanes) as pool:
            for epoch in range(epochs):
                paces = 1 - epoch / epochs, 1 - (epoch + 1) / epochs
                trainer.epoch(*paces, pool.map if trainer.lanes > 1 else map)
                progress(epoch + 1, epochs)

    def scores(self, queries: Int32s) -> Floats:
        asked = np.column_stack([self._rows[queries[:, 0]], queries[:, 1]]).astype(np.int32)
        entities, relations = self._entities.vectors, self._relations.vectors
        aims = np.empty((len(asked), *relations.shape[1:]), np.float32)
        found = np.empty((len(asked), len(entities)), np.float32)
        kernels.distances(self._geometry, entities, relations, asked, aims, found)
        return -found.take(self._rows, axis=1)

    def vectors(self) -> tuple[Floats, Floats]:
        forward = np.split(self._relations.vectors, 2)[0].copy()
        entities, relations = self._cartesian(self._entities.vectors[self._rows], forward)
        return entities.reshape(len(entities), -1), relations.reshape(len(relations), -1)

    def _uniform(self, rows: int, *limits: float) -> Floats:
        """A table with a part in ± each limit."""
        unit = 2 * self._random.random((rows, len(limits), self.size), np.float32) - 1
        return unit * np.array(limits, np.float32)[:, None]


# Distances are this many times the mean over dimensions, so that no setting depends on the size.
_SCALE = 11


class TransE(Geometric):
    size = 256
    entity_rates = relation_rates = (2.0,)

    @property
    def _geometry(self) -> kernels.TransEKernel:
        return kernels.TransEKernel(np.float32(_SCALE / self.size))

    def _start(self, entities: int, relations: int) -> tuple[Floats, Floats]:
        return self._uniform(entities, 0.3), self._uniform(relations, 0.3)

    def _cartesian(self, entities: Floats, relations: Floats) -> tuple[Floats, Floats]:
        return entities, relations


class RotatE(Geometric):
    entity_rates, relation_rates = (2.0, 2.0), (3.0, 3.0)

    @property
    def _geometry(self) -> kernels.RotatEKernel:
        return kernels.RotatEKernel(np.float32(_SCALE / self.size))

    def _start(self, entities: int, relations: int) -> tuple[Floats, Floats]:
        return self._uniform(entities, 0.3, 0.3), _polar(self._uniform(relations, 0.5)[:, 0], 1)

    def _cartesian(self, entities: Floats, relations: Floats) -> tuple[Floats, Floats]:
        return entities, relations / np.linalg.norm(relations, axis=1, keepdims=True)


class HAKE(Geometric):
    # It overfits sooner than the other two, unless phases move gently and moduli count for little.
    size, epochs = 256, 30
    entity_rates, relation_rates = (0.16, 0.25), (0.16, 0.2, 0.2)
    weights = (4.0, 0.15)
    """Of the phases and of the moduli. The paper learns them."""

    @property
    def _geometry(self) -> kernels.HAKEKernel:
        phase, modulus = self.weights[0] / self.size, self.weights[1] / sqrt(self.size)
        return kernels.HAKEKernel(np.float32(_SCALE * phase), np.float32(_SCALE * modulus))

    def _start(self, entities: int, relations: int) -> tuple[Floats, Floats]:
        table = self._uniform(relations, 0.024, 0, 0)
        table[:, 1:] = 1
        return self._uniform(entities, 0.024, 0.3), table

    def _cartesian(self, entities: Floats, relations: Floats) -> tuple[Floats, Floats]:
        # (mᵣ + b) + (1 − b) − 1 leaves the relation's own modulus.
        moduli = abs(abs(relations[:, 1:]).sum(axis=1) - 1)
        return _polar(entities[:, 0], entities[:, 1]), _polar(relations[:, 0], moduli)


def _polar(turns: Floats, moduli: Floats | float) -> Floats:
    parts = moduli * np.cos(tau * turns), moduli * np.sin(tau * turns)
    return np.stack(parts, axis=1, dtype=np.float32)


class _Adagrad:
    """A table, with room for each shard's gradient."""

    def __init__(self, table: _Table, rates: Sequence[float], shards: int, slots: int) -> None:
        self._table = table
        self._rates = np.array(rates, np.float32)
        rows = np.empty(shards * slots, np.int32)
        self._gradient = Gradient(rows, np.empty((len(rows), *table.vectors.shape[1:]), np.float32))
        pieces = (np.split(each, shards) for each in self._gradient)
        self.shards = list(map(Gradient, *pieces))

    def step(self, pace: float, lane: int, lanes: int) -> None:
        kernels.descend(*self._table, self._rates * pace, self._gradient, lane, lanes)


class _Trainer:
    """The training loop of the distance models.

    Each step finds its shards' gradients side by side, and then applies them side by side.
    """

    def __init__(self, model: Geometric, directed: Edges) -> None:
        self._random, edges = model._random, len(directed) // 2
        answers = Answers(directed)
        self._examples = np.column_stack([directed, *answers.ranges(directed)]).astype(np.int32)
        self._answers = answers.entities
        shards, size = min(_MOST_SHARDS, ceil(edges / _EDGES_A_SHARD)), min(_SHARD, edges)
        self._shape = ceil(edges / shards / size), shards, size
        self.lanes = min(shards, _THREADS)
        entities, relations = model._entities.vectors, model._relations.vectors
        blocks = ceil(len(entities) / model.rivals)
        self._bounds = np.linspace(0, len(entities), blocks + 1).astype(int).tolist()
        self._entities = _Adagrad(
            model._entities, model.entity_rates, shards, 2 * size + model.rivals
        )
        self._relations = _Adagrad(model._relations, model.relation_rates, shards, size)
        self._scratch = [
            (*np.empty((2, *relations.shape[1:]), np.float32), np.empty(model.rivals, np.float32))
            for _ in range(shards)
        ]
        self._kernel = partial(
            kernels.differentiate, model._geometry, model.loss, entities, relations
        )

    def epoch(self, first_pace: float, last_pace: float, spread: Callable[..., Any]) -> None:
        order = np.resize(self._random.permutation(len(self._examples)), self._shape)
        blocks = self._random.integers(len(self._bounds) - 1, size=self._shape[:2]).tolist()
        offsets = self._random.random(self._shape, np.float32)
        paces = np.linspace(first_pace, last_pace, len(order), endpoint=False).tolist()
        for pace, *step in zip(paces, self._examples[order], blocks, offsets, strict=True):
            list(spread(partial(self._differentiate, *step), range(self.lanes)))
            list(spread(partial(self._descend, pace), range(self.lanes)))

    def _differentiate(
        self, examples: Int32s, blocks: list[int], offsets: Floats, lane: int
    ) -> None:
        for shard in range(lane, len(examples), self.lanes):
            self._kernel(
                examples[shard],
                self._answers,
                *self._bounds[blocks[shard] : blocks[shard] + 2],
                offsets[shard],
                self._entities.shards[shard],
                self._relations.shards[shard],
                self._scratch[shard],
            )

    def _descend(self, pace: float, lane: int) -> None:
        self._entities.step(pace, lane, self.lanes)
        self._relations.step(pace, lane, self.lanes)
