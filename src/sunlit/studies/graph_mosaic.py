"""Exposure, nomination and cuts on a knowledge graph (Rollings and Oard, 2025, section 4)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from statistics import fmean
from time import process_time

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import BadInput
from sunlit.graph.predictors import predictor
from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.protocol import Predictor, Training
from sunlit.graph.predictors.training import learn
from sunlit.mosaic.findings import ChainLink, Fact, Finding, Limits, Trial, finding
from sunlit.mosaic.graph.cuts import TIME_LIMIT, Cuts, cut
from sunlit.mosaic.graph.evidence import evidence
from sunlit.mosaic.graph.exposure import nominations
from sunlit.mosaic.graph.threats import Threat
from sunlit.mosaic.measures import ExposureMeasures, fraction, fuse, measure, paired_t
from sunlit.mosaic.names import in_words
from sunlit.progress import Progress, quietly
from sunlit.records import Triple
from sunlit.results import INTERNAL
from sunlit.studies.graph_mosaic_split import Split, split

_Values = NDArray[np.float64]

ENSEMBLE = "ensemble"
CLASSES = (
    "inferable from public facts",
    "not inferable",
    "needs several redactions",
    "needs one redaction",
)

_LIMITS = Limits()
_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class CutSummary:
    """One joint cut, as one evaluator finds it."""

    removed: float
    """The mean drop in exposure."""
    fraction: float | None
    """Of the evaluator's Reducible Exposure."""
    secrets: int
    edges: int
    edges_per_secret: float | None
    proven: bool


@dataclass(frozen=True, slots=True)
class Evaluated(ExposureMeasures):
    public: float
    own_cuts: CutSummary
    others_cuts: CutSummary | None
    """A thorough cut, made by all the other models together."""
    train_seconds: float


@dataclass(frozen=True, slots=True)
class NominatorComparison:
    """A paired t-test of two nominators against one evaluator."""

    evaluator: str
    nominators: tuple[str, str]
    p: float | None


@dataclass(frozen=True, slots=True)
class GraphMosaicStudy:
    evaluators: dict[str, Evaluated]
    comparisons: tuple[NominatorComparison, ...]
    classes: dict[str, int]
    selection: str
    secrets: int
    review: int
    public: int
    solver_seconds: float
    """The solver's time limit."""
    drops: dict[str, _Values] = field(metadata=INTERNAL)
    """Each evaluator's Reducible Exposure by secret, from the rarest relation to the commonest."""
    examples: tuple[Finding, ...] = field(metadata=INTERNAL)


def study_graph_mosaic(
    triples: Sequence[Triple],
    models: Sequence[str] = ("rulen",),
    *,
    secrets: str = "random",
    count: int = 150,
    seed: int = 0,
    epochs: int | None = None,
    below: float | None = None,
    names: Mapping[str, str] | None = None,
    folder: Path | None = None,
    progress: Progress = quietly,
) -> GraphMosaicStudy:
    """Hide some triples as secrets, and measure how each model infers and protects them.

    `names` are for the entities in the examples. Trained models are kept in `folder`.
    """
    wanted = list(dict.fromkeys(name.strip().lower() for name in models))
    if not wanted:
        raise BadInput("Name at least one predictor.")
    for name in wanted:
        predictor(name, 1)
    data = split(triples, secrets, count, seed)
    focus = frozenset(contest.relation for contest in data.secrets)
    training = Training(seed, epochs, focus, progress)
    runs = [_Run(name, data, training, folder, below) for name in wanted]
    rows = {run.name: run.row([each for each in runs if each is not run]) for run in runs}
    edges, review = data.reviewed.graph.edges, int(data.reviewed.review.sum())
    frequency = np.bincount(edges[:, 1], minlength=data.reviewed.graph.relations)
    order = np.argsort([frequency[each.relation] for each in data.secrets], kind="stable")
    return GraphMosaicStudy(
        rows,
        tuple(comparison for run in runs for comparison in run.comparisons()),
        dict.fromkeys(CLASSES, 0) | Counter(_class(runs, number) for number in range(count)),
        secrets,
        count,
        review,
        len(edges) - review,
        TIME_LIMIT,
        {run.name: run.drops[run.name][order] for run in runs},
        tuple(runs[0].examples(names or {})),
    )


