"""What GraIL and NBFNet share: their weights, and the loop that trains them."""

from abc import ABC, abstractmethod
from math import ceil
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.protocol import Scores, Training
from sunlit.weights import Arrays
from sunlit.weights.tensors import arrays_of, device, restore

WIDTH = 32

# An epoch counts as at least this many steps, since a few triples take more than a few to learn.
_FEWEST_STEPS = 8


class Neural(ABC):
    FOCUSES: ClassVar[bool] = False
    EPOCHS: ClassVar[int]
    BATCH: ClassVar[int]
    RATE: ClassVar[float]
    DECAY: ClassVar[float]

    def __init__(self, relations: int) -> None:
        self.relations = relations
        self._start(0)

    @abstractmethod
    def _build(self) -> nn.Module: ...

    @abstractmethod
    def _loss(self, graph: Graph, edges: Numbers, random: np.random.Generator) -> Tensor: ...

    def fit(self, graph: Graph, training: Training) -> None:
        """Train by Adam, with a rate that rises briefly and then falls to nothing."""
        self._start(training.seed)
        random, examples = np.random.default_rng(training.seed), np.flatnonzero(graph.present)
        if self.FOCUSES and training.focus:
            examples = examples[np.isin(graph.edges[examples, 1], list(training.focus))]
        if not len(examples):
            return
        per_epoch = max(ceil(len(examples) / self.BATCH), _FEWEST_STEPS)
        steps = (training.epochs or self.EPOCHS) * per_epoch
        optimiser = torch.optim.Adam(
            self.network.parameters(), self.RATE, weight_decay=self.DECAY, fused=True
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
        )
        for step in range(steps):
            if step % per_epoch == 0:
                shuffled = np.resize(random.permutation(examples), (per_epoch, self.BATCH))
            optimiser.zero_grad()
            torch.autograd.backward(self._loss(graph, shuffled[step % per_epoch], random))
            nn.utils.clip_grad_norm_(self.network.parameters(), 10, foreach=True)
            optimiser.step()
            schedule.step()
            training.progress(f"Training {type(self).__name__}", step + 1, steps)

    def arrays(self) -> Arrays:
        return arrays_of(self.network)

    def restore(self, arrays: Arrays) -> None:
        restore(self.network, arrays)

    def _start(self, seed: int) -> None:
        with torch.random.fork_rng(devices=()):
            torch.manual_seed(seed)
            self.network = self._build().to(device())


def tensor(array: NDArray[np.generic]) -> Tensor:
    return torch.as_tensor(array, device=device())


def settled(scores: Tensor) -> Scores:
    """The scores rounded, so that like triples tie whatever the order of the sums."""
    return scores.detach().double().cpu().numpy().round(4)
