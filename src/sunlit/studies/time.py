"""Predicting reviewing time: Tables 1 and 2 and Figure 1 of the openness paper.

McDonald, Macdonald and Ounis, "Towards Maximising Openness in Digital Sensitivity Review using
Reviewing Time Predictions" (2018).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.linear import GROUPS
from sunlit.effort.pace import Pace
from sunlit.effort.ranges import LEVEL
from sunlit.effort.timings import LONGEST_VIEW, Timings
from sunlit.errors import BadInput
from sunlit.reports import COLOURS, Figure, Heading, Report, Table
from sunlit.results import INTERNAL
from sunlit.studies.collection import Collection, load
from sunlit.studies.reviews import Foresight, held_out, logged
from sunlit.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

FEWEST_JUDGEMENTS = 10

_SETS = {
    "all" if groups == GROUPS else "+".join(groups): groups
    for size in (1, 2, 3)
    for groups in combinations(GROUPS, size)
}


@dataclass(frozen=True, slots=True)
class Half:
    """A row of Table 1."""

    reviews: int
    sensitive: float
    words: float
    seconds: float
    ndt: float


@dataclass(frozen=True, slots=True)
class Fit:
    r2: float
    r2_adjusted: float
    rmse: float


@dataclass(frozen=True, slots=True)
class TimeStudy:
    features: dict[str, Fit]
    """Of NDT in each reviewer's later half. A name that ends in `-predicted` has no true label."""
    coverage: float
    """How often the default's 80% interval holds the time, with records held out."""
    log_ndt: dict[str, Fit]
    """Of log NDT, with records held out."""
    halves: dict[str, Half]
    reviewers: int
    summary: str
    ndt: dict[str, NDArray[np.float64]] = field(metadata=INTERNAL, repr=False, compare=False)

    def report(self) -> Report:
        halves = [
            [name, f"{h.reviews:,}", f"{h.sensitive:.1%}"]
            + [f"{mean:,.1f}" for mean in (h.words, h.seconds, h.ndt)]
            for name, h in self.halves.items()
        ]
        return Report(
            "Predicting reviewing time",
            [
                self.summary,
                Table(
                    "Table 1. Each reviewer's earlier and later half, with mean lengths and times",
                    ["Half", "Reviews>", "Sensitive>", "Words>", "Seconds>", "NDT>"],
                    halves,
                ),
                Figure("Figure 1. Normalised dwell time (NDT)", self._draw),
                _fits("Table 2. Predictions of NDT in the test half, in seconds", self.features, 1),
                "The decision features include the true label, which nobody has before the review. "
                "Rows that end in -predicted use the classifier's out-of-fold probability instead, "
                "as does the default.",
                Heading("With records held out"),
                _fits("Predictions of log NDT for records not seen in training", self.log_ndt, 3),
                "The paper's model aims at the mean in seconds, which handicaps it here, so "
                "all-log fits the same ten features, true label included, to log NDT.",
                f"The default's {LEVEL:.0%} interval holds {self.coverage:.1%} of these times.",
            ],
        )

    def _draw(self, canvas: "Canvas") -> None:
        edges = np.histogram_bin_edges(np.log(np.concatenate([*self.ndt.values()])), 40)
        panels = canvas.subplots(1, 2, sharex=True, sharey=True)
        for axes, colour, (name, ndt) in zip(panels, COLOURS, self.ndt.items(), strict=False):
            axes.hist(ndt, np.exp(edges), color=colour, rwidth=0.9)
            axes.set_xscale("log")
            axes.set(title=f"{name.title()}: median {np.median(ndt):,.0f} s", xlabel="Seconds")
            axes.xaxis.set_major_formatter("{x:,g}")
            axes.xaxis.set_minor_formatter("")
        panels[0].set_ylabel("Reviews")


def study_time(
    records: Path, log: Path, *, classifier: str = "default", seed: int = 0
) -> TimeStudy:
    """Fit and score the time models on a log of reviews.

    `log` has `ref`, `sensitive` and `seconds`, and optionally `reviewer`, `at` and `fold`.
    """
    collection = load(records, log)
    timed = logged(collection)
    kept = _committed(timed, log)
    known = Foresight.of(collection, classifier, seed)
    later = _later_half(kept)
    train, test = kept[~later], kept[later]
    halves = {"training": train, "test": test}
    ndt = {name: half.ndt(train) for name, half in halves.items()}
    log_ndt, coverage = _cross_validated(collection, known, kept, seed)
    reviewers = int(np.count_nonzero(kept.by_reviewer()))
    return TimeStudy(
        dict(_table_2(known, train, test)),
        coverage,
        log_ndt,
        {name: _half(half, known, ndt[name]) for name, half in halves.items()},
        reviewers,
        f"{collection.summary} With revisits summed and breaks dropped, the log has "
        f"{count(len(timed), 'timed review')}. The study keeps {len(kept):,}, from "
        f"{count(reviewers, 'reviewer')} with {FEWEST_JUDGEMENTS} or more and a sensitive finding.",
        ndt,
    )


