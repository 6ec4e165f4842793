"""TuckER, InteractE and SACN, on one trainer. Import this only after `require_extra`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil, isqrt

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from sunlit.graph.embeddings.answers import both_ways
from sunlit.graph.triples import Edges
from sunlit.weights.tensors import device

_RIVALS = 1024
"""The random entities that join a batch's own answers as its candidates."""
_FEWEST_STEPS, _MOST_STEPS = 8, 256
"""In an epoch. Each step touches every entity, so a larger graph gets larger batches."""


class QueryEncoder(nn.Module, ABC):
    """A model that encodes an anchor and a relation as q, and scores an entity e by q·e + bias.

    It learns by softmax cross-entropy over a sample of entities, each score less the logarithm of
    that entity's chance of being sampled. An epoch asks for the head and the tail of each edge.
    """

    size = 64
    epochs = 6
    batch = 512
    rate = 0.02

    def __init__(
        self, entities: int, relations: int, *, size: int | None = None, seed: int = 0
    ) -> None:
        super().__init__()
        self.size = size or self.size
        self._random = np.random.default_rng(seed)
        with self._seeded():
            self.entities = nn.Parameter(0.1 * torch.randn(entities, self.size))
            self.relations = nn.Parameter(0.1 * torch.randn(2 * relations, self.size))
            self.bias = nn.Parameter(torch.zeros(entities))
            self._build()
        self.to(device()).eval()

    @abstractmethod
    def _build(self) -> None:
        """Add the model's own layers."""

    @abstractmethod
    def _encode(self, anchors: Tensor, relations: Tensor) -> Tensor:
        """Queries, from the vectors of their anchors and the numbers of their relations."""

    def _table(self) -> Tensor:
        """A vector for each entity."""
        return self.entities

    def fit(
        self,
        edges: Edges,
        epochs: int | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        epochs = epochs or self.epochs
        examples = _tensor(both_ways(edges, len(self.relations) // 2))
        # Batch normalisation needs two examples at least.
        steps = min(max(ceil(len(examples) / self.batch), _FEWEST_STEPS), _MOST_STEPS, len(edges))
        popularity = examples[:, 2].bincount(minlength=len(self.entities))
        missed = (1 - 1 / steps) ** popularity * max(0, 1 - _RIVALS / len(self.entities))
        correction = (1 - missed).log()
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, self.rate, epochs * steps, pct_start=0.1, anneal_strategy="linear"
        )
        self.train()
        with self._seeded():
            for epoch in range(epochs):
                for batch in examples[torch.randperm(len(examples))].tensor_split(steps):
                    optimiser.zero_grad()
                    self._loss(batch, correction).backward()  # type: ignore[no-untyped-call]
                    optimiser.step()
                    schedule.step()
                progress(epoch + 1, epochs)
        self.eval()

    def _loss(self, batch: Tensor, correction: Tensor) -> Tensor:
        rivals = torch.randperm(len(self.entities), device=device())[:_RIVALS]
        candidates, places = torch.unique(torch.cat([batch[:, 2], rivals]), return_inverse=True)
        table = self._table()
        queries = self._encode(table.index_select(0, batch[:, 0]), batch[:, 1])
        bias = (self.bias - correction).index_select(0, candidates)
        scores = functional.linear(queries, table.index_select(0, candidates), bias)
        return functional.cross_entropy(scores, places[: len(batch)])

    @torch.no_grad()
    def scores(self, queries: NDArray[np.int32]) -> NDArray[np.float32]:
        asked, table = _tensor(queries), self._table()
        encoded = self._encode(table[asked[:, 0]], asked[:, 1])
        return functional.linear(encoded, table, self.bias).cpu().numpy()

    @torch.no_grad()
    def vectors(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        forward = self.relations[: len(self.relations) // 2]
        return self._table().numpy(force=True).copy(), forward.numpy(force=True).copy()

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """Torch's own generator, which dropout needs, seeded and then put back as it was."""
        with torch.random.fork_rng():
            torch.manual_seed(self._random.integers(2**63))
            yield


class TuckER(QueryEncoder):
    """A Tucker decomposition of the graph.

    q = BN(BN(h)ᵀ Σₖ rₖWₖ), for a core tensor W (Balažević, Allen and Hospedales, 2019).
    """

    def _build(self) -> None:
        self.core = nn.Parameter(torch.empty(self.size, self.size**2).uniform_(-1, 1))
        self.before = nn.Sequential(nn.BatchNorm1d(self.size), nn.Dropout(0.3))
        self.after = nn.Sequential(nn.BatchNorm1d(self.size), nn.Dropout(0.4))

    def _encode(self, anchors: Tensor, relations: Tensor) -> Tensor:
        distinct, places = torch.unique(relations, return_inverse=True)
        matrices = (self.relations.index_select(0, distinct) @ self.core).index_select(0, places)
        mapped = self.before(anchors)[:, None] @ matrices.view(-1, self.size, self.size)
        encoded: Tensor = self.after(mapped[:, 0])
        return encoded


class InteractE(QueryEncoder):
    """A convolution over h and r, shuffled and laid like a chessboard, that wraps at the edges.

    Vashishth et al. (2020), with one permutation.
    """

    filters = 16
    width = 5

    def _build(self) -> None:
        # An even number of columns makes the chessboard wrap.
        rows = max(n for n in range(1, isqrt(2 * self.size) + 1) if self.size % n == 0)
        columns = 2 * self.size // rows
        pairs = torch.stack([torch.randperm(self.size), self.size + torch.randperm(self.size)], 1)
        board = pairs.view(rows, columns)
        board[1::2] = board[1::2].roll(1, dims=1)
        reach = self.width // 2
        down, across = (torch.arange(-reach, n + reach) % n for n in (rows, columns))
        self.board = nn.Buffer(board[down][:, across])
        self.layers = nn.Sequential(
            nn.BatchNorm2d(1),
            nn.Conv2d(1, self.filters, self.width),
            nn.BatchNorm2d(self.filters),
            nn.ReLU(),
            nn.Dropout2d(0.2),
            nn.Flatten(),
            nn.Linear(self.filters * 2 * self.size, self.size),
            nn.Dropout(0.3),
            nn.BatchNorm1d(self.size),
            nn.ReLU(),
        )

    def _encode(self, anchors: Tensor, relations: Tensor) -> Tensor:
        joined = torch.cat([anchors, self.relations.index_select(0, relations)], dim=1)
        boards = functional.dropout(joined, 0.2, self.training).index_select(1, self.board.ravel())
        encoded: Tensor = self.layers(boards.view(-1, 1, *self.board.shape))
        return encoded


class SACN(QueryEncoder):
    """A graph convolution over the entities, under a convolutional decoder.

    Two layers of H ← tanh(BN((A + Aᵀ)HW)), read by Conv-TransE (Shang et al., 2019).

    A has self-loops, and one learned weight for each relation and layer.
    """

    filters = 16
    batch = 2048

    def _build(self) -> None:
        self.edges: Tensor = nn.Buffer(torch.empty(0, 3, dtype=torch.long), persistent=False)
        self.strengths = nn.Parameter(torch.full((2, len(self.relations) // 2), 0.05))
        self.hops = nn.ModuleList(
            nn.Sequential(
                nn.Linear(self.size, self.size, bias=False), nn.BatchNorm1d(self.size), nn.Tanh()
            )
            for _ in self.strengths
        )
        self.layers = nn.Sequential(
            nn.BatchNorm1d(2),
            nn.Dropout(0.25),
            nn.Conv1d(2, self.filters, 5, padding=2),
            nn.BatchNorm1d(self.filters),
            nn.ReLU(),
            nn.Dropout1d(0.1),
            nn.Flatten(),
            nn.Linear(self.filters * self.size, self.size),
            nn.Dropout(0.25),
            nn.BatchNorm1d(self.size),
            nn.ReLU(),
        )

    def fit(
        self,
        edges: Edges,
        epochs: int | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.edges = _tensor(np.concatenate([edges, edges[:, ::-1]]))
        super().fit(edges, epochs, progress)

    def _table(self) -> Tensor:
        sources, relations, targets = self.edges.T
        table: Tensor = self.entities
        for strengths, hop in zip(self.strengths, self.hops, strict=True):
            messages = strengths.index_select(0, relations)[:, None] * table.index_select(
                0, sources
            )
            # A graph of one entity has no spread to normalise by.
            hop.train(self.training and len(table) > 1)
            table = hop(table.index_add(0, targets, messages))
        return table

    def _encode(self, anchors: Tensor, relations: Tensor) -> Tensor:
        channels = torch.stack([anchors, self.relations.index_select(0, relations)], dim=1)
        encoded: Tensor = self.layers(channels)
        return encoded


def _tensor(numbers: NDArray[np.int32]) -> Tensor:
    return torch.as_tensor(numbers, dtype=torch.long, device=device())
