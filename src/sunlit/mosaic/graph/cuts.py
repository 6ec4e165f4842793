"""Cuts: the cheapest review edges without which no secret is much more exposed than it was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.paths import paths
from sunlit.graph.predictors.protocol import HOPS, Contest, neighbourhood
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.graph.hitting_set import hitting_set
from sunlit.mosaic.graph.threats import Goal, ReviewGraph, Threat

TIME_LIMIT = 20.0
"""The seconds that the solver may take to prove a cut the cheapest."""


@dataclass(frozen=True, slots=True)
class Cuts:
    """The edges to withhold, and the graph that is left."""

    edges: frozenset[int]
    """An edge that several secrets share is here once."""
    by_secret: dict[Contest, frozenset[int]]
    proven: bool
    """False if the solver met its time limit."""
    left: Graph


def cut(
    reviewed: ReviewGraph,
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
    goal = Goal(limits, below, seconds)
    cutter = _Cutter(reviewed, goal)
    wanted = [(each.contest, cutter.thorough_paths(each)) for each in threats] if thorough else []
    threats = [threat for threat in threats if not threat.is_idle(reviewed)]
    raised = [threat for threat in threats if cutter.is_raised(threat, reviewed.graph)]
    cutter.solve(wanted or [(each.contest, each.leading_paths(reviewed, goal)) for each in raised])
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
    """A cut as it grows, and the graph that it leaves."""

    def __init__(self, reviewed: ReviewGraph, goal: Goal) -> None:
        self.reviewed, self.goal = reviewed, goal
        self.edges: set[int] = set()
        self.by_secret: dict[Contest, set[int]] = {}
        self.proven, self.left = True, reviewed.graph

    def is_raised(self, threat: Threat, graph: Graph) -> bool:
        return self.goal.is_missed(threat.public, threat.exposure(graph))

    def thorough_paths(self, threat: Threat) -> Numbers:
        """The paths that add to the score, and those of one or two edges, which any model uses."""
        graph = self.reviewed.graph
        short = next(paths(graph, threat.contest.own, 2)).edges
        padded = np.pad(short, ((0, 0), (0, HOPS - 2)), constant_values=-1)
        return np.vstack(
            [self.reviewed.removable(padded), threat.scoring_paths(self.reviewed, graph)]
        )

    def solve(self, wanted: Sequence[tuple[Contest, Numbers]]) -> None:
        """Take the cheapest edges that meet all of these paths."""
        groups = [group for _, group in wanted]
        edges, self.proven = hitting_set(groups, self.reviewed.sources, self.goal.seconds)
        for contest, group in wanted:
            self._take(contest, edges.intersection(np.unique(group).tolist()))

    def extend(self, threat: Threat) -> bool:
        """Add the edges that this threat still calls for, and say whether it is then met."""
        graph = self.left
        if not self.is_raised(threat, graph):
            return True
        edges, proven = threat.edges_to_cut(self.reviewed, graph, self.goal)
        self.proven &= proven
        reached = threat.exposure(graph.without(edges))
        is_met = not self.goal.is_missed(threat.public, reached)
        if is_met or self.goal.limits.raised(reached, threat.exposure(graph)):
            self._take(threat.contest, self._pruned(threat, graph, edges, reached))
        return is_met

    def share(self, threat: Threat) -> None:
        """Credit a secret with those edges, cut for others, that protect it as well."""
        graph, review = self.reviewed.graph, self.reviewed.review
        near = self.edges.intersection(neighbourhood(graph, threat.contest, review).tolist())
        edges = self.edges if self.is_raised(threat, graph.without(near)) else near
        self._take(threat.contest, self._pruned(threat, graph, sorted(edges), 0))

    def _take(self, contest: Contest, edges: Iterable[int]) -> None:
        (own := self.by_secret.setdefault(contest, set())).update(edges)
        if fresh := own - self.edges:
            self.edges |= fresh
            self.left = self.left.without(fresh)

    def _pruned(self, threat: Threat, graph: Graph, edges: list[int], reached: float) -> set[int]:
        """The edges that turn out to be needed. Others are given back by halves, dearest first."""
        kept, ordered = set(edges), sorted(edges, key=self.reviewed.cost, reverse=True)
        pending = [ordered]
        while pending:
            spare = pending.pop()
            left = threat.exposure(graph.without(kept.difference(spare)))
            if left <= reached or not self.goal.is_missed(threat.public, left):
                kept.difference_update(spare)
            elif half := len(spare) // 2:
                pending += spare[half:], spare[:half]
        return kept
