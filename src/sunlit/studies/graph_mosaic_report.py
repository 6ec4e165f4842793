"""The graph study as the paper's Tables 2 and 3 and Figure 4, with cuts and examples added."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sunlit.mosaic.findings import Fact
from sunlit.mosaic.report import explain
from sunlit.mosaic.secrets import describe
from sunlit.reports import Figure, Heading, Report, ReportBlock, Table
from sunlit.studies.graph_mosaic import GraphMosaicStudy, _Values

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


def report(study: GraphMosaicStudy) -> Report:
    return Report("Mosaicing in a knowledge graph", list(_blocks(study)))


def _blocks(study: GraphMosaicStudy) -> Iterator[ReportBlock]:
    yield (
        f"{study.secrets:,} {study.selection} secrets, {study.review:,} triples under review and "
        f"{study.public:,} public. Exposure is the mean reciprocal rank among 100 confounds."
    )
    yield _nominations(study)
    if tests := study.comparisons:
        rows = [(t.evaluator, " and ".join(t.nominators), _number(t.p, ".3f")) for t in tests]
        yield Table("Paired t-tests between nominators", ["Evaluator", "Nominators", "p>"], rows)
    yield _cuts(study)
    if "rulen" in study.evaluators:
        proven = study.evaluators["rulen"].own_cuts.proven
        outcome = "proved its hitting set the smallest within" if proven else "was stopped by"
        yield f"For rulen, the solver {outcome} its limit of {study.solver_seconds:g} s."
    classes = [(name, f"{number:,}") for name, number in study.classes.items()]
    yield Table("Classes of secret", ["Class", "Secrets>"], classes)
    if any(drops.any() for drops in study.drops.values()):
        yield Figure("Reducible Exposure per secret", partial(_draw, study.drops))
    for example in study.examples:
        yield Heading(f"Example: {describe(example.secret)}")
        yield from explain(example)
        yield f"Cut: {'; '.join(describe(e.triple) for e in example.cut if isinstance(e, Fact))}."


def _nominations(study: GraphMosaicStudy) -> Table:
    rows = study.evaluators
    names = list(
        dict.fromkeys([*rows, *(name for row in rows.values() for name in row.nominators)])
    )
    names = names if len(rows) > 1 else []
    return Table(
        "Exposure, and the fraction of Reducible Exposure that each nominator's one edge removes",
        ["Evaluator", "Public>", "Exposure>", "Reducible>", *(f"{name}>" for name in names)],
        [
            (
                evaluator,
                *(f"{value:.3f}" for value in (row.public, row.exposure, row.reducible)),
                *(_number(None if n == evaluator else row.nominators[n], ".1%") for n in names),
            )
            for evaluator, row in rows.items()
        ],
    )


def _cuts(study: GraphMosaicStudy) -> Table:
    return Table(
        "Cuts of several edges, made for all secrets together",
        ["Evaluator", "Cut by", "Removed>", "Of reducible>", "Secrets>", "Edges>", "Each>"],
        [
            (
                evaluator,
                maker,
                f"{made.removed:.3f}",
                _number(made.fraction, ".0%"),
                f"{made.secrets:,}",
                f"{made.edges:,}",
                _number(made.edges_per_secret, ".1f"),
            )
            for evaluator, row in study.evaluators.items()
            for maker, made in (("itself", row.own_cuts), ("the others, thorough", row.others_cuts))
            if made
        ],
    )


def _draw(drops: dict[str, _Values], canvas: "Canvas") -> None:
    measurable = np.any([each > 0 for each in drops.values()], axis=0)
    axes, width = canvas.subplots(), 0.8 / len(drops)
    for place, (name, each) in enumerate(drops.items()):
        axes.bar(np.arange(measurable.sum()) + place * width, each[measurable], width, label=name)
    axes.set_xlabel(f"The {measurable.sum()} secrets that one edge can help, rarest relation first")
    axes.set(ylabel="Reducible Exposure", xticks=[])
    canvas.legend(loc="outside upper center", ncols=len(drops))


def _number(value: float | None, form: str) -> str:
    return "–" if value is None else format(value, form)