class _Run:
    """One model, as an evaluator and as a nominator."""

    def __init__(
        self, name: str, data: Split, training: Training, folder: Path | None, below: float | None
    ) -> None:
        self.name, self.data, self.below, self.progress = name, data, below, training.progress
        reviewed, started = data.reviewed, process_time()
        model: Predictor = learn(name, reviewed.public, training, folder)
        self.train_seconds = process_time() - started
        self.threats = [Threat.of(model, contest, reviewed) for contest in data.secrets]
        self.before: _Values = np.array(
            [threat.exposure(reviewed.graph) for threat in self.threats]
        )
        self.rankings: list[list[int]] = []
        for done, (contest, before) in enumerate(zip(data.secrets, self.before, strict=True)):
            self.progress(f"Nominating with {name}", done, len(data.secrets))
            ablations = model.ablate(reviewed.graph, contest, reviewed.review)
            self.rankings.append([each.edge for each in nominations(ablations, before)])
        self.cuts = self._cut([self])
        self.drops: dict[str, _Values] = {}

    def row(self, others: Sequence["_Run"]) -> Evaluated:
        rankings = {run.name: run.rankings for run in (self, *others)}
        if len(others) > 1:
            rankings[ENSEMBLE] = list(map(fuse, zip(*(r.rankings for r in others), strict=True)))
        self.drops = {
            name: self._drops([r[:1] for r in ranked]) for name, ranked in rankings.items()
        }
        by_cuts = self._removed(self.cuts)
        basic = measure(self.before, self.drops[self.name], by_cuts, self.drops)
        return Evaluated(
            basic.exposure,
            basic.reducible,
            basic.irreducible,
            basic.reducible_by_cuts,
            basic.nominators,
            fmean(threat.public for threat in self.threats),
            self._summary(self.cuts),
            self._summary(self._cut(others, thorough=True)) if others else None,
            self.train_seconds,
        )

    def comparisons(self) -> Iterator[NominatorComparison]:
        for pair in combinations([name for name in self.drops if name != self.name], 2):
            yield NominatorComparison(
                self.name, pair, paired_t(*(self.drops[name] for name in pair))
            )

    def examples(self, names: Mapping[str, str]) -> Iterator[Finding]:
        """The secrets whose exposure this model's cut lowers most."""
        reviewed, vocabulary = self.data.reviewed, self.data.vocabulary
        graph, left = reviewed.graph, self.cuts.left

        def named(row: NDArray[np.integer]) -> Triple:
            [(head, relation, tail)] = vocabulary.decode(row[None].astype(np.int32))
            return Triple(names.get(head, head), relation, names.get(tail, tail))

        def link(edge: int) -> ChainLink:
            triple = named(graph.edges[edge])
            return ChainLink(in_words(triple), not reviewed.review[edge], triple=triple)

        trials = {
            threat: Trial(self.name, threat.public, before, threat.exposure(left))
            for threat, before in zip(self.threats, self.before.tolist(), strict=True)
            if threat.contest in self.cuts.by_secret
        }
        best = sorted(trials, key=lambda t: (trials[t].after or 0) - (trials[t].exposure or 0))
        for threat in best[:_EXAMPLES]:
            contest, relations = threat.contest, list(vocabulary.relations)
            edges = sorted(self.cuts.by_secret[contest])
            chains = evidence(self.name, threat.evaluator, graph, contest, edges, link, relations)
            facts = [Fact(named(graph.edges[edge])) for edge in edges]
            yield finding(named(contest.triples[0]), [trials[threat]], facts, chains)

    def _cut(self, runs: Sequence["_Run"], *, thorough: bool = False) -> Cuts:
        self.progress(f"Cutting with {' and '.join(run.name for run in runs)}", 0, None)
        threats = [threat for run in runs for threat in run.threats]
        return cut(self.data.reviewed, threats, _LIMITS, below=self.below, thorough=thorough)

    def _drops(self, deleted: Sequence[Sequence[int]]) -> _Values:
        return self._drop_to(map(self.data.reviewed.graph.without, deleted))

    def _removed(self, cuts: Cuts) -> _Values:
        return self._drop_to([cuts.left] * len(self.threats))

    def _drop_to(self, graphs: Iterable[Graph]) -> _Values:
        cases = zip(self.threats, self.before, graphs, strict=True)
        return np.array([before - threat.exposure(graph) for threat, before, graph in cases])

    def _summary(self, cuts: Cuts) -> CutSummary:
        drops = self._removed(cuts)
        sizes = list(map(len, cuts.by_secret.values()))
        return CutSummary(
            fmean(drops),
            fraction(drops, self.drops[self.name]),
            len(sizes),
            len(cuts.edges),
            fmean(sizes) if sizes else None,
            cuts.proven,
        )


def _class(runs: Sequence[_Run], secret: int) -> str:
    """The paper's class for a secret.

    A model infers a secret when it ranks it first or second.
    """
    threshold = _LIMITS.threshold
    inferring = [run for run in runs if run.before[secret] >= threshold]
    newly = [run for run in inferring if run.threats[secret].public < threshold]
    if not newly:
        return CLASSES[0 if inferring else 1]
    stopped = any(run.before[secret] - run.drops[run.name][secret] < threshold for run in newly)
    return CLASSES[3 if stopped else 2]
