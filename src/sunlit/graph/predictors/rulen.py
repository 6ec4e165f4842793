"""RuleN (Meilicke et al., 2018): rules that infer a relation from a path."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.paths import body_of, guide_to, labels_of, paths, sample_pairs
from sunlit.graph.predictors.protocol import (
    HOPS,
    Ablation,
    Contest,
    Firings,
    Rule,
    Scores,
    Training,
)
from sunlit.weights import Arrays

_SAMPLED_TRIPLES = 1000
_RULES_PER_RELATION = 500
# Added to a rule's pairs, so that one seen once and right once is not taken as certain.
_DOUBT = 5
_DEPTH, _DECIMALS = 3, 4


# Each is too small to outweigh a step in the confidence before it.
_WEIGHTS = 10.0 ** (-(_DECIMALS + 1) * np.arange(_DEPTH))


_NO_FIRINGS = Firings(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, HOPS), np.int64))


class RuleN:
    """Path rules, each with a confidence that is estimated on a sample.

    confidence(r ← path) = pairs with the path and r ÷ (pairs with the path + 5)

    A triple scores its best rule's confidence; the next two rules break ties. Deleting an edge
    can therefore only lower a score.
    """

    FOCUSES: ClassVar[bool] = True
    DEPTH: ClassVar[int] = _DEPTH
    DECIMALS: ClassVar[int] = _DECIMALS

    def __init__(self, relations: int) -> None:
        self.relations = relations
        self._index(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))

    def fit(self, graph: Graph, training: Training) -> None:
        random = np.random.default_rng(training.seed)
        edges = random.permutation(graph.edges[graph.present]).astype(np.int64)
        order = random.permutation(graph.entities)
        learnt = [r for r in np.unique(edges[:, 1]).tolist() if r in (training.focus or {r})]
        rules: list[Rule] = []
        for done, relation in enumerate(learnt):
            training.progress("Learning rules", done, len(learnt))
            examples = edges[edges[:, 1] == relation][:_SAMPLED_TRIPLES]
            rules += _learn(graph, relation, examples, order)
        self.adopt(rules)

    def adopt(self, rules: Iterable[Rule]) -> None:
        """Add rules. One that is known already keeps the higher of its confidences."""
        added = list(rules)
        bodies = [body_of(rule.labels, self.relations) for rule in added]
        self._index(
            np.r_[self._relation, np.array([rule.relation for rule in added], np.int64)],
            np.r_[self._body, np.array(bodies, np.int64)],
            np.r_[self.confidence, [rule.confidence for rule in added]],
        )

    def rule(self, number: int) -> Rule:
        [labels] = labels_of(self._body[[number]], self.relations, HOPS).tolist()
        path = tuple(label for label in labels if label >= 0)
        return Rule(int(self._relation[number]), path, float(self.confidence[number]))

    def firings(self, graph: Graph, triples: Numbers) -> Iterator[Firings]:
        """The firings of triples that share one relation, in batches that never split a triple."""
        if (relation := int(triples[0, 1])) not in self._of_relation:
            return
        own, guide = self._of_relation[relation]
        bodies = self._body[own]
        for found in paths(graph, triples, HOPS, guide):
            place = np.searchsorted(bodies[:-1], found.body)
            [fired] = np.nonzero(bodies[place] == found.body)
            triple, rule = found.triple[fired], own[place[fired]]
            order = np.lexsort((rule, triple))
            yield Firings(triple[order], rule[order], found.edges[fired[order]])

    def support(self, graph: Graph, contest: Contest) -> Firings:
        """The firings of the contest's own triple."""
        return next(self.firings(graph, contest.own), _NO_FIRINGS)

    def scores(self, graph: Graph, contest: Contest) -> Scores:
        scores = np.zeros(len(contest.triples))
        for triple, rule, _ in self.firings(graph, contest.triples):
            self._add(scores, triple, rule)
        return scores

    def ablate(self, graph: Graph, contest: Contest, removable: Mask) -> list[Ablation]:
        """Delete each edge that is on every path of a rule that counts. No other can matter."""
        triple, rule, edges = self.support(graph, contest)
        suspects = {
            edge
            for first in _leaders(triple, rule)[0]
            for edge in edges[first].tolist()
            if edge >= 0 and removable[edge] and (edges[rule == rule[first]] == edge).any(1).all()
        }
        ablations = [Ablation(edge, np.zeros(len(contest.triples))) for edge in sorted(suspects)]
        for triple, rule, edges in self.firings(graph, contest.triples) if suspects else ():
            for edge, scores in ablations:
                standing = (edges != edge).all(1)
                self._add(scores, triple[standing], rule[standing])
        return ablations

    def arrays(self) -> Arrays:
        return {"relation": self._relation, "body": self._body, "confidence": self.confidence}

    def restore(self, arrays: Arrays) -> None:
        self._index(**arrays)

    def _add(self, scores: Scores, triple: Numbers, rule: Numbers) -> None:
        rows, places = _leaders(triple, rule)
        np.add.at(scores, triple[rows], self.confidence[rule[rows]] * _WEIGHTS[places])

    def _index(self, relation: Numbers, body: Numbers, confidence: Scores) -> None:
        """Number the rules from the most confident down, and sort each relation's by body."""
        order = np.argsort(-confidence, kind="stable")
        _, firsts = np.unique(np.c_[relation, body][order], axis=0, return_index=True)
        kept = order[np.sort(firsts)]
        self._relation, self._body = relation[kept], body[kept]
        self.confidence = confidence[kept].round(_DECIMALS)
        by_body = np.lexsort((self._body, self._relation))
        relations, starts = np.unique(self._relation[by_body], return_index=True)
        groups = np.split(by_body, starts)[1:]
        self._of_relation = {
            number: (own, guide_to(self._body[own], self.relations, HOPS))
            for number, own in zip(relations.tolist(), groups, strict=True)
        }


def _learn(graph: Graph, relation: int, examples: Numbers, order: Numbers) -> Iterator[Rule]:
    # One batch is sample enough: it ends early only where each example has many paths.
    found = next(paths(graph, examples, HOPS))
    bodies, body = np.unique(found.body, return_inverse=True)
    support = np.bincount(np.unique(body * len(examples) + found.triple) // len(examples))
    best = np.argsort(-support, kind="stable")[:_RULES_PER_RELATION]
    labels = labels_of(bodies[best], graph.relations, HOPS)
    pairs, right = sample_pairs(graph, relation, labels, order).T
    for path, confidence in zip(labels.tolist(), (right / (pairs + _DOUBT)).tolist(), strict=True):
        if confidence:
            yield Rule(relation, tuple(label for label in path if label >= 0), confidence)


def _leaders(triple: Numbers, rule: Numbers) -> tuple[Numbers, Numbers]:
    """The first firing of each rule that counts towards a score, and that rule's place."""
    new = np.ones(len(rule), bool)
    new[1:] = (triple[1:] != triple[:-1]) | (rule[1:] != rule[:-1])
    [rows] = new.nonzero()
    places = np.arange(len(rows)) - np.searchsorted(triple[rows], triple[rows])
    counted = places < _DEPTH
    return rows[counted], places[counted]
