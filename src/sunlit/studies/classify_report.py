"""The classification study as the paper's tables and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from functools import partial
from typing import TYPE_CHECKING

from sunlit.graph.embeddings import EMBEDDINGS
from sunlit.reports import Figure, Report, Table
from sunlit.sensitivity.relations import Vectors
from sunlit.studies.classify import ClassifyStudy, CostTrial, RelationEffect
from sunlit.studies.classify_graph import GraphStudy
from sunlit.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_MARKS = {"tc": "*", "kgre": "†", "concat": "‡"}


def report(study: ClassifyStudy) -> Report:
    opening = (
        f"{study.summary} Each is scored by models of the other {count(study.folds - 1, 'fold')}."
    )
    blocks = [
        *_effectiveness(study),
        *_settings(study),
        *(_graph(study.graph) if study.graph else ()),
    ]
    if study.relations:
        caption = (
            f"What {study.featured} gains over tc, by the relations a record states (Figure 4)"
        )
        height = 1.2 + len(study.relations) / 4
        blocks.append(Figure(caption, partial(_draw_effects, study.relations), (7.5, height)))
    return Report("Sensitivity classification", [opening, *blocks])


def _effectiveness(study: ClassifyStudy) -> Iterator[str | Table | Figure]:
    marks = dict.fromkeys(study.models, "")
    for each in study.comparisons:
        marks[each.model] += _MARKS[each.baseline.partition("-")[0]] * each.better
    yield Table(
        "Effectiveness (Table 4)",
        ["Classifier", "", "Precision>", "Recall>", "F1>", "BAC>", "AP>"],
        [
            [name, marks[name], *(f"{value:.3f}" for value in astuple(measures))]
            for name, measures in study.models.items()
        ],
    )
    if study.comparisons:
        yield (
            "BAC is balanced accuracy and AP average precision. A mark means significantly fewer "
            "errors than tc (*), KGRE (†) or CONCAT (‡), by McNemar's test at p < 0.05. That test "
            "counts a missed record and a false alarm alike, so read it beside the recall."
        )
        yield Table(
            "Errors, and the reviewing hours that fewer false alarms would save",
            ["Classifier", "Against", "Corrected>", "Spoilt>", "p>", "Hours saved>"],
            [
                [
                    each.model,
                    each.baseline,
                    f"{each.corrected:,}",
                    f"{each.spoilt:,}",
                    f"{each.p:.2g}",
                    f"{each.hours_saved:z.2f}",
                ]
                for each in study.comparisons
            ],
        )


def _settings(study: ClassifyStudy) -> Iterator[Table | Figure]:
    if study.search:
        yield Table(
            "BAC of tc on validation records, by n and C. It uses the paper's n ≤ 4 and C = 10",
            ["C>", *(f"n ≤ {longest}>" for longest in study.search)],
            [
                [f"{trials[0].cost:g}", *(f"{trial.bac:.3f}" for trial in trials)]
                for trials in zip(*study.search.values(), strict=True)
            ],
        )
    if study.costs:
        yield Table(
            "The C that each fold chose from its training records",
            ["Classifier", "Relation SVM", "Stacker"],
            [
                [name, *(", ".join(f"{c:g}" for c in part) for part in zip(*costs, strict=True))]
                for name, costs in study.costs.items()
            ],
        )
        embedding = (study.featured or "").partition("-")[2]
        curves = {n: c for n, c in study.regularisation.items() if n.endswith(embedding)}
        yield Figure("The effect of the stacker's C (Figure 3)", partial(_draw_costs, curves))


def _graph(graph: GraphStudy) -> Iterator[Table | Figure]:
    sizes = {"Collection": graph.size, "Background": graph.background}
    yield Table(
        "The graph (Table 1)",
        ["Graph", "Entities>", "Relations>", "Triples>"],
        [[name, *(f"{n:,}" for n in astuple(size))] for name, size in sizes.items() if size],
    )
    if graph.links:
        yield Table(
            "Link prediction on the collection's graph (Table 2)",
            ["Embedding", "MRR>", "Hits@10>"],
            [
                [EMBEDDINGS[name].title, f"{found.mrr:.3f}", f"{found.hits10:.3f}"]
                for name, found in graph.links.items()
            ],
        )
    if graph.clusters:
        caption = "RelDiff vectors, and each relation's own as a star (Figure 1b)"
        yield Figure(caption, partial(_draw_clusters, graph.clusters))


def _draw_clusters(clusters: Mapping[str, Vectors], canvas: "Canvas") -> None:
    axes = canvas.add_subplot(xlabel="First principal component", ylabel="Second")
    for number, (relation, points) in enumerate(clusters.items()):
        x, y = points.T
        axes.scatter(x[1:], y[1:], s=8, alpha=0.6, color=f"C{number}", label=relation)
        axes.scatter(x[0], y[0], s=130, marker="*", color=f"C{number}", edgecolors="black")
    canvas.legend(loc="outside right upper", markerscale=2)


def _draw_costs(curves: Mapping[str, Sequence[CostTrial]], canvas: "Canvas") -> None:
    left, right = canvas.subplots(1, 2, subplot_kw={"xscale": "log", "xlabel": "C"})
    for name, trials in curves.items():
        costs, f1, bac = zip(*map(astuple, trials), strict=True)
        left.plot(costs, bac, marker=".", label=name)
        right.plot(costs, f1, marker=".")
    for axes, measure in ((left, "Balanced accuracy"), (right, "F1")):
        axes.set_ylabel(measure)
        axes.xaxis.set_major_formatter("{x:g}")
    canvas.legend(loc="outside upper center", ncols=3)


def _draw_effects(effects: Sequence[RelationEffect], canvas: "Canvas") -> None:
    gains, sizes = canvas.subplots(1, 2, sharey=True)
    rows = range(len(effects))
    gains.barh([row - 0.2 for row in rows], [each.f1 for each in effects], 0.4, label="F1")
    gains.barh([row + 0.2 for row in rows], [each.bac for each in effects], 0.4, label="BAC")
    gains.set(yticks=rows, yticklabels=[each.relation for each in effects], xlabel="Gain")
    gains.axvline(0, color="black", linewidth=0.6)
    gains.invert_yaxis()
    sizes.barh(rows, [each.records for each in effects], color="C5")
    sizes.set_xlabel("Records")
    canvas.legend(loc="outside upper center", ncols=2)
