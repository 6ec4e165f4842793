"""A backlog's forecast under every order, and the report that a team lead hands upward."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Self

import numpy as np

from sunlit.effort.backlog import Backlog
from sunlit.effort.forecast import Course, Uncertainty
from sunlit.effort.orders import ORDERS, RANDOM_EVERY
from sunlit.effort.planning import plan
from sunlit.effort.ranges import LEVEL, Forecast, Range
from sunlit.effort.throughput import Throughput
from sunlit.reports import COLOURS, Figure, Heading, Report, Table
from sunlit.results import INTERNAL
from sunlit.wording import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_MILESTONES = (0.1, 0.25, 0.5, 0.75)
_POINTS = 61
_USUAL = "chronological"


@dataclass(frozen=True, slots=True)
class Commitment:
    due: date
    records: int
    """Those due by then."""
    hours: Range
    """Until the last of them is decided."""


@dataclass(frozen=True, slots=True)
class Projection:
    hours: float
    order: str
    undecided: int
    forecast: Forecast
    """For the hours, in the order."""
    backlog: Forecast
    """For every undecided record."""
    orders: dict[str, Forecast]
    deadlines: tuple[Commitment, ...]
    so_far: Throughput
    basis: str
    time_basis: str
    courses: dict[str, Course] = field(metadata=INTERNAL, repr=False, compare=False)

    @classmethod
    def of(
        cls,
        backlog: Backlog,
        uncertainty: Uncertainty,
        *,
        hours: float | None,
        order: str,
        seed: int,
        so_far: Throughput,
        basis: str,
        time_basis: str,
    ) -> Self:
        """The projection for `hours`, or else for about a quarter of the backlog."""
        whole = Course(plan(backlog, order, None, seed), uncertainty)
        order, everything = whole.plan.order, whole.forecast()
        if hours is None:
            hours = max(_rounded(everything.hours.expected / 4), 1)
        courses = {name: Course(plan(backlog, name, hours, seed), uncertainty) for name in ORDERS}
        orders = {name: course.forecast() for name, course in courses.items()}
        forecasts = orders[order], everything, orders, tuple(_commitments(whole))
        return cls(hours, order, len(backlog), *forecasts, so_far, basis, time_basis, courses)

    def report(self) -> Report:
        title = "Sensitivity review: forecast"
        if not self.undecided:
            return Report(title, ["Every record has been decided.", *self._so_far()])
        return Report(
            title,
            [
                *self._summary(),
                *self._so_far(),
                *self._deadlines(),
                Heading("What more or fewer hours would buy"),
                Figure(
                    f"Records opened in full, with the {LEVEL:.0%} range for {self.order}",
                    partial(_draw_progress, self),
                ),
                self._milestones(),
                Heading("How the orders compare"),
                self._comparison(),
                "; ".join(f"{name}: {order.summary}" for name, order in ORDERS.items()) + ".",
                "Only openness keeps families together, puts deadlines first, and picks one "
                f"family in {RANDOM_EVERY} at random so that hard records are not put off for "
                "ever. Each of these costs it a few openings. Most of each range is doubt about "
                "the team's pace, which moves all the orders together and shrinks as reviews are "
                "timed.",
                Heading("What this rests on"),
                f"Sensitivity: {self.basis}",
                f"Times: {self.time_basis}",
                "Hours are time spent on records, added up over the team. Only records that prove "
                "not to be sensitive count as opened; others may still go out with redactions. "
                "The outcome should fall within a range four times in five.",
                f"Made on {date.today()}.",
            ],
        )

    @property
    def _budget(self) -> str:
        return f"{self.hours:,g} hour{'s' * (self.hours != 1)}"

    def _summary(self) -> Iterator[str | Table]:
        now, everything = self.forecast, self.backlog
        yield (
            f"In {self._budget}, expect to review about {now.reviewed.expected:,.0f} of "
            f"{count(self.undecided, 'undecided record')} and to open about "
            f"{now.opened.expected:,.0f} in full. The whole backlog needs "
            f"{everything.hours.shown_hours()} hours."
        )
        if (gain := now.opened.expected - self.orders[_USUAL].opened.expected) >= 1:
            yield f"That opens about {gain:,.0f} more than taking the oldest first would."
        rows = [
            ["Hours", f"{self.hours:,g}", everything.hours.shown_hours()],
            ["Records reviewed", now.reviewed.shown(), f"{self.undecided:,}"],
            ["Opened in full", now.opened.shown(), everything.opened.shown()],
        ]
        caption = f"Under the {self.order} order, with {LEVEL:.0%} ranges"
        yield Table(caption, ["", "The budget>", "The whole backlog>"], rows)

    def _so_far(self) -> list[str]:
        return [str(self.so_far)] if self.so_far.reviewed else []

    def _deadlines(self) -> list[Table]:
        rows = [[f"{d.due}", f"{d.records:,}", d.hours.shown_hours()] for d in self.deadlines]
        headings = ["By", "Records due>", "Hours needed by then>"]
        return [Table("Deadlines", headings, rows)] if rows else []

    def _milestones(self) -> Table:
        course, total = self.courses[self.order], self.backlog.hours.expected
        budgets = {_rounded(total * share) for share in _MILESTONES}
        forecasts = {hours: course.after(hours) for hours in budgets} | {self.hours: self.forecast}
        rows = [
            [f"{hours:,g}", each.reviewed.shown(), each.opened.shown()]
            for hours, each in sorted(forecasts.items())
        ]
        return Table("By budget", ["Hours>", "Reviewed>", "Opened in full>"], rows)

    def _comparison(self) -> Table:
        spent = min(self.hours, self.backlog.hours.expected)
        rows = [
            [
                name,
                each.reviewed.shown(),
                each.opened.shown(),
                f"{each.opened.expected / spent:.1f}",
            ]
            for name, each in self.orders.items()
        ]
        headings = ["Order", "Reviewed>", "Opened in full>", "Per hour>"]
        return Table(f"In {self._budget}", headings, rows)


def _commitments(course: Course) -> Iterator[Commitment]:
    due = course.plan.backlog.due[course.plan.positions]
    for day in np.unique(due[due < inf]):
        places = np.flatnonzero(due <= day)
        yield Commitment(date.fromordinal(int(day)), len(places), course.hours(places[-1] + 1))


def _rounded(hours: float) -> float:
    """The number to two figures, which is all that a forecast can bear."""
    return float(f"{hours:.2g}")


def _draw_progress(projection: Projection, canvas: "Canvas") -> None:
    axes, total = canvas.subplots(), projection.backlog.hours.expected
    hours = np.linspace(0, total, _POINTS)
    for colour, (name, course) in zip(COLOURS, projection.courses.items(), strict=False):
        opened = np.interp(hours * 3600, course.seconds, course.opened)
        chosen = name == projection.order
        axes.plot(hours, opened, color=colour, label=name, linewidth=2.4 if chosen else 1)
        if chosen:
            ranges = [course.after(each).opened for each in hours]
            ends = [each.low for each in ranges], [each.high for each in ranges]
            axes.fill_between(hours, *ends, color=colour, alpha=0.12, linewidth=0)
    if projection.hours < total:
        axes.axvline(projection.hours, color="#78716c", linestyle=":", label="the budget")
    axes.set(xlabel="Hours of review", ylabel="Records opened", xlim=(0, total), ylim=(0, None))
    axes.yaxis.set_major_formatter("{x:,g}")
    canvas.legend(loc="outside right upper")
