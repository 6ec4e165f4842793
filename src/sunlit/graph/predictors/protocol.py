"""What every link predictor does."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.progress import Progress, quietly
from sunlit.weights import Arrays

Scores = NDArray[np.float64]

HOPS = 3
"""How far from a secret's ends the search for redactions goes."""


@dataclass(frozen=True, slots=True)
class Training:
    """How a predictor is to be trained."""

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
    """An inductive link predictor: it learns about relations alone, so it can score any graph."""

    FOCUSES: ClassVar[bool]
    """Whether it learns only the relations in focus."""

    def fit(self, graph: Graph, training: Training) -> None: ...

    def scores(self, graph: Graph, contest: Contest) -> Scores:
        """A score for each of `contest.triples`. Higher is likelier."""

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


class Rule(NamedTuple):
    """An inference of a relation from a path."""

    relation: int
    labels: tuple[int, ...]
    """The path from head to tail."""
    confidence: float


class Firings(NamedTuple):
    """Paths that match rules, by triple and then from the most confident rule down."""

    triple: Numbers
    rule: Numbers
    edges: Numbers


@runtime_checkable
class RulePredictor(Predictor, Protocol):
    """A predictor whose score is made of the rules that fire, so no deletion can raise it.

    It takes written rules, gives the paths that it used, and can be cut exactly.
    """

    DEPTH: ClassVar[int]
    """How many rules count towards a score."""
    DECIMALS: ClassVar[int]
    """The precision of a confidence."""

    confidence: Scores
    """Of each rule. Rules are numbered from the most confident down."""

    def adopt(self, rules: Iterable[Rule]) -> None:
        """Add rules to those that were learnt."""

    def rule(self, number: int) -> Rule: ...

    def support(self, graph: Graph, contest: Contest) -> Firings:
        """The firings of the contest's own triple."""
