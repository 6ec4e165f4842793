"""What every link predictor does."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sunlit.graph.predictors.adjacency import Graph, Mask, Numbers
from sunlit.progress import Progress, quietly
from sunlit.weights import Arrays

Scores = NDArray[np.float64]

HOPS = 3
"""How far from a secret's ends the search for redactions goes."""


@dataclass(frozen=True, slots=True)
class Training:
    seed: int = 0
    epochs: int | None = None
    """Passes over the graph, where not the model's own number."""
    focus: frozenset[int] = frozenset()
    """The relations that will be asked about. None stands for all."""
    progress: Progress = quietly


@dataclass(frozen=True, eq=False)
class Contest:
    """A triple, and the entities that rival its head and its tail."""

    head: int
    relation: int
    tail: int
    heads: Numbers
    tails: Numbers

    @property
    def own(self) -> Numbers:
        """The triple itself, as one row."""
        return np.array([[self.head, self.relation, self.tail]], np.int64)

    @property
    def triples(self) -> Numbers:
        """The triple itself, then with each other head, then with each other tail."""
        rows = self.own.repeat(1 + len(self.heads) + len(self.tails), 0)
        rows[1 : 1 + len(self.heads), 0] = self.heads
        rows[1 + len(self.heads) :, 2] = self.tails
        return rows


class Ablation(NamedTuple):
    """A contest's scores with one edge deleted."""

    edge: int
    scores: Scores


class Predictor(Protocol):
    """Inductive: it learns about relations alone, and so can score a graph of other entities."""

    FOCUSES: ClassVar[bool]
    """Whether it learns only the relations in focus."""

    def fit(self, graph: Graph, training: Training) -> None: ...

    def scores(self, graph: Graph, contest: Contest) -> Scores:
        """One for each of `contest.triples`. Higher is likelier."""

    def ablate(self, graph: Graph, contest: Contest, removable: Mask) -> list[Ablation]:
        """Delete, one at a time, the few edges that the contest's triple most depends on."""

    def arrays(self) -> Arrays: ...

    def restore(self, arrays: Arrays) -> None: ...


def ablate_each(
    predictor: Predictor, graph: Graph, contest: Contest, edges: Iterable[int]
) -> list[Ablation]:
    """Delete each edge in turn, and score afresh."""
    return [Ablation(int(edge), predictor.scores(graph.without([edge]), contest)) for edge in edges]


def neighbourhood(graph: Graph, contest: Contest, removable: Mask) -> Numbers:
    """The removable edges near the contest's triple. The paper tries every one."""
    return np.flatnonzero(removable & graph.around((contest.head, contest.tail), HOPS))
