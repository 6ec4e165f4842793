"""One evaluator's attempt on one secret, and the edges to cut against it."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.protocol import HOPS, Contest, Predictor, RulePredictor
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.graph.exposure import danger, exposure
from sunlit.mosaic.graph.hitting_set import Sources, hitting_set, itself

_MOST_STEPS = 25
_NO_PATHS = np.empty((0, HOPS), np.int64)


@dataclass(frozen=True, eq=False)
class ReviewGraph:
    """The public graph together with the edges under review."""

    graph: Graph
    review: Mask
    sources: Sources = itself

    @cached_property
    def public(self) -> Graph:
        return self.graph.only(~self.review)

    def removable(self, found: Numbers) -> Numbers:
        """The review edges of each path that has any, and -1 for the others."""
        edges = np.where((found >= 0) & self.review[found], found, -1)
        return edges[(edges >= 0).any(1)]

    def cost(self, edge: int) -> int:
        return len(self.sources(edge))


@dataclass(frozen=True, slots=True)
class Goal:
    """How far a cut must lower an exposure, and how long the solver may take over it."""

    limits: Limits
    below: float | None
    seconds: float

    def is_missed(self, public: float, exposure: float) -> bool:
        return self.limits.raised(public, exposure) and exposure >= (self.below or 0)


@dataclass(frozen=True, eq=False)
class Threat:
    """An attempt by any evaluator. Its scores are opaque, so edges are found by deleting them."""

    evaluator: Predictor
    contest: Contest
    public: float
    """The exposure that a cut is to bring it back to."""
    _measured: WeakKeyDictionary[Graph, float] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @staticmethod
    def of(evaluator: Predictor, contest: Contest, public: float | ReviewGraph) -> "Threat":
        """The kind of threat that suits the evaluator, to be cut back to `public`'s exposure."""
        if isinstance(public, ReviewGraph):
            public = exposure(evaluator.scores(public.public, contest))
        if isinstance(evaluator, RulePredictor):
            return RuleThreat(evaluator, contest, public)
        return Threat(evaluator, contest, public)

    def exposure(self, graph: Graph) -> float:
        """The secret's exposure in a graph, which is scored only once."""
        if graph not in self._measured:
            self._measured[graph] = exposure(self.evaluator.scores(graph, self.contest))
        return self._measured[graph]

    def is_idle(self, reviewed: ReviewGraph) -> bool:
        """Whether it is known, without scoring, that review edges cannot raise the exposure."""
        return False

    def leading_paths(self, reviewed: ReviewGraph, goal: Goal) -> Numbers:
        """The paths that are known to keep the exposure above the goal, as their review edges."""
        return _NO_PATHS

    def scoring_paths(self, reviewed: ReviewGraph, graph: Graph) -> Numbers:
        """The paths in `graph` that are known to add to the secret's public score."""
        return _NO_PATHS

    def edges_to_cut(
        self, reviewed: ReviewGraph, graph: Graph, goal: Goal
    ) -> tuple[list[int], bool]:
        """Edges whose deletion lowers the exposure, and whether the search ran to its end.

        Greedy: delete the most dangerous edge again and again, and keep the steps that lead to
        the lowest exposure.
        """
        edges: list[int] = []
        exposures = [self.exposure(graph)]
        while goal.is_missed(self.public, exposures[-1]) and len(edges) < _MOST_STEPS:
            ablations = self.evaluator.ablate(graph.without(edges), self.contest, reviewed.review)
            if not ablations:
                break
            enough = [a for a in ablations if not goal.is_missed(self.public, exposure(a.scores))]
            cheapest = min((reviewed.cost(each.edge) for each in enough), default=0)
            choices = [each for each in enough if reviewed.cost(each.edge) == cheapest] or ablations
            edge, scores = min(choices, key=lambda each: danger(each.scores))
            edges.append(edge)
            exposures.append(exposure(scores))
        return edges[: int(np.argmin(exposures))], True


@dataclass(frozen=True, eq=False)
class RuleThreat(Threat):
    """An attempt by an evaluator that names its paths, so that a cut is a hitting set of them."""

    evaluator: RulePredictor

    def is_idle(self, reviewed: ReviewGraph) -> bool:
        """Whether no rule that supports the secret uses a review edge, so only rivals gain."""
        support = self.evaluator.support(reviewed.graph, self.contest)
        return not len(reviewed.removable(support.edges))

    def leading_paths(self, reviewed: ReviewGraph, goal: Goal) -> Numbers:
        return self._displacing(reviewed, reviewed.graph, 1, self._tolerated(reviewed, goal))

    def scoring_paths(self, reviewed: ReviewGraph, graph: Graph) -> Numbers:
        return self._displacing(reviewed, graph, self.evaluator.DEPTH, 0)

    def edges_to_cut(
        self, reviewed: ReviewGraph, graph: Graph, goal: Goal
    ) -> tuple[list[int], bool]:
        """The cheapest edges without which the secret has exactly its public score."""
        group = self.scoring_paths(reviewed, graph)
        edges, proven = hitting_set([group], reviewed.sources, goal.seconds)
        return sorted(edges), proven

    def _displacing(
        self, reviewed: ReviewGraph, graph: Graph, depth: int, tolerated: float
    ) -> Numbers:
        """The paths whose rule would displace one of the `depth` best public rules."""
        rules = self.evaluator
        known = np.unique(rules.support(reviewed.public, self.contest).rule)
        floor = max(tolerated, rules.confidence[known[depth - 1]] if len(known) >= depth else 0)
        _, rule, edges = rules.support(graph, self.contest)
        displacing = (rules.confidence[rule] > floor) & ~np.isin(rule, known)
        return reviewed.removable(edges[displacing])

    def _tolerated(self, reviewed: ReviewGraph, goal: Goal) -> float:
        """The highest confidence that leaves enough confounds ahead for the goal's `below`."""
        if not goal.below:
            return 0
        rivals = -np.sort(-self.evaluator.scores(reviewed.graph, self.contest)[1:])
        return float(rivals[: int(1 / goal.below)][-1] - 0.5 * 10**-self.evaluator.DECIMALS)
