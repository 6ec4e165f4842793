"""Assessing secrets that are triples, against facts and what records state."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.protocol import Predictor, Rule, RulePredictor, Training
from sunlit.graph.triples import Vocabulary
from sunlit.mosaic.findings import Chain, ChainLink, Finding, Origin, Trial, finding
from sunlit.mosaic.graph.cuts import TIME_LIMIT, Cuts, cut
from sunlit.mosaic.graph.evidence import evidence
from sunlit.mosaic.graph.exposure import CONFOUNDS, contests, exposure
from sunlit.mosaic.graph.threats import ReviewGraph, Threat
from sunlit.mosaic.names import in_words, key
from sunlit.mosaic.options import MosaicOptions
from sunlit.mosaic.rules import WrittenRule, relations_in, with_symmetries
from sunlit.records import Place, Triple

STATED = "stated"
"""Stands for an evaluator where a secret needs no inferring."""

_Stated = tuple[Triple, Origin]


@dataclass(frozen=True, slots=True)
class _SourcedGraph:
    """A graph that knows the origins of each edge. The public edges come first."""

    graph: Graph
    edges: dict[Triple, int]
    stated: list[list[_Stated]]
    public: int

    def sources(self, edge: int) -> list[Origin]:
        return list(dict.fromkeys(origin for _, origin in self.stated[edge]))

    def link(self, edge: int) -> ChainLink:
        triple, _ = self.stated[edge][0]
        places = tuple(each for each in self.sources(edge) if isinstance(each, Place))
        return ChainLink(in_words(triple), edge < self.public, places, triple)


class TripleCheck:
    """The check on triples. It learns from the public ones once, and can then assess any others.

    Confounds are drawn from `known`, which is every triple whether withheld or not, so that a
    decision or a redaction never changes them.
    """

    def __init__(
        self,
        secrets: Sequence[Triple],
        public: Iterable[_Stated],
        known: Iterable[Triple],
        options: MosaicOptions,
    ) -> None:
        self._options, self._public = options, _grouped(public)
        true = {*map(key, set(known)), *self._public}
        entities = {name for head, _, tail in true for name in (head, tail)}
        relations = relations_in(options.rules).union(triple.relation for triple in true)
        self._vocabulary = vocabulary = Vocabulary(_numbered(entities), _numbered(relations))
        self._relations = list(vocabulary.relations)
        self._learnt = {triple.relation for triple in self._public}
        self._ruled = {rule.relation for rule in options.rules}
        keys = [each for each in map(key, secrets) if vocabulary.knows(each)]
        drawn = contests(keys, vocabulary, vocabulary.encode(true), options.seed)
        self._contests = dict(zip(keys, drawn, strict=True))
        graph = self._sourced({}).graph
        self._evaluators = {name: self._trained(name, graph) for name in options.predictors}
        self._from_public = {
            secret: {
                name: exposure(evaluator.scores(graph, contest))
                for name, evaluator in self._evaluators.items()
                if not self._obstacle(secret, name)
            }
            for secret, contest in self._contests.items()
            if secret not in self._public
        }

    def assess(
        self, secrets: Sequence[Triple], proposed: Iterable[_Stated], *, explained: bool = True
    ) -> list[Finding]:
        """A finding for each of these secrets, with cuts that are made for all of them together."""
        sourced, options = self._sourced(_grouped(proposed)), self._options
        threats = {secret: self._threats(secret) for secret in map(key, secrets)}
        stated = (sourced.edges[secret] for secret in threats.keys() & sourced.edges.keys())
        reviewed = ReviewGraph(
            sourced.graph.without(edge for edge in stated if edge >= sourced.public),
            np.arange(len(sourced.edges)) >= sourced.public,
            sourced.sources,
        )
        options.progress("Finding cuts", 0, None)
        every = [threat for each in threats.values() for threat in each.values()]
        cuts = cut(reviewed, every, options.limits, below=options.below, thorough=options.thorough)
        return [
            self._finding(secret, threats[key(secret)], sourced, cuts, explained=explained)
            for secret in secrets
        ]

    def _sourced(self, proposed: dict[Triple, list[_Stated]]) -> _SourcedGraph:
        keys = [*sorted(self._public), *sorted(proposed.keys() - self._public.keys())]
        known, stated = self._vocabulary, proposed | self._public
        graph = Graph.of(known.encode(keys), len(known.entities) + 1, len(known.relations))
        edges = {triple: edge for edge, triple in enumerate(keys)}
        return _SourcedGraph(graph, edges, [stated[triple] for triple in keys], len(self._public))

    def _trained(self, name: str, public: Graph) -> Predictor:
        options = self._options
        focus = frozenset(contest.relation for contest in self._contests.values())
        training = Training(options.seed, focus=focus, progress=options.progress)
        evaluator = options.learn(name, public, training)
        if isinstance(evaluator, RulePredictor):
            evaluator.adopt(map(self._encoded, with_symmetries(options.rules)))
        return evaluator

    def _encoded(self, rule: WrittenRule) -> Rule:
        number = self._vocabulary.relations
        labels = (2 * number[step.relation] + step.backwards for step in rule.path)
        return Rule(number[rule.relation], tuple(labels), rule.confidence)

    def _threats(self, secret: Triple) -> dict[str, Threat]:
        """Each evaluator's threat, to be cut back to the highest public exposure among them all."""
        public = self._from_public.get(secret, {})
        return {
            name: Threat.of(self._evaluators[name], self._contests[secret], max(public.values()))
            for name in public
        }

    def _finding(
        self,
        secret: Triple,
        threats: dict[str, Threat],
        sourced: _SourcedGraph,
        cuts: Cuts,
        *,
        explained: bool,
    ) -> Finding:
        own, graph, trials = key(secret), sourced.graph, []
        stated = [sourced.edges[own]] if own in sourced.edges else []
        chains = [Chain(STATED, (sourced.link(edge),), score=1.0) for edge in stated]
        if own in self._public:
            note = "Public material states it, so no cut helps."
            return finding(secret, [Trial(STATED, 1.0, 1.0, 1.0)], (), chains, note)
        edges = cuts.by_secret.get(self._contests[own], frozenset()) if threats else frozenset()
        for name, evaluator in self._evaluators.items():
            if not (threat := threats.get(name)):
                failure = self._obstacle(own, name)
                trials.append(Trial(name, exposure=1.0 if stated else None, failure=failure))
                continue
            before, after = 1.0 if stated else threat.exposure(graph), threat.exposure(cuts.left)
            trials.append(Trial(name, self._from_public[own][name], before, after))
            if explained:
                chains += evidence(
                    name, evaluator, graph, threat.contest, edges, sourced.link, self._relations
                )
        places = (where for edge in sorted({*edges, *stated}) for where in sourced.sources(edge))
        notes = self._notes(own, trials, proven=cuts.proven or not edges)
        return finding(secret, trials, dict.fromkeys(places), _distinct(chains), " ".join(notes))

    def _obstacle(self, secret: Triple, name: str) -> str | None:
        """Why an evaluator can say nothing of a secret. Its silence would pass for safety."""
        for end, entity in (("head", secret.head), ("tail", secret.tail)):
            if entity not in self._vocabulary.entities:
                return (
                    f"Its {end} is in no fact, and in no triple read from a record. "
                    "Check the spelling, or put the secret as a question."
                )
        if secret.relation not in self._vocabulary.relations:
            return (
                "Its relation is in no fact and no rule. Check the spelling against "
                "`sunlit rules`, add a rule, or put the secret as a question."
            )
        takes_rules = isinstance(self._evaluators[name], RulePredictor)
        if secret.relation in self._learnt or (takes_rules and secret.relation in self._ruled):
            return None
        remedy = "Add public facts" + (", or a rule." if takes_rules else ".")
        return f"No public fact has its relation, so {name} has nothing to go on. {remedy}"

    def _notes(self, secret: Triple, trials: Collection[Trial], *, proven: bool) -> Iterator[str]:
        if any(trial.failure for trial in trials):
            return
        limits, below = self._options.limits, self._options.below or 0
        public = max(trial.public or 0 for trial in trials)
        after = max(trial.after or 0 for trial in trials)
        if public >= limits.threshold and not limits.raised(public, 1):
            yield "Public material alone gives it away, so no cut helps."
        elif limits.raised(public, after) and after >= below:
            yield "No cut was found that brings it back to its public exposure."
        if not proven:
            yield f"The solver stopped at {TIME_LIMIT:.0f} s, so a smaller cut may exist."
        contest, stranger = self._contests[secret], len(self._vocabulary.entities)
        if (contest.triples[:, ::2] == stranger).any():
            yield (
                f"Too few names are known to make {CONFOUNDS} plausible rival guesses, "
                "so its exposure may be overstated."
            )


def _distinct(chains: Iterable[Chain]) -> Iterable[Chain]:
    """One chain for each set of sources, since a sentence may state a relation both ways round."""
    by_source: dict[Hashable, Chain] = {}
    for chain in chains:
        sources = tuple(link.places or link.triple for link in chain.links)
        by_source.setdefault((chain.evaluator, sources), chain)
    return by_source.values()


def _grouped(stated: Iterable[_Stated]) -> dict[Triple, list[_Stated]]:
    grouped: dict[Triple, list[_Stated]] = {}
    for triple, origin in stated:
        grouped.setdefault(key(triple), []).append((triple, origin))
    return grouped


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(names))}
