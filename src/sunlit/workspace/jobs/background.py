"""Running long operations in other processes, so that reviewing never waits for them."""

import json
import os
import signal
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import BoundedSemaphore, Lock, Thread
from time import monotonic, sleep
from typing import Any, Concatenate, ParamSpec, TypeVar
from uuid import uuid4

from sunlit.errors import StorageError
from sunlit.files import write_whole
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.optimistic_lock import newest_event

P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound=Case)

_MOST_AT_ONCE = 4
_IDLE_SECONDS = 1800
_REPORT_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Task:
    """How far one long operation has come."""

    doing: str
    done: int
    total: int | None


class Background:
    """A pool of worker processes, each of which opens the workspace for one operation."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._slots = BoundedSemaphore(_MOST_AT_ONCE)
        self._workers: list[Any] = []
        self._idle: list[Any] = []
        self._reports: dict[Path, str] = {}
        self._answers: dict[Hashable, tuple[int, Any]] = {}
        self._asking: defaultdict[Hashable, Lock] = defaultdict(Lock)
        self._closed = False
        # loky replaces a worker that has grown or idled, which is welcome, and no news.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")

    def run(
        self,
        workspace: C,
        operation: Callable[Concatenate[C, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Carry out an operation as `workspace`'s person, and wait for its result."""
        report = self._scratch / uuid4().hex
        person = type(workspace), workspace.path, workspace.actor, workspace.role
        self._reports[report] = workspace.actor
        try:
            with self._worker() as worker:
                result: T = worker.submit(_work, *person, report, operation, args, kwargs).result()
                return result
        finally:
            del self._reports[report]
            report.unlink(missing_ok=True)

    def answer(self, workspace: C, question: Callable[[C], T]) -> T:
        """Run a read-only operation, whose result is shared by all who ask until the next event."""
        asked_at = newest_event(workspace)
        with self._asking[question]:
            if self._answers.get(question, (-1,))[0] < asked_at:
                self._answers[question] = newest_event(workspace), self.run(workspace, question)
            result: T = self._answers[question][1]
            return result

    def tasks(self, actor: str) -> list[Task]:
        """How far each of a person's operations has come."""
        found = []
        for report, owner in list(self._reports.items()):
            with suppress(FileNotFoundError):
                found += [Task(*json.loads(report.read_bytes()))] if owner == actor else []
        return found

    def close(self) -> None:
        """Kill the workers. Operations are transactions, so none is left half done."""
        self._closed = True
        for worker in self._workers:
            worker.shutdown(kill_workers=True)

    @contextmanager
    def _worker(self) -> Iterator[Any]:
        """Borrow a worker: the last one used, since it has the libraries loaded."""
        import loky

        with self._slots:
            if self._closed:
                raise StorageError("The workbench is stopping.")
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = loky.ProcessPoolExecutor(
                    1, timeout=_IDLE_SECONDS, initializer=_defer, initargs=[os.getpid()]
                )
                self._workers.append(worker)
            try:
                yield worker
            except BrokenExecutor:
                self._workers.remove(worker)
                raise StorageError(
                    "The work was cut short, perhaps for lack of memory. Nothing was lost."
                ) from None
            finally:
                if worker in self._workers:
                    self._idle.append(worker)


def _defer(server: int) -> None:
    """Give this worker a low priority, leave Ctrl-C to the server, and end when the server does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    Thread(target=_end_with, args=[server], daemon=True).start()


def _end_with(server: int) -> None:
    while os.getppid() == server:
        sleep(1)
    os._exit(1)


def _work(
    kind: type[Case],
    path: Path,
    actor: str,
    role: Role,
    report: Path,
    operation: Callable[..., T],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> T:
    last = "", 0.0

    def progress(doing: str, done: int, total: int | None) -> None:
        nonlocal last
        if doing != last[0] or monotonic() - last[1] > _REPORT_SECONDS:
            last = doing, monotonic()
            write_whole(report, json.dumps([doing, done, total]).encode())

    with kind(path, progress=progress) as workspace:
        return operation(workspace.acting_as(actor, role), *args, **kwargs)
