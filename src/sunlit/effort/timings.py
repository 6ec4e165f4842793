"""From a log of views and judgements to the time that each reviewer spent on each record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

LONGEST_VIEW = 2 * 3600
"""A view that lasts longer than this many seconds includes a break."""

# Where only the moments of judgements are known: less is a batch, and more is a break.
_SHORTEST_GAP, _LONGEST_GAP = 2, 30 * 60


class View(NamedTuple):
    record: int
    reviewer: str
    seconds: float | None
    at: datetime | None = None
    sensitive: bool = False


@dataclass(frozen=True, slots=True)
class Timings:
    """One row for each record and reviewer, with each reviewer's rows in the order judged."""

    reviewers: tuple[str, ...]
    reviewer: NDArray[np.int64]
    """Positions in `reviewers`."""
    record: NDArray[np.int64]
    seconds: NDArray[np.float64]
    earlier: NDArray[np.int64]
    """How many records the reviewer had judged before this one."""
    sensitive: NDArray[np.bool_]
    """The reviewer's last word on it."""

    @classmethod
    def of(cls, views: Iterable[View]) -> Self:
        """Timings from views. Revisits are summed, and empty or interrupted views are dropped."""
        logs: defaultdict[str, list[View]] = defaultdict(list)
        for view in views:
            logs[view.reviewer].append(view)
        reviewers = tuple(sorted(logs))
        rows = [(n, *row) for n, name in enumerate(reviewers) for row in _summed(logs[name])]
        reviewer, record, seconds, earlier, sensitive = np.array(rows, float).reshape(-1, 5).T
        whole = reviewer.astype(np.int64), record.astype(np.int64)
        return cls(reviewers, *whole, seconds, earlier.astype(np.int64), sensitive > 0)

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, rows: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            reviewer=self.reviewer[rows],
            record=self.record[rows],
            seconds=self.seconds[rows],
            earlier=self.earlier[rows],
            sensitive=self.sensitive[rows],
        )

    def by_reviewer(self, values: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        """Each reviewer's sum of `values`, or their number of rows."""
        return np.bincount(self.reviewer, values, len(self.reviewers)).astype(float)

    def normalisers(self) -> NDArray[np.float64]:
        """Each reviewer a's speed factor: exp(μ − μₐ), in mean log time (Damessie et al., 2016).

        A time multiplied by it is the normalised dwell time, NDT: what an average reviewer would
        have taken. It is 1 for a reviewer without rows.
        """
        logs = np.log(self.seconds)
        slower = self.by_reviewer(logs - logs.mean()) / np.maximum(self.by_reviewer(), 1)
        return np.exp(-slower)

    def ndt(self, fitted_on: "Timings | None" = None) -> NDArray[np.float64]:
        """Normalised dwell times, by the means of these rows or of the training rows given."""
        return (
            self.seconds * (self if fitted_on is None else fitted_on).normalisers()[self.reviewer]
        )


def _summed(log: list[View]) -> Iterator[tuple[int, float, int, bool]]:
    if all(view.at for view in log):
        log = sorted(log, key=lambda view: view.at or datetime.min)
        if all(view.seconds is None for view in log):
            log = list(_timed_by_gaps(log))
    totals: defaultdict[int, float] = defaultdict(float)
    for view in log:
        seconds = view.seconds or 0
        totals[view.record] += seconds if 0 < seconds <= LONGEST_VIEW else 0
    last = {view.record: view.sensitive for view in log}
    for earlier, (record, seconds) in enumerate(totals.items()):
        if seconds:
            yield record, seconds, earlier, last[record]


def _timed_by_gaps(log: list[View]) -> Iterator[View]:
    before = None
    for view in log:
        gap = (view.at - before).total_seconds() if view.at and before else 0
        yield view._replace(seconds=gap if _SHORTEST_GAP <= gap <= _LONGEST_GAP else None)
        before = view.at
