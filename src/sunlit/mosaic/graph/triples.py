"""Assessing secrets that are triples, against facts and what records state."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.contract import Contest, Predictor, Training
from sunlit.graph.predictors.rulen import Rule, RuleN
from sunlit.graph.triples import Vocabulary
from sunlit.mosaic.claims import Claim
from sunlit.mosaic.findings import Chain, Finding, Link, Trial, finding
from sunlit.mosaic.graph.cuts import TIME_LIMIT, Disclosure, Threat, cut
from sunlit.mosaic.graph.evidence import evidence
from sunlit.mosaic.graph.exposure import CONFOUNDS, contests, exposure
from sunlit.mosaic.graph.learning import learn
from sunlit.mosaic.graph.names import in_words, key
from sunlit.mosaic.graph.rules import WrittenRule, relations_in, with_symmetries
from sunlit.mosaic.options import Options
from sunlit.records import Place, Triple

STATED = "stated"
"""Stands for an evaluator where a secret needs no inferring."""


class TripleCheck:
    """Learns from the public claims once, and can then assess any proposal.

    Confounds are drawn from `known`, which is every triple whether withheld or not, so that a
    decision or a redaction never changes them.
    """

    def __init__(
        self,
        secrets: Sequence[Triple],
        public: Iterable[Claim],
        known: Iterable[Triple],
        options: Options,
    ) -> None:
        self._secrets, self._options, self._public = secrets, options, _grouped(public)
        true = sorted({*map(key, known), *self._public})
        entities = {name for head, _, tail in true for name in (head, tail)}
        relations = relations_in(options.rules).union(triple.relation for triple in true)
        self._vocabulary = vocabulary = Vocabulary(_numbered(entities), _numbered(relations))
        keys = [each for each in map(key, secrets) if vocabulary.knows(each)]
        drawn = contests(keys, vocabulary, vocabulary.encode(true), options.seed)
        self._contests = dict(zip(keys, drawn, strict=True))
        self._learnt = {triple.relation for triple in self._public}
        self._ruled = {rule.relation for rule in options.rules}
        graph = self._graph(sorted(self._public))
        self._evaluators = {name: self._trained(name, graph) for name in options.predictors}
        self._from_public = self._exposures(graph, self._public)

    def assess(self, proposed: Iterable[Claim]) -> list[Finding]:
        """A finding for each secret, with cuts that are made for all of them together."""
        review = {k: claims for k, claims in _grouped(proposed).items() if k not in self._public}
        keys = [*sorted(self._public), *sorted(review)]
        claims, graph = self._public | review, self._graph(keys)
        stated = {each: edge for edge, each in enumerate(keys) if each in self._contests}
        outright = {edge for each, edge in stated.items() if each in review}
        disclosure = Disclosure(
            graph.without(outright),
            np.arange(len(keys)) >= len(self._public),
            np.array([len(claims[each]) for each in keys], float),
        )
        options = self._options
        options.progress("Finding cuts", 0, None)
        cuts = cut(disclosure, self._threats(), options.limits, below=options.below)
        before = self._exposures(graph, claims)
        after = self._exposures(disclosure.graph.without(cuts.edges), self._public)
        relations = list(self._vocabulary.relations)

        def link(edge: int) -> Link:
            sources = claims[keys[edge]]
            places = tuple(where for _, where in sources if isinstance(where, Place))
            triple = sources[0].triple
            return Link(in_words(triple), not disclosure.review[edge], places, triple)

        def found(secret: Triple) -> Finding:
            own, chains = key(secret), []
            contest = self._contests.get(own)
            edges = set(cuts.by_secret.get(contest, ())) if contest else set()
            if own in stated:
                chains.append(Chain(STATED, (link(stated[own]),), score=1.0))
            trials = []
            for name, evaluator in self._evaluators.items():
                if contest and (own, name) in before:
                    at = own, name
                    trials.append(Trial(name, self._from_public[at], before[at], after[at]))
                    chains += evidence(name, evaluator, graph, contest, edges, link, relations)
                else:
                    level = 1.0 if own in stated else None
                    trials.append(Trial(name, exposure=level, failure=self._obstacle(own, name)))
            notes = self._notes(contest, trials, proven=cuts.proven or not edges)
            edges |= {stated.get(own, -1)} & outright
            places = dict.fromkeys(w for edge in sorted(edges) for _, w in claims[keys[edge]])
            return finding(secret, trials, places, chains, " ".join(notes))

        return [found(secret) for secret in self._secrets]

    def _graph(self, keys: Sequence[Triple]) -> Graph:
        known = self._vocabulary
        return Graph.of(known.encode(keys), len(known.entities) + 1, len(known.relations))

    def _trained(self, name: str, public: Graph) -> Predictor:
        options = self._options
        focus = frozenset(contest.relation for contest in self._contests.values())
        training = Training(options.seed, focus=focus, progress=options.progress)
        evaluator = learn(name, public, training, options.folder)
        if isinstance(evaluator, RuleN):
            evaluator.adopt(map(self._encoded, with_symmetries(options.rules)))
        return evaluator

    def _encoded(self, rule: WrittenRule) -> Rule:
        number = self._vocabulary.relations
        labels = (2 * number[step.relation] + step.backwards for step in rule.path)
        return Rule(number[rule.relation], tuple(labels), rule.confidence)

    def _obstacle(self, secret: Triple, name: str) -> str | None:
        """Why an evaluator can say nothing of a secret. Its silence would pass for safety."""
        for end, entity in (("head", secret.head), ("tail", secret.tail)):
            if entity not in self._vocabulary.entities:
                return (
                    f"Its {end} is in no fact, and in no triple read from a record. "
                    "Check the spelling, or put the secret as a question."
                )
        if secret.relation not in self._vocabulary.relations:
            return "Its relation is in no fact and no rule. Check the spelling, or add a rule."
        if secret.relation in self._learnt or (name == "rulen" and secret.relation in self._ruled):
            return None
        remedy = "Add public facts" + (", or a rule." if name == "rulen" else ".")
        return f"No public fact has its relation, so {name} has nothing to go on. {remedy}"

    def _exposures(
        self, graph: Graph, stated: Collection[Triple]
    ) -> dict[tuple[Triple, str], float]:
        """By secret and evaluator. One that is `stated` is fully exposed, whatever its rank."""
        return {
            (secret, name): 1.0 if secret in stated else exposure(evaluator.scores(graph, contest))
            for secret, contest in self._contests.items()
            for name, evaluator in self._evaluators.items()
            if not self._obstacle(secret, name)
        }

    def _threats(self) -> list[Threat]:
        """Nothing is gained by holding one evaluator below what another gets from public facts."""
        highest: defaultdict[Triple, float] = defaultdict(float)
        for (secret, _), public in self._from_public.items():
            highest[secret] = max(highest[secret], public)
        return [
            Threat(self._evaluators[name], self._contests[secret], highest[secret])
            for secret, name in self._from_public
        ]

    def _notes(self, contest: Contest | None, trials: list[Trial], *, proven: bool) -> list[str]:
        if not contest or any(trial.failure for trial in trials):
            return []
        notes, options = [], self._options
        public = max(trial.public or 0 for trial in trials)
        after = max(trial.after or 0 for trial in trials)
        if public >= options.limits.threshold and not options.limits.raised(public, 1):
            notes.append("Public material alone gives it away, so no cut helps.")
        elif options.limits.raised(public, after) and after >= (options.below or 0):
            notes.append("No cut was found that brings it back to its public exposure.")
        if not proven:
            notes.append(f"The solver stopped at {TIME_LIMIT:.0f} s, so a smaller cut may exist.")
        strangers = (contest.triples == len(self._vocabulary.entities))[:, ::2].sum()
        if strangers:
            notes.append(
                f"There are too few entities for {CONFOUNDS} confounds, "
                f"so {strangers} of them are strangers to every fact."
            )
        return notes


def _grouped(claims: Iterable[Claim]) -> dict[Triple, list[Claim]]:
    grouped: dict[Triple, list[Claim]] = {}
    for claim in dict.fromkeys(claims):
        grouped.setdefault(key(claim.triple), []).append(claim)
    return grouped


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(names))}
