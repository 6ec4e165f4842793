"""Cuts: the cheapest review edges without which no secret is much more exposed than it was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, cast
from weakref import WeakKeyDictionary

import numpy as np

from sunlit.graph.predictors.adjacency import Graph, Mask, Numbers
from sunlit.graph.predictors.contract import HOPS, Contest, Predictor, neighbourhood
from sunlit.graph.predictors.paths import paths
from sunlit.graph.predictors.rulen import DECIMALS, DEPTH, RuleN
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.graph.exposure import danger, exposure
from sunlit.mosaic.graph.hitting import Sources, hitting_set, itself

TIME_LIMIT = 20.0
"""The seconds that the solver may take to prove a cut the cheapest."""

_MOST_STEPS = 25


@dataclass(frozen=True, eq=False)
class Disclosure:
    """The public graph together with what is under review."""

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


@dataclass(frozen=True, eq=False)
class Threat:
    """One evaluator's attempt on one secret."""

    evaluator: Predictor
    contest: Contest
    public: float
    """The exposure that a cut is to bring it back to."""
    _measured: WeakKeyDictionary[Graph, float] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @classmethod
    def of(cls, evaluator: Predictor, contest: Contest, disclosure: Disclosure) -> Self:
        return cls(evaluator, contest, exposure(evaluator.scores(disclosure.public, contest)))

    def exposure(self, graph: Graph) -> float:
        """Scored once for each graph."""
        if graph not in self._measured:
            self._measured[graph] = exposure(self.evaluator.scores(graph, self.contest))
        return self._measured[graph]

    def is_idle(self, disclosure: Disclosure) -> bool:
        """A rule that rests on no review edge adds nothing, and the rivals can only have gained."""
        if not isinstance(self.evaluator, RuleN):
            return False
        return not len(
            disclosure.removable(self.evaluator.support(disclosure.graph, self.contest).edges)
        )


@dataclass(frozen=True, slots=True)
class Cuts:
    edges: frozenset[int]
    """An edge that several secrets share is here once."""
    by_secret: dict[Contest, frozenset[int]]
    proven: bool
    """False if the solver met its time limit."""
    left: Graph


def cut(
    disclosure: Disclosure,
    threats: Sequence[Threat],
    limits: Limits,
    *,
    below: float | None = None,
    thorough: bool = False,
    seconds: float = TIME_LIMIT,
) -> Cuts:
    """One cut against every threat: to within the margin of public, or else to `below`.

    Rules are met first, exactly and for all secrets at once. Then every threat is scored again,
    and the cut extended, until nothing changes: a deletion can raise another secret's rank.

    A `thorough` cut is meant to hold against evaluators that were not tried. Whether a secret is
    raised or not, it also meets every rule that adds to its score, and every short path.
    """
    cutter = _Cutter(disclosure, limits, below, seconds)
    wanted = [(each.contest, cutter.telling_paths(each)) for each in threats] if thorough else []
    threats = [threat for threat in threats if not threat.is_idle(disclosure)]
    raised = [threat for threat in threats if cutter.is_raised(threat, disclosure.graph)]
    ruled = (threat for threat in raised if isinstance(threat.evaluator, RuleN))
    cutter.solve(wanted or [(each.contest, cutter.leading_paths(each)) for each in ruled])
    hopeless: set[Threat] = set()
    size = None
    while size != (size := len(cutter.edges)):
        hopeless |= {t for t in threats if t not in hopeless and not cutter.extend(t)}
    for threat in raised:
        if not cutter.by_secret.get(threat.contest) and threat not in hopeless:
            cutter.share(threat)
    by_secret = {contest: frozenset(edges) for contest, edges in cutter.by_secret.items() if edges}
    return Cuts(frozenset(cutter.edges), by_secret, cutter.proven, cutter.left)


