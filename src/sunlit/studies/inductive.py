"""Link prediction among unseen entities (Teru et al., 2020), and Focused GraIL's Table 4."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import fmean
from time import process_time

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import BadInput
from sunlit.formats.triples import read_triples
from sunlit.graph.predictors import predictor
from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.protocol import Contest, Predictor, Training
from sunlit.graph.predictors.training import learn
from sunlit.graph.ranking import rank
from sunlit.graph.triples import Edges, Vocabulary
from sunlit.mosaic.graph.exposure import contests, exposure, nominations
from sunlit.mosaic.measures import paired_t
from sunlit.progress import Progress, quietly
from sunlit.reports import Report, Table

_SAMPLE = 50
_DRAWS = 200


@dataclass(frozen=True, slots=True)
class Focus:
    """One GraIL for each relation, against one for all. Exposures are means over the relations."""

    relations: int
    exposure: float
    full_exposure: float
    full_train_seconds: float
    wins: int
    losses: int
    p: float | None
    nominated: int
    """The test triples for which both nominate an edge."""
    alike: int


@dataclass(frozen=True, slots=True)
class InductiveStudy:
    model: str
    mrr: float
    hits10: float
    hits10_sampled: float
    train_seconds: float
    """Of the processor."""
    triples: int
    focus: Focus | None = None

    def report(self) -> Report:
        figures = (f"{value:.3f}" for value in (self.mrr, self.hits10, self.hits10_sampled))
        blocks: list[str | Table] = [
            Table(
                f"{self.triples:,} test triples among unseen entities, ranked from both ends",
                ["Model", "MRR>", "Hits@10>", f"Hits@10 of {_SAMPLE}>", "Training (s)>"],
                [(self.model, *figures, f"{self.train_seconds:.1f}")],
            )
        ]
        if focus := self.focus:
            each = self.train_seconds / focus.relations
            rows = [
                ("grail", f"{focus.full_exposure:.3f}", f"{focus.full_train_seconds:.1f}"),
                ("focused-grail", f"{focus.exposure:.3f}", f"{each:.1f}"),
            ]
            test = "no t-test can be made" if focus.p is None else f"p = {focus.p:.3f}"
            blocks += [
                Table(
                    f"Exposure, averaged over {focus.relations} relations",
                    ["Model", "Exposure>", "Training one model (s)>"],
                    rows,
                ),
                f"Focusing raises the exposure of {focus.wins} relations and lowers that of "
                f"{focus.losses}; {test}. Where both nominate an edge, it is the same one for "
                f"{focus.alike} of {focus.nominated} triples.",
            ]
        return Report("Inductive link prediction", blocks)


def study_inductive(
    folder: Path,
    inductive: Path,
    model: str,
    *,
    seed: int = 0,
    epochs: int | None = None,
    progress: Progress | None = None,
) -> InductiveStudy:
    """Train on `folder`/train.txt. Then rank `inductive`/test.txt, given its train.txt.

    `focused-grail` trains one model for each relation that is tested.
    """
    name, watch = model.strip().lower(), progress or quietly
    predictor(name, 1)
    taught = read_triples(folder / "train.txt")
    given, asked = (read_triples(inductive / f"{part}.txt") for part in ("train", "test"))
    valid = read_triples(path) if (path := inductive / "valid.txt").exists() else []
    relations = Vocabulary.of(taught, given, valid, asked).relations
    if unseen := {each.relation for each in asked} - {each.relation for each in taught}:
        raise BadInput(
            f"{inductive / 'test.txt'} asks about {min(unseen)!r}, "
            f"a relation that {folder / 'train.txt'} never shows."
        )
    old = Vocabulary(Vocabulary.of(taught).entities, relations)
    new = Vocabulary(Vocabulary.of(given, valid, asked).entities, relations)
    public = Graph.of(old.encode(taught), len(old.entities), len(relations))
    graph = Graph.of(new.encode(given), len(new.entities) + 1, len(relations))
    test, true = new.encode(asked), new.encode(chain(given, valid, asked))

    def trained(name: str, *focus: int) -> Predictor:
        return learn(name, public, Training(seed, epochs, frozenset(focus), watch))

    tested, started = np.unique(test[:, 1]).tolist(), process_time()
    if focused := name == "focused-grail":
        models = {relation: trained(name, relation) for relation in tested}
    else:
        models = dict.fromkeys(tested, trained(name))
    seconds = process_time() - started
    ranks, sampled = _ranks(models, graph, test, true, seed, watch)
    secrets = list(contests(asked, new, true, seed)) if focused else []
    return InductiveStudy(
        name,
        float((1 / ranks).mean()),
        float((ranks <= 10).mean()),
        float((sampled <= 10).mean()),
        seconds,
        len(test),
        _focus(models, lambda: trained("grail"), graph, secrets) if focused else None,
    )


def _ranks(
    models: Mapping[int, Predictor],
    graph: Graph,
    test: Edges,
    true: Edges,
    seed: int,
    progress: Progress,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each end's rank among all false entities, and among each of many samples of 49."""
    random, everyone = np.random.default_rng(seed), np.arange(graph.entities - 1)
    ranks, sampled = [], []
    for done, (head, relation, tail) in enumerate(test.tolist()):
        progress("Ranking", done, len(test))
        alike = true[true[:, 1] == relation]
        heads = np.setdiff1d(everyone, alike[alike[:, 2] == tail, 0])
        tails = np.setdiff1d(everyone, alike[alike[:, 0] == head, 2])
        scores = models[relation].scores(graph, Contest(head, relation, tail, heads, tails))
        for rivals in np.split(scores[1:], [len(heads)]):
            draws = random.permuted(np.tile(rivals, (_DRAWS, 1)), axis=1)[:, : _SAMPLE - 1]
            ranks.append(rank(scores[0], rivals))
            sampled.append(rank(scores[0], draws))
    return np.array(ranks), np.array(sampled)


def _focus(
    focused: Mapping[int, Predictor],
    train_full: Callable[[], Predictor],
    graph: Graph,
    secrets: list[Contest],
) -> Focus:
    started = process_time()
    full, seconds = train_full(), process_time() - started
    exposures: dict[int, list[list[float]]] = {relation: [] for relation in focused}
    pairs = []
    for contest in secrets:
        both = focused[contest.relation], full
        before = [exposure(model.scores(graph, contest)) for model in both]
        exposures[contest.relation].append(before)
        ranked = [
            nominations(model.ablate(graph, contest, graph.present), level)
            for model, level in zip(both, before, strict=True)
        ]
        if all(ranked):
            pairs.append([each[0].edge for each in ranked])
    own, whole = np.array([np.mean(rows, axis=0) for rows in exposures.values()]).T
    return Focus(
        len(focused),
        fmean(own),
        fmean(whole),
        seconds,
        int((own > whole).sum()),
        int((own < whole).sum()),
        paired_t(own, whole),
        len(pairs),
        sum(first == second for first, second in pairs),
    )
