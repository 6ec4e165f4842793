"""The tables and figure of `study text-mosaic`."""

from collections.abc import Mapping
from dataclasses import astuple
from functools import partial
from typing import TYPE_CHECKING

from sunlit.reports import Figure, Report, Table
from sunlit.studies.text_mosaic import (
    BASELINE,
    ENSEMBLE,
    RANDOM,
    SIGNIFICANT,
    Evaluator,
    TextMosaic,
)
from sunlit.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


_Rows = Mapping[str, Evaluator]


def report(study: TextMosaic) -> Report:
    questions, rows = study.questions, study.evaluators

    def number(share: float) -> str:
        return f"{round(share * questions):,} ({share:.1%})"

    nominators = [RANDOM, BASELINE, *([*rows, ENSEMBLE] if len(rows) > 1 else ())]
    failures = [
        f"{name} gave an unusable reply on {count(row.failures, 'question')}. "
        "No such reply counts as an answer, or as a protection."
        for name, row in rows.items()
        if row.failures
    ]
    return Report(
        "Sentence redaction in text",
        [
            f"{count(questions, 'question')}, each with one supporting paragraph under review and "
            "the others public. An answer must match exactly. lexical is told the answer, and "
            "exposes it by finding a chain of sentences that leads there.",
            *failures,
            Table(
                "Table 1, left: questions answered, and whether one redaction can stop that",
                ["Evaluator", "Total>", "Irreducible>", "Reducible>", "Public too>"],
                [
                    (name, *map(number, (r.exposure, r.irreducible, r.reducible, r.public)))
                    for name, r in rows.items()
                ],
            ),
            Table(
                "Table 1, right: each nominator's fraction of the evaluator's Reducible Exposure",
                ["Evaluator", *(f"{name}>" for name in nominators)],
                [(name, *(_fraction(r, each) for each in nominators)) for name, r in rows.items()],
            ),
            f"* is better than every other prompt of the same model, and † than every other model, "
            f"by a binomial test at p < {SIGNIFICANT}. The ensemble fuses the rankings of "
            f"{BASELINE} and of every model but the evaluator.",
            Table(
                "Where exhaustive search finds a sentence, how often the model's own evidence does",
                ["Evaluator", "Its first>", "One at random>", "Any of its>", "As many at random>"],
                [
                    (name, *(f"{share:.1%}" for share in astuple(r.suggestions)))
                    for name, r in rows.items()
                    if r.suggestions
                ],
            ),
            Table(
                "Secrets that are not answered from public text alone, and how many are protected",
                ["Evaluator", "Secrets>", "By a sentence>", "By a cut>", "Length>", "With title>"],
                [_cuts(name, row) for name, row in rows.items()],
            ),
            Figure("What becomes of the questions that each answers", partial(_draw, rows)),
        ],
    )


def _fraction(row: Evaluator, nominator: str) -> str:
    if (fraction := row.nominators.get(nominator)) is None:
        return "–"
    marks = "*" * row.beats(nominator, same_model=True)
    return f"{fraction:.1%}{marks}" + "†" * row.beats(nominator, same_model=False)


def _cuts(name: str, row: Evaluator) -> list[str]:
    cuts = row.cuts
    counts = (f"{each:,}" for each in (cuts.needed, cuts.by_one_sentence, cuts.protected))
    return [
        name,
        *counts,
        f"{cuts.sentences:.2f}" if cuts.sentences else "–",
        f"{cuts.with_title:,}",
    ]


def _draw(rows: _Rows, canvas: "Canvas") -> None:
    axes, names = canvas.subplots(), list(rows)
    # Each bar lies over the longer one before it.
    axes.barh(names, [r.exposure for r in rows.values()], label="Still answered")
    axes.barh(names, [r.reducible_by_cuts for r in rows.values()], label="Protected by a cut")
    axes.barh(names, [r.reducible for r in rows.values()], label="Protected by one sentence")
    axes.set(xlim=(0, 1), xlabel="Share of the questions")
    axes.invert_yaxis()
    canvas.legend(loc="outside upper center", ncols=3)
