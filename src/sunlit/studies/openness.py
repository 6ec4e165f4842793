"""Which order opens the most records in an hour: Figure 2 of the openness paper."""

from dataclasses import dataclass, replace
from itertools import cycle, islice
from math import inf, nan
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sunlit.effort.backlog import Backlog
from sunlit.effort.orders import ORDERS
from sunlit.effort.pace import NOISE, WORDS_PER_SECOND, Pace, stated_rates, stated_seconds
from sunlit.effort.planning import plan
from sunlit.effort.timings import Timings, View
from sunlit.errors import BadInput
from sunlit.progress import Progress, quietly
from sunlit.reports import COLOURS, Figure, Report, Table
from sunlit.studies.collection import Collection, load
from sunlit.studies.reviews import Foresight, held_out, logged
from sunlit.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

SHARES = tuple(tenths / 10 for tenths in range(1, 10))
POOL = 500
"""Records in a sample. Were they only an hour's work, every order would open the same ones."""

_HOUR = 3600
_FEWEST_TIMES = 20
# With one log to learn from, every sample would share its luck.
_SIMULATED_LOGS = 20
_YARDSTICKS = {
    "paper": "time, by the paper's linear model with the classifier's probability",
    "oracle": "the same with the true label, as in the paper; no team can follow it",
}

_ByShare = dict[str, dict[str, float]]


@dataclass(frozen=True, slots=True)
class OpennessStudy:
    opened_per_hour: _ByShare
    opened_ratio: _ByShare
    """Records opened, as a share of those reviewed."""
    simulated: bool
    length_explains: float
    """R² of log time on log words."""
    summary: str
    time_basis: str

    def report(self) -> Report:
        meanings = {name: order.summary for name, order in ORDERS.items()} | _YARDSTICKS
        return Report(
            "Records opened in an hour of review",
            [
                self.summary,
                f"{self.time_basis} Length explains {self.length_explains:.0%} of the variance in "
                "log time.",
                Figure("Figure 2. Openness under each order", self._draw, (8.6, 3.6)),
                _table("(a) Records opened per hour", self.opened_per_hour, ".1f"),
                _table("(b) Ratio of reviewed records opened", self.opened_ratio, ".2f"),
                Table("The orders", ["Order", "Meaning"], [*map(list, meanings.items())]),
            ],
        )

    def _draw(self, canvas: "Canvas") -> None:
        halves = {
            "(a) Records opened per hour": self.opened_per_hour,
            "(b) Ratio of reviewed records opened": self.opened_ratio,
        }
        styles = {name: (colour, "-") for name, colour in zip(ORDERS, COLOURS, strict=False)}
        styles |= {"paper": (styles["time"][0], ":"), "oracle": ("black", "--")}
        for axes, (title, figures) in zip(canvas.subplots(1, 2), halves.items(), strict=True):
            for name, (colour, dashes) in styles.items():
                line = [each[name] for each in figures.values()]
                width = 2.4 if name == "openness" else 1.1
                axes.plot(SHARES, line, dashes, color=colour, linewidth=width, label=name)
            axes.set(title=title, xlabel="Sensitive share of the collection", ylim=(0, None))
            axes.xaxis.set_major_formatter("{x:.0%}")
        canvas.legend(*axes.get_legend_handles_labels(), loc="outside right upper")


@dataclass(frozen=True, slots=True)
class _Reviews:
    """What samples are drawn from. Each prediction is from models that never saw the record."""

    sensitive: NDArray[np.bool_]
    seconds: NDArray[np.float64]
    noise: float
    """If the times are simulated, the σ by which each sample varies them afresh."""
    backlog: Backlog
    yardsticks: dict[str, NDArray[np.float64]]
    """Other predictions of time to order by."""


def study_openness(
    records: Path,
    labels: Path,
    *,
    samples: int = 100,
    words_per_second: float = WORDS_PER_SECOND,
    classifier: str = "default",
    seed: int = 0,
    progress: Progress = quietly,
) -> OpennessStudy:
    """Compare the orders by records opened per hour.

    `words_per_second` is for simulated times. The higher it is, the less length matters.
    """
    if samples < 1 or not 0 < words_per_second < inf:
        raise BadInput("The samples and the words per second must be numbers above 0.")
    progress("Reading", 0, None)
    collection = load(records, labels)
    if min(collection.sensitive.sum(), (~collection.sensitive).sum()) < 2:
        raise BadInput(f"{labels} must mark at least two records as sensitive, and two as not.")
    progress("Training", 0, None)
    known = Foresight.of(collection, classifier, seed)
    return compare(collection, known, samples, words_per_second, seed, progress)


