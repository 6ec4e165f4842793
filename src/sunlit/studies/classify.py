"""The experiments of Narvala, McDonald and Ounis, "RelDiff" (2021), on any labelled collection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score

from sunlit.errors import BadInput
from sunlit.progress import Progress, quietly
from sunlit.results import INTERNAL
from sunlit.sensitivity import linear
from sunlit.sensitivity.classifiers import CLASSIFIERS, Classifier, classifier_named
from sunlit.sensitivity.cross_validation import Crossing, Fold
from sunlit.sensitivity.ngrams import count_ngrams
from sunlit.sensitivity.stack import held_out_scores, narrowed
from sunlit.sensitivity.validation import (
    COSTS,
    Confusion,
    Flags,
    Margins,
    learnable,
    stratified_folds,
)
from sunlit.sensitivity.views import LONGEST_NGRAM, without_correspondents
from sunlit.studies.classify_graph import GraphStudy, read_background, study_graph
from sunlit.studies.collection import load

USUAL = ("default", "tc", "tc-enrich", "kgre-rotate", "concat-rotate", "reldiff-rotate")

# Words a minute for a harmless record that was not flagged, and for one that was
# (McDonald, Macdonald and Ounis, 2020, as the paper quotes them).
_CLEARED_PACE, _ALARMED_PACE = 288.13, 188.38


@dataclass(frozen=True, slots=True)
class ClassifierMeasures:
    precision: float
    recall: float
    f1: float
    bac: float
    ap: float

    @classmethod
    def of(cls, sensitive: Flags, chances: Margins, flagged: Flags, folds: Sequence[Flags]) -> Self:
        """The mean over the folds; or of all records together, if a fold has only one class."""
        if not all(0 < sensitive[held].mean() < 1 for held in folds):
            folds = [np.ones_like(sensitive)]
        rows = []
        for held in folds:
            counts = Confusion.of(sensitive[held], flagged[held])
            ap = average_precision_score(sensitive[held], chances[held])
            rows.append((counts.precision, counts.recall, counts.f1, counts.bac, ap))
        return cls(*np.mean(rows, axis=0).tolist())


@dataclass(frozen=True, slots=True)
class ClassifierComparison:
    model: str
    baseline: str
    corrected: int
    """Records that the model gets right and the baseline wrong."""
    spoilt: int
    p: float
    """McNemar's exact test, two-sided."""
    hours_saved: float
    """On harmless records, which are read faster when they are not flagged."""

    @property
    def better(self) -> bool:
        return self.corrected > self.spoilt and self.p < 0.05


@dataclass(frozen=True, slots=True)
class CostTrial:
    """How a setting of C does."""

    cost: float
    f1: float
    bac: float


@dataclass(frozen=True, slots=True)
class RelationEffect:
    """What the featured classifier gains over `tc`, among the records that state a relation."""

    relation: str
    records: int
    f1: float
    bac: float


@dataclass(frozen=True, slots=True)
class ClassifyStudy:
    models: dict[str, ClassifierMeasures]
    folds: int
    comparisons: list[ClassifierComparison]
    costs: dict[str, list[tuple[float, float]]]
    """For each of the paper's stacks and each fold, C of the relation SVM and of the stacker."""
    search: dict[int, list[CostTrial]]
    """`tc` on a validation set, by the longest n-gram."""
    regularisation: dict[str, list[CostTrial]]
    """Each of the paper's stacks on the test folds, by the stacker's C."""
    featured: str | None
    """The first classifier with RelDiff vectors, which the figures are about."""
    relations: list[RelationEffect]
    graph: GraphStudy | None
    summary: str = field(metadata=INTERNAL)


def study_classify(
    records: Path,
    labels: Path,
    models: Sequence[str] = USUAL,
    *,
    pretrain: Path | None = None,
    correspondents: bool = True,
    seed: int = 0,
    progress: Progress = quietly,
) -> ClassifyStudy:
    """Cross-validate classifiers, by name or `all`. `pretrain` is a background graph's folder."""
    chosen = _chosen(models)
    background = read_background(pretrain) if pretrain else []
    progress("Reading", 0, None)
    collection = load(records, labels)
    sensitive = collection.sensitive
    texts = (
        collection.records if correspondents else map(without_correspondents, collection.records)
    )
    progress("Extracting and embedding", 0, None)
    crossing = Crossing(
        texts,
        sensitive,
        list(chosen.values()),
        folds=collection.folds,
        background=background,
        seed=seed,
    )
    held = crossing.held()
    if not all(learnable(sensitive[~fold]) for fold in held):
        raise BadInput(
            "Each fold must leave two sensitive records and two others to train on. "
            f"Label more records, or change the folds. There are {collection.summary}"
        )
    results = {name: _Results(len(sensitive)) for name in chosen}
    for done, each in enumerate(held):
        progress("Training on folds", done, len(held))
        fold = crossing.train(each)
        for position, result in enumerate(results.values()):
            result.add(fold, position, sensitive[~each])
    progress("Analysing", 0, None)
    flagged = {name: result.flagged for name, result in results.items()}
    words = np.array([len(record.body.split()) for record in collection.records])
    stacked = {name: result for name, result in results.items() if result.costs}
    with_reldiff = (n for n, c in chosen.items() if c.embedding and c.composition == "reldiff")
    featured = min(with_reldiff, key=lambda name: chosen[name].blended, default=None)
    drawn = chosen[featured].embedding if featured else None
    return ClassifyStudy(
        {
            name: ClassifierMeasures.of(sensitive, r.chances, r.flagged, held)
            for name, r in results.items()
        },
        len(held),
        [
            compare(name, baseline, flagged, sensitive, words)
            for name, classifier in chosen.items()
            for baseline in _baselines(classifier)
            if baseline in chosen and baseline != name
        ],
        {name: result.costs for name, result in stacked.items()},
        _search(crossing, ~held[0], seed) if "tc" in chosen else {},
        {
            name: [_trial(cost, sensitive, flags) for cost, flags in result.by_cost.items()]
            for name, result in stacked.items()
        },
        featured,
        _effects(crossing, flagged[featured], flagged["tc"]) if featured and "tc" in chosen else [],
        study_graph(crossing, background, fold.spaces.get(drawn or ""), seed),
        collection.summary,
    )