def fit(actual: NDArray[np.float64], predicted: NDArray[np.float64], features: int) -> Fit:
    """How well predictions fit.

    R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)², and adjusted R² = 1 − (1 − R²)(n − 1) / (n − k − 1).
    """
    error, size = float(np.mean((actual - predicted) ** 2)), len(actual)
    r2 = nan if np.allclose(actual, actual[0]) else 1 - error / float(actual.var())
    freedom = size - features - 1
    return Fit(r2, 1 - (1 - r2) * (size - 1) / freedom if freedom > 0 else nan, error**0.5)


def _committed(timed: Timings, log: Path) -> Timings:
    """The paper's filters, which keep the reviewers who took the task seriously."""
    if not timed:
        raise BadInput(f"{log} has no times above 0 and within two hours. Add a column 'seconds'.")
    timed = timed[timed.seconds <= LONGEST_VIEW]
    found = timed.by_reviewer(timed.sensitive.astype(float))
    kept = timed[((timed.by_reviewer() >= FEWEST_JUDGEMENTS) & (found > 0))[timed.reviewer]]
    if not kept:
        raise BadInput(
            f"{log} has no reviewer with times for {FEWEST_JUDGEMENTS} records or more, one of "
            "them sensitive. The study needs at least one."
        )
    return kept


def _later_half(timings: Timings) -> NDArray[np.bool_]:
    place = np.arange(len(timings)) - np.searchsorted(timings.reviewer, timings.reviewer)
    return np.asarray(place >= timings.by_reviewer()[timings.reviewer] / 2)


def _half(timings: Timings, known: Foresight, ndt: NDArray[np.float64]) -> Half:
    columns = timings.sensitive, known.traits.words[timings.record], timings.seconds, ndt
    return Half(len(timings), *(float(column.mean()) for column in columns))


def _table_2(known: Foresight, train: Timings, test: Timings) -> Iterator[tuple[str, Fit]]:
    actual = test.ndt(train)
    for suffix, oracle in ("", True), ("-predicted", False):
        for name, groups in _SETS.items():
            if oracle or "decision" in groups:
                predicted = known.linear(train, test, oracle=oracle, groups=groups)
                yield name + suffix, fit(actual, predicted, _size(groups))
    # Squared error in seconds asks for a mean, which lies above the typical time.
    pace = Pace.learn(train, known.traits)
    smear = np.mean(train.seconds / pace.typical(train, known.traits))
    yield "default", fit(actual, smear * _default(pace, known, train, test), pace.features)


def _cross_validated(
    collection: Collection, known: Foresight, timings: Timings, seed: int
) -> tuple[dict[str, Fit], float]:
    actual, covered = np.zeros(len(timings)), 0
    papers = dict.fromkeys(["all", "all-predicted", "all-log"], _size(GROUPS))
    sizes = {"default": 0, **papers, "constant": 0}
    predicted = {name: np.zeros(len(timings)) for name in sizes}
    for rows in held_out(collection, timings, seed):
        train, test = timings[~rows], timings[rows]
        pace = Pace.learn(train, known.traits)
        sizes["default"] = max(sizes["default"], pace.features)
        actual[rows] = test.ndt(train)
        predicted["default"][rows] = _default(pace, known, train, test)
        predicted["all"][rows] = known.linear(train, test, oracle=True)
        predicted["all-predicted"][rows] = known.linear(train, test, oracle=False)
        predicted["all-log"][rows] = known.linear(train, test, oracle=True, in_logs=True)
        predicted["constant"][rows] = np.exp(np.log(train.seconds).mean())
        low, high = pace.interval(test, known.traits)
        covered += int(np.sum((low <= test.seconds) & (test.seconds <= high)))
    fits = {name: fit(np.log(actual), np.log(predicted[name]), k) for name, k in sizes.items()}
    return fits, covered / len(timings)


def _default(pace: Pace, known: Foresight, train: Timings, test: Timings) -> NDArray[np.float64]:
    """The typical time, normalised just as the actual time is."""
    return pace.typical(test, known.traits) * train.normalisers()[test.reviewer]


def _size(groups: tuple[str, ...]) -> int:
    return sum(2 if group == "decision" else 4 for group in groups)


def _fits(caption: str, fits: dict[str, Fit], digits: int) -> Table:
    def shown(number: float) -> str:
        return "n/a" if np.isnan(number) else f"{number:.4f}"

    rows = [
        [name, shown(each.r2), shown(each.r2_adjusted), f"{each.rmse:,.{digits}f}"]
        for name, each in fits.items()
    ]
    return Table(caption, ["Features", "R²>", "Adjusted R²>", "RMSE>"], rows)