def compare(
    collection: Collection,
    known: Foresight,
    samples: int = 100,
    words_per_second: float = WORDS_PER_SECOND,
    seed: int = 0,
    progress: Progress = quietly,
) -> OpennessStudy:
    """The study itself, once the classifier has been run."""
    random, timings = np.random.default_rng(seed), logged(collection)
    kinds = len(np.unique(timings.sensitive))
    if simulated := len(np.unique(timings.record)) < _FEWEST_TIMES or kinds < 2:
        basis = (
            f"The labels carry {'too few' if timings else 'no'} times, so times are simulated: "
            f"{stated_rates(words_per_second)} × log-normal noise of σ {NOISE}."
        )
        seconds = stated_seconds(known.traits.words, collection.sensitive, words_per_second)
        draws = range(min(samples, _SIMULATED_LOGS))
        logs = [_simulated(seconds, collection.sensitive, random) for _ in draws]
        worlds = [
            _reviews(collection, known, log, seconds[log.record], NOISE, seed) for log in logs
        ]
        timings = logs[0]
    else:
        basis = f"Times are the normalised dwell times of {count(len(timings), 'logged review')}."
        worlds = [_reviews(collection, known, timings, timings.ndt(), 0, seed)]
    names, per_hour, ratios = [*ORDERS, *_YARDSTICKS], {}, {}
    for done, share in enumerate(SHARES):
        progress("Sampling", done, len(SHARES))
        hours = [_hour(reviews, share, random) for reviews in islice(cycle(worlds), samples)]
        reviewed, opened = np.mean(hours, 0).T
        ratio = np.divide(opened, reviewed, np.full(len(names), nan), where=reviewed > 0)
        per_hour[str(share)] = dict(zip(names, opened.tolist(), strict=True))
        ratios[str(share)] = dict(zip(names, ratio.tolist(), strict=True))
    summary = (
        f"{collection.summary} At each sensitive share, {count(samples, 'pool')} of {POOL} were "
        "drawn with replacement and reviewed for an hour. A record counts as opened if it is "
        "finished within the hour and is not sensitive."
    )
    explained = _explained(np.log1p(known.traits.words[timings.record]), np.log(timings.ndt()))
    return OpennessStudy(per_hour, ratios, simulated, explained, summary, basis)


def _simulated(
    seconds: NDArray[np.float64], sensitive: NDArray[np.bool_], random: np.random.Generator
) -> Timings:
    views = enumerate(
        zip(seconds * random.lognormal(0, NOISE, len(seconds)), sensitive, strict=True)
    )
    return Timings.of(View(n, "", time, None, label) for n, (time, label) in views)


def _reviews(
    collection: Collection,
    known: Foresight,
    timings: Timings,
    seconds: NDArray[np.float64],
    noise: float,
    seed: int,
) -> _Reviews:
    traits, default = known.traits[timings.record], np.zeros(len(timings))
    yardsticks = {name: np.zeros(len(timings)) for name in _YARDSTICKS}
    for rows in held_out(collection, timings, seed):
        train, test = timings[~rows], timings[rows]
        # How many records come before another depends on the order, so it is held constant.
        test = replace(test, earlier=np.full(len(test), int(train.earlier.mean())))
        default[rows] = Pace.learn(train, known.traits).seconds(known.traits[test.record])
        for name, predicted in yardsticks.items():
            predicted[rows] = known.linear(train, test, oracle=name == "oracle")
    # Undated records follow the dated ones, in the order in which they are stored.
    dates = [record.date.timestamp() if record.date else inf for record in collection.records]
    age = np.argsort(np.argsort(dates, kind="stable")).astype(float)[timings.record]
    backlog = Backlog.of(default, traits.sensitivity, traits.words, age)
    return _Reviews(timings.sensitive, seconds, noise, backlog, yardsticks)


def _hour(reviews: _Reviews, share: float, random: np.random.Generator) -> list[tuple[int, int]]:
    """How many records each order reviews and opens, from one pool."""
    closed, every = round(share * POOL), reviews.backlog
    kinds = (reviews.sensitive, closed), (~reviews.sensitive, POOL - closed)
    pool = np.concatenate([random.choice(np.flatnonzero(kind), size) for kind, size in kinds])
    random.shuffle(pool)
    backlog = Backlog.of(
        every.seconds[pool], every.sensitivity[pool], every.words[pool], every.date[pool]
    )
    seed = int(random.integers(2**32))
    plans = [plan(backlog, name, 1, seed) for name in ORDERS]
    plans += [plan(replace(backlog, seconds=s[pool]), "time") for s in reviews.yardsticks.values()]
    # No order can foresee the noise, so giving each the same run of luck compares them more
    # exactly and changes none of their means.
    luck = random.lognormal(0, reviews.noise, POOL)
    outcomes = []
    for each in plans:
        queue = pool[each.positions]
        finished = queue[np.cumsum(reviews.seconds[queue] * luck) <= _HOUR]
        outcomes.append((len(finished), int(np.sum(~reviews.sensitive[finished]))))
    return outcomes


def _explained(x: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    return float(np.corrcoef(x, y)[0, 1] ** 2) if np.ptp(x) and np.ptp(y) else 0


def _table(caption: str, figures: _ByShare, form: str) -> Table:
    names = next(iter(figures.values()))
    rows = [[name, *(format(each[name], form) for each in figures.values())] for name in names]
    return Table(f"{caption}, by sensitive share", ["Order", *(f"{s:.0%}>" for s in SHARES)], rows)