def compare(
    model: str,
    baseline: str,
    flagged: Mapping[str, Flags],
    sensitive: Flags,
    words: NDArray[np.int64],
) -> ClassifierComparison:
    right, was_right = flagged[model] == sensitive, flagged[baseline] == sensitive
    corrected, spoilt = right & ~was_right, was_right & ~right
    trials = int((corrected | spoilt).sum())
    p = binomtest(int(corrected.sum()), trials).pvalue if trials else 1
    spared = words[corrected & ~sensitive].sum() - words[spoilt & ~sensitive].sum()
    hours = float(spared) * (1 / _ALARMED_PACE - 1 / _CLEARED_PACE) / 60
    return ClassifierComparison(
        model, baseline, int(corrected.sum()), int(spoilt.sum()), float(p), hours
    )


class _Results:
    """What one classifier says of each record, gathered fold by fold."""

    def __init__(self, size: int) -> None:
        self.chances, self.flagged = np.zeros(size), np.zeros(size, bool)
        self.costs: list[tuple[float, float]] = []
        self.by_cost = {cost: np.zeros(size, bool) for cost in COSTS}

    def add(self, fold: Fold, position: int, training_labels: Flags) -> None:
        stack = fold.stacks[position]
        self.chances[fold.held] = chances = stack.probabilities(fold.features)
        self.flagged[fold.held] = chances > stack.threshold
        if stack.classifier.embedding and not stack.classifier.blended:
            self.costs.append((stack.members[1].model.cost, stack.top.cost))
            training, scores = held_out_scores(stack.members), stack.scores(fold.features)
            for cost, flagged in self.by_cost.items():
                flagged[fold.held] = linear.stacker(training, training_labels, cost)(scores) > 0


def _chosen(models: Sequence[str]) -> dict[str, Classifier]:
    names = [name for each in models if (name := each.strip().lower())]
    if not names:
        raise BadInput("Name at least one classifier, such as default or tc.")
    return {name: classifier_named(name) for name in (CLASSIFIERS if "all" in names else names)}


def _baselines(classifier: Classifier) -> list[str]:
    if classifier.composition != "reldiff" or classifier.blended or not classifier.embedding:
        return ["tc"]
    return ["tc", f"kgre-{classifier.embedding}", f"concat-{classifier.embedding}"]


def _trial(cost: float, sensitive: Flags, flagged: Flags) -> CostTrial:
    counts = Confusion.of(sensitive, flagged)
    return CostTrial(cost, counts.f1, counts.bac)


def _search(crossing: Crossing, training: Flags, seed: int) -> dict[int, list[CostTrial]]:
    """The grid over n and C, with a fifth of one fold's training records for validation."""
    sensitive, gists = crossing.sensitive[training], crossing.features["gist"].indices[training]
    held = stratified_folds(sensitive, gists, seed) == 0
    if len(np.unique(sensitive[~held])) < 2:
        return {}
    terms = [crossing.documents[row].terms for row in np.flatnonzero(training)]
    sample = np.flatnonzero(~held)[linear.balanced_sample(sensitive[~held], seed)]
    found = {}
    for longest in range(1, LONGEST_NGRAM + 1):
        fitting, scoring = (
            count_ngrams([terms[row] for row in rows], longest)
            for rows in (sample, np.flatnonzero(held))
        )
        columns = np.unique(fitting.indices)
        fitting, scoring = narrowed(fitting, columns), narrowed(scoring, columns)
        models = {cost: linear.term_svm(fitting, sensitive[sample], cost, seed) for cost in COSTS}
        found[longest] = [_trial(c, sensitive[held], m(scoring) > 0) for c, m in models.items()]
    return found


def _effects(crossing: Crossing, flagged: Flags, baseline: Flags) -> list[RelationEffect]:
    stated = [{triple.relation for triple in triples} for triples in crossing.stated]
    effects = []
    for relation in sorted(set().union(*stated)):
        among = np.array([relation in relations for relations in stated])
        new, old = (Confusion.of(crossing.sensitive[among], f[among]) for f in (flagged, baseline))
        effects.append(
            RelationEffect(relation, int(among.sum()), new.f1 - old.f1, new.bac - old.bac)
        )
    return sorted(effects, key=lambda effect: -effect.records)
