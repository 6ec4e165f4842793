"""Keeping the model and the queue up to date behind the reviewers' backs.

Handing out the next record only reads a list that was made earlier.
"""

from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from threading import Event, Lock, Thread
from time import monotonic

from sunlit.errors import SunlitError
from sunlit.web.asking import Listing
from sunlit.web.background import Background
from sunlit.web.faults import log_fault
from sunlit.workspace import Role, Workspace, browsing, worklists
from sunlit.workspace.leases import Lease
from sunlit.workspace.staleness import newest_event
from sunlit.workspace.worklists import Plan

USUAL_ORDER = "openness"

_LOOK_SECONDS = 5
_REST = 2
"""After working, rest for this many times as long."""
_KEPT_LISTS = 32


class Planner:
    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace.acting_as("Sunlit", Role.ADMINISTRATOR)
        self._background = background
        self._plans: dict[str, Plan] = {}
        self._lists: dict[str, Sequence[int]] = {}
        self._indexed = 0
        self._first_plan, self._keeping, self._indexing = Lock(), Lock(), Lock()
        self._stopping = Event()
        self.training = False

    def start(self) -> None:
        Thread(target=self._keep_up, daemon=True).start()
        Thread(target=self._warm_up, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def plan(self, order: str = "", hours: float | None = None) -> Plan:
        """The whole queue as it stood a moment ago, or the part that fits `hours` now."""
        order = order.strip().lower() or USUAL_ORDER
        if hours is not None:
            return self._background.run(self._workspace, worklists.plan, order, hours)
        if plan := self._plans.get(order):
            return plan
        with self._first_plan:
            return self._plans.get(order) or self._replan(order)

    def refresh(self) -> None:
        """Bring each order in use up to date. Until then, reviewers go on with the old ones."""
        for order in list(self._plans) or [USUAL_ORDER]:
            if self.plan(order).event < newest_event(self._workspace):
                self._replan(order)

    def select(self, listing: Listing) -> tuple[list[int], Plan | None]:
        """The records that a listing names now. Reviewing then keeps to their order."""
        numbers = browsing.matching(self._workspace, listing.filter)
        plan = self.plan(listing.order, listing.hours) if listing.queued else None
        if plan:
            fitting = (n for n in numbers if listing.hours is None or n in plan.seconds)
            numbers = browsing.in_order(fitting, plan.numbers)
        with self._keeping:
            self._lists.pop(_key(listing), None)
            self._lists = dict([*self._lists.items(), (_key(listing), numbers)][-_KEPT_LISTS:])
        return numbers, plan

    def next(
        self, workspace: Workspace, listing: Listing, after: int | None, skip: Sequence[int]
    ) -> Lease:
        def first_of(numbers: Sequence[int]) -> Lease:
            return browsing.next_record(workspace, listing.filter, numbers, after=after, skip=skip)

        whole_queue = set(listing.chosen) <= {"order"}
        kept = self.plan(listing.order).numbers if whole_queue else self._lists.get(_key(listing))
        if kept is not None:
            lease = first_of(kept)
            # A list for so many hours is meant to end. Others may have grown since they were made.
            if lease.ref or listing.hours is not None:
                return lease
        return first_of(self.select(listing)[0])

    @property
    def indexed(self) -> bool:
        """Whether a record's relatives can be looked up without waiting."""
        return self._indexed == worklists.newest_receipt(self._workspace)

    def index(self) -> None:
        with self._indexing:
            if not self.indexed:
                self._indexed = self._background.run(self._workspace, worklists.index_relatives)

    def catch_up(self) -> None:
        """Train again if that is due, and bring each order in use up to date."""
        self.refresh()
        self.index()
        if classifier := worklists.training_due(self._workspace):
            self.training = True
            try:
                self._background.run(self._workspace, Workspace.assess, classifier)
            finally:
                self.training = False
            self.refresh()

    def _warm_up(self) -> None:
        """Showing a first record loads the models, while the link is still being opened."""
        with suppress(SunlitError):
            self._workspace.show(browsing.refs_of(self._workspace, [1]))

    def _keep_up(self) -> None:
        """Watches the audit log, and so notices the command line's changes too."""
        handled, pause = -1, 0.0
        while not self._stopping.wait(pause):
            started = monotonic()
            try:
                if (event := newest_event(self._workspace)) != handled:
                    handled = event
                    self.catch_up()
            except Exception as error:
                if not self._stopping.is_set():
                    log_fault("Bringing the model and the queue up to date", error)
            pause = max(_LOOK_SECONDS, _REST * (monotonic() - started))

    def _replan(self, order: str) -> Plan:
        plan = self._background.run(self._workspace, worklists.plan, order, None)
        with self._keeping:
            # Two may be made at once, and finish in either order.
            self._plans[order] = max(plan, self._plans.get(order, plan), key=attrgetter("event"))
            return self._plans[order]


def _key(listing: Listing) -> str:
    return str(listing.chosen)
