"""When a running workbench retrains the classifier and brings its lists and indexes up to date."""

from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic

from sqlalchemy import Table, func, select

from sunlit.errors import SunlitError
from sunlit.logs import log_fault
from sunlit.workspace.index import relatives
from sunlit.workspace.jobs.background import Background
from sunlit.workspace.jobs.worklists import Worklists
from sunlit.workspace.planning.lists import refs_of
from sunlit.workspace.review.records import show
from sunlit.workspace.scoring.scores import assess
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.catalogue import READABLE, UNDER_REVIEW, catalogue, newest_receipt
from sunlit.workspace.store.optimistic_lock import newest_event
from sunlit.workspace.store.tables import assessments, decisions, labels, receipts, records

_FEWEST_NEW, _SHARE_NEW = 5, 0.02
"""Retraining waits for this many new decisions, and for this share of all."""
_LOOK_SECONDS = 5
_REST = 2
"""After working, rest for this many times as long."""


class Jobs:
    """A workspace's background work: worker processes, cached lists, and a thread to run them."""

    def __init__(self, case: Case, scratch: Path) -> None:
        self._case = case.acting_as("Sunlit", Role.ADMINISTRATOR)
        self.background = Background(scratch)
        self.worklists = Worklists(self._case, self.background)
        self.training = False
        self._indexed = 0
        self._indexing, self._stopping = Lock(), Event()

    def start(self) -> None:
        Thread(target=self._keep_up, daemon=True).start()
        Thread(target=self._warm_up, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.background.close()

    @property
    def indexed(self) -> bool:
        """Whether a record's relatives can be looked up without waiting."""
        with self._case.reading() as connection:
            return self._indexed == newest_receipt(connection)

    def index(self) -> None:
        """Bring the index of threads and near-duplicates up to date."""
        with self._indexing:
            if not self.indexed:
                self._indexed = self.background.run(self._case, _index_relatives)

    def catch_up(self) -> None:
        """Update the lists and the index, and retrain if that is due."""
        self.worklists.refresh()
        self.index()
        if classifier := training_due(self._case):
            self.training = True
            try:
                self.background.run(self._case, assess, classifier)
            finally:
                self.training = False
            self.worklists.refresh()

    def _warm_up(self) -> None:
        """Load the models by showing a first record, while the link is still being opened."""
        with suppress(SunlitError):
            show(self._case, refs_of(self._case, [1]))

    def _keep_up(self) -> None:
        """Catch up after each new event in the audit log, the command line's included."""
        handled, pause = -1, 0.0
        while not self._stopping.wait(pause):
            started = monotonic()
            try:
                if (event := newest_event(self._case)) != handled:
                    handled = event
                    self.catch_up()
            except Exception as error:
                if not self._stopping.is_set():
                    log_fault("Bringing the model and the queue up to date", error)
            pause = max(_LOOK_SECONDS, _REST * (monotonic() - started))


def jobs(case: Case, scratch: Path) -> Jobs:
    """The background work for a server, not yet started. Workers report progress in `scratch`."""
    return Jobs(case, scratch)


def training_due(case: Case) -> str | None:
    """The classifier last used, if there is enough news to train it again."""
    newest = select(assessments.c.event, assessments.c.classifier).order_by(assessments.c.id.desc())
    with case.reading() as connection:
        since, classifier = connection.execute(newest.limit(1)).first() or (0, "default")

        def added(table: Table) -> int:
            return connection.scalar(select(func.count()).where(table.c.event > since)) or 0

        known = connection.scalar(select(func.max(decisions.c.id))) or 0
        enough = max(_FEWEST_NEW, _SHARE_NEW * known)
        due = added(receipts) or added(labels) or added(decisions) >= enough
        readable = catalogue(records.c.id).where(UNDER_REVIEW, READABLE).limit(1)
        return str(classifier) if due and connection.scalar(readable) else None


def _index_relatives(case: Case) -> int:
    """Index every record, and give the newest receipt that is sure to be covered."""
    with case.reading() as connection:
        receipt = newest_receipt(connection)
    relatives.catch_up(case)
    return receipt
