"""The paths by which an evaluator reaches a secret."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.paths import paths
from sunlit.graph.predictors.protocol import HOPS, Contest, Predictor, RulePredictor
from sunlit.mosaic.findings import Chain, ChainLink
from sunlit.mosaic.names import relation_in_words
from sunlit.mosaic.rules import Step, WrittenRule

_BEST = 3
_MOST = 8


def evidence(
    name: str,
    evaluator: Predictor,
    graph: Graph,
    contest: Contest,
    cut: Collection[int],
    link: Callable[[int], ChainLink],
    relations: Sequence[str],
) -> Iterator[Chain]:
    """The best few paths, and one through each edge of the cut.

    A neural evaluator does not say which paths it used, so for it the shortest stand in.
    """
    if isinstance(evaluator, RulePredictor):
        _, rules, found = evaluator.support(graph, contest)
        for row in _telling(found, cut):
            relation, labels, confidence = evaluator.rule(rules[row])
            steps = (Step(relation_in_words(relations[n // 2]), n % 2 == 1) for n in labels)
            rule = WrittenRule(relation_in_words(relations[relation]), tuple(steps), confidence)
            yield Chain(name, _links(found[row], link), str(rule), confidence)
    else:
        found = next(paths(graph, contest.own, HOPS)).edges
        found = found[np.argsort((found >= 0).sum(1), kind="stable")]
        yield from (Chain(name, _links(found[row], link)) for row in _telling(found, cut))
        # Such an edge says what kind of thing an end is, without leading to the other.
        aside = sorted(set(cut).difference(found.ravel().tolist()))
        yield from (Chain(name, (link(edge),)) for edge in aside[:_MOST])


def _telling(found: Numbers, cut: Collection[int]) -> list[int]:
    edges, places = np.unique(found, return_index=True)
    firsts = places[np.isin(edges, list(cut))] // HOPS
    return sorted({*range(min(_BEST, len(found))), *firsts.tolist()})[:_MOST]


def _links(path: Numbers, link: Callable[[int], ChainLink]) -> tuple[ChainLink, ...]:
    return tuple(link(edge) for edge in path.tolist() if edge >= 0)