class _Cutter:
    def __init__(
        self, disclosure: Disclosure, limits: Limits, below: float | None, seconds: float
    ) -> None:
        self.disclosure, self.limits, self.below, self.seconds = disclosure, limits, below, seconds
        self.edges: set[int] = set()
        self.by_secret: dict[Contest, set[int]] = {}
        self.proven, self.left = True, disclosure.graph

    def is_raised(self, threat: Threat, graph: Graph) -> bool:
        return self._too_high(threat, threat.exposure(graph))

    def leading_paths(self, threat: Threat) -> Numbers:
        """Those that keep a secret's best rule above its best public one."""
        return self._paths(threat, self.disclosure.graph, 1, self._tolerated(threat))

    def telling_paths(self, threat: Threat) -> Numbers:
        """Every model draws on the paths of one or two edges, whatever it makes of longer ones."""
        graph = self.disclosure.graph
        short = np.pad(
            next(paths(graph, threat.contest.own, 2)).edges,
            ((0, 0), (0, HOPS - 2)),
            constant_values=-1,
        )
        telling = self.disclosure.removable(short)
        if isinstance(threat.evaluator, RuleN):
            telling = np.r_[telling, self._paths(threat, graph, DEPTH, 0)]
        return telling

    def solve(self, wanted: Sequence[tuple[Contest, Numbers]]) -> None:
        """Take the cheapest edges that meet all of these paths."""
        groups = [group for _, group in wanted]
        edges, self.proven = hitting_set(groups, self.disclosure.sources, self.seconds)
        for contest, group in wanted:
            self._take(contest, edges.intersection(np.unique(group).tolist()))

    def extend(self, threat: Threat) -> bool:
        """Add what this threat still calls for. False if no cut was found that meets it."""
        graph = self.left
        if not self._too_high(threat, before := threat.exposure(graph)):
            return True
        if isinstance(threat.evaluator, RuleN):
            # With the rules that break ties gone too, the secret has exactly its public score.
            group = self._paths(threat, graph, DEPTH, 0)
            found, proven = hitting_set([group], self.disclosure.sources, self.seconds)
            edges, self.proven = sorted(found), self.proven and proven
        else:
            edges = self._greedy(threat, graph)
        reached = threat.exposure(graph.without(edges))
        if not self._too_high(threat, reached) or self.limits.raised(reached, before):
            self._take(threat.contest, self._pruned(threat, graph, edges, reached))
        return not self._too_high(threat, reached)

    def share(self, threat: Threat) -> None:
        """Credit a secret with those edges, cut for others, that protect it as well."""
        graph, review = self.disclosure.graph, self.disclosure.review
        near = self.edges.intersection(neighbourhood(graph, threat.contest, review).tolist())
        edges = self.edges if self.is_raised(threat, graph.without(near)) else near
        self._take(threat.contest, self._pruned(threat, graph, sorted(edges), 0))

    def _too_high(self, threat: Threat, exposure: float) -> bool:
        return self.limits.raised(threat.public, exposure) and exposure >= (self.below or 0)

    def _take(self, contest: Contest, edges: Iterable[int]) -> None:
        (own := self.by_secret.setdefault(contest, set())).update(edges)
        if fresh := own - self.edges:
            self.edges |= fresh
            self.left = self.left.without(fresh)

    def _paths(self, threat: Threat, graph: Graph, depth: int, tolerated: float) -> Numbers:
        """The review edges on each path whose rule would displace one of the best public rules."""
        rules = cast(RuleN, threat.evaluator)
        known = np.unique(rules.support(self.disclosure.public, threat.contest).rule)
        floor = max(tolerated, rules.confidence[known[depth - 1]] if len(known) >= depth else 0)
        _, rule, edges = rules.support(graph, threat.contest)
        displacing = (rules.confidence[rule] > floor) & ~np.isin(rule, known)
        return self.disclosure.removable(edges[displacing])

    def _tolerated(self, threat: Threat) -> float:
        """The confidence that still leaves enough confounds ahead to be `below`."""
        if not self.below:
            return 0
        rivals = -np.sort(-threat.evaluator.scores(self.disclosure.graph, threat.contest)[1:])
        return float(rivals[: int(1 / self.below)][-1] - 0.5 * 10**-DECIMALS)

    def _greedy(self, threat: Threat, graph: Graph) -> list[int]:
        """Delete the most dangerous edge again and again. Gives the steps to the lowest point."""
        review, cost = self.disclosure.review, self.disclosure.cost
        edges: list[int] = []
        exposures = [threat.exposure(graph)]
        while self._too_high(threat, exposures[-1]) and len(edges) < _MOST_STEPS:
            ablations = threat.evaluator.ablate(graph.without(edges), threat.contest, review)
            if not ablations:
                break
            enough = [a for a in ablations if not self._too_high(threat, exposure(a.scores))]
            cheapest = min((cost(each.edge) for each in enough), default=0)
            choices = [each for each in enough if cost(each.edge) == cheapest] or ablations
            edge, scores = min(choices, key=lambda each: danger(each.scores))
            edges.append(edge)
            exposures.append(exposure(scores))
        return edges[: int(np.argmin(exposures))]

    def _pruned(self, threat: Threat, graph: Graph, edges: list[int], reached: float) -> set[int]:
        """Give back the edges that turn out not to be needed: by halves, the dearest first."""
        kept, ordered = set(edges), sorted(edges, key=self.disclosure.cost, reverse=True)
        pending = [ordered]
        while pending:
            spare = pending.pop()
            left = threat.exposure(graph.without(kept.difference(spare)))
            if left <= reached or not self._too_high(threat, left):
                kept.difference_update(spare)
            elif half := len(spare) // 2:
                pending += spare[half:], spare[:half]
        return kept
