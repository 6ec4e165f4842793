"""The queue and other lists, worked out ahead so that handing out the next record is instant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from threading import Lock

from sqlalchemy import select

from sunlit.workspace.jobs.background import Background
from sunlit.workspace.planning.lists import Filter, in_order, matching, next_record
from sunlit.workspace.planning.queue import Queue, queue
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.optimistic_lock import newest_event
from sunlit.workspace.store.tables import records
from sunlit.workspace.team.leases import Lease

USUAL_ORDER = "openness"

_KEPT_LISTS = 32


@dataclass(frozen=True, slots=True)
class Worklist:
    """The queue in one order, in a form that is cheap to keep."""

    event: int
    """The newest event that it takes into account."""
    seconds: dict[int, float]
    """How long each record should take, by number, in the order of the queue."""
    numbers: list[int]
    summary: Queue
    """Without its records."""


class Worklists:
    """A cache of the queue in each order in use, and of the lists that people last asked for."""

    def __init__(self, case: Case, background: Background) -> None:
        self._case, self._background = case, background
        self._queues: dict[str, Worklist] = {}
        self._lists: dict[Filter, Sequence[int]] = {}
        self._first_queue, self._keeping = Lock(), Lock()

    def queue(self, order: str = "", hours: float | None = None) -> Worklist:
        """The whole queue as it stood a moment ago, or the part that fits `hours` now."""
        order = order.strip().lower() or USUAL_ORDER
        if hours is not None:
            return self._background.run(self._case, _worklist, order, hours)
        if kept := self._queues.get(order):
            return kept
        with self._first_queue:
            return self._queues.get(order) or self._reorder(order)

    def refresh(self) -> None:
        """Bring each order in use up to date. Until then, reviewers go on with the old ones."""
        for order in list(self._queues) or [USUAL_ORDER]:
            if self.queue(order).event < newest_event(self._case):
                self._reorder(order)

    def select(self, wanted: Filter) -> tuple[list[int], Worklist | None]:
        """The records that pass a filter now, and the queue if that ordered them."""
        numbers = matching(self._case, wanted)
        queued = self.queue(wanted.order, wanted.hours) if wanted.queued else None
        if queued:
            fitting = (n for n in numbers if wanted.hours is None or n in queued.seconds)
            numbers = in_order(fitting, queued.numbers)
        with self._keeping:
            self._lists.pop(wanted, None)
            self._lists = dict([*self._lists.items(), (wanted, numbers)][-_KEPT_LISTS:])
        return numbers, queued

    def next(self, case: Case, wanted: Filter, after: int | None, skip: Sequence[int]) -> Lease:
        """Lease the next record of a list to `case`'s person, in the order last selected."""

        def first_of(numbers: Sequence[int]) -> Lease:
            return next_record(case, wanted, numbers, after=after, skip=skip)

        is_whole_queue = wanted == Filter(order=wanted.order)
        kept = self.queue(wanted.order).numbers if is_whole_queue else self._lists.get(wanted)
        if kept is not None:
            lease = first_of(kept)
            # A list for so many hours is meant to end. Others may have grown since they were made.
            if lease.ref or wanted.hours is not None:
                return lease
        return first_of(self.select(wanted)[0])

    def _reorder(self, order: str) -> Worklist:
        made = self._background.run(self._case, _worklist, order, None)
        with self._keeping:
            # Two may be made at once, and finish in either order.
            self._queues[order] = max(made, self._queues.get(order, made), key=attrgetter("event"))
            return self._queues[order]


def _worklist(case: Case, order: str, hours: float | None) -> Worklist:
    event, ordered = newest_event(case), queue(case, hours, order)
    with case.reading() as connection:
        numbers = {row.ref: row.id for row in connection.execute(select(*records.c["ref", "id"]))}
    seconds = {numbers[each.ref]: each.seconds for each in ordered.records}
    return Worklist(event, seconds, list(seconds), replace(ordered, records=()))
