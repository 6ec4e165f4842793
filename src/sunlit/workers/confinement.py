"""Running a parser where its crash, hang or appetite for memory harms nothing else.

This contains accidents. It is no sandbox: the process has all the rights of the user.
"""

import atexit
import errno
import os
import pickle
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from sunlit.errors import Unreadable
from sunlit.workers import ONE_THREAD

T = TypeVar("T")

SECONDS = 600
"""How long a parser may go without finishing a page, a member or the file."""
MEMORY = 4 * 2**30

_idle: list["_Cell"] = []
_allowance = 0
"""Seconds between signs of progress. Zero outside a confined process."""


def call(function: Callable[..., T], *arguments: object) -> T:
    """`function(*arguments)`, in another process. Whatever goes wrong there is `Unreadable`."""
    results: list[T] = list(stream(_once, function, *arguments))
    return results[0]


def stream(function: Callable[..., Iterable[T]], *arguments: object) -> Iterator[T]:
    """`call` for a generator, which runs only as far ahead as it is read."""
    cell = _vacant()
    try:
        cell.send((function, arguments, dict(os.environ), SECONDS, MEMORY))
        while isinstance(answer := cell.receive(), tuple):
            yield answer[0]
    except BaseException:
        cell.close()
        raise
    _idle.append(cell)
    if answer:
        raise Unreadable(answer)


def progress() -> None:
    """Start the clock again, so that a long file is not taken for a hang."""
    if _allowance:
        signal.alarm(_allowance)


def reason_for(error: Exception) -> str:
    """Why an item is unreadable, without a parser's own message, which could quote the record."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The temporary folder is full. Make room or set TMPDIR, and ingest it again."
    if isinstance(error, MemoryError):
        return f"Reading it needs more than {MEMORY / 2**30:g} GiB of memory. Split it."
    return f"It is damaged, and reading it failed ({type(error).__name__}). Ask for another copy."


def _once(function: Callable[..., T], *arguments: object) -> Iterator[T]:
    yield function(*arguments)


def _vacant() -> "_Cell":
    with suppress(IndexError):
        while not (cell := _idle.pop()).alive:
            cell.close()
        return cell
    return _Cell()


os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _close_all() -> None:
    while _idle:
        _idle.pop().close()


class _Cell:
    """A process that is kept for the next file, with a scratch folder that goes when it does."""

    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="sunlit-")
        # Not the working folder: that may be the transfer itself.
        path = os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[2])])
        self._process = subprocess.Popen(
            [sys.executable, "-Pc", f"import {__name__} as cell; cell.serve()", self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A parser's complaints could quote the record.
            env=os.environ | ONE_THREAD | {"PYTHONPATH": path},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._requests, self._answers = self._process.stdin, self._process.stdout

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: object) -> None:
        with suppress(BrokenPipeError):  # `receive` says why.
            pickle.dump(request, self._requests)
            self._requests.flush()

    def receive(self) -> Any:
        try:
            return pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):
            if self._process.wait() == -signal.SIGALRM:
                problem = f"made no progress for {SECONDS} seconds"
            else:
                problem = "crashed its parser"
            raise Unreadable(f"Reading it {problem}. It may be damaged: save it again.") from None

    def close(self) -> None:
        # The whole group, to take the programs that the parser started.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(BrokenPipeError), self._process:
            pass
        shutil.rmtree(self._scratch, ignore_errors=True)


def serve() -> None:
    """The confined process: answers each request with its results, then None or a reason."""
    global _allowance
    tempfile.tempdir = sys.argv[1]
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=_outlive, args=[os.getppid()], daemon=True).start()
    try:
        while True:
            function, arguments, environment, _allowance, memory = pickle.load(sys.stdin.buffer)
            os.environ.update(environment)
            with suppress(ValueError):  # The system's own limit is lower.
                _, hard = resource.getrlimit(resource.RLIMIT_DATA)
                resource.setrlimit(resource.RLIMIT_DATA, (memory, hard))
            try:
                progress()
                for result in function(*arguments):
                    _answer(answers, (result,))
                    progress()
            except Exception as error:
                _answer(answers, reason_for(error))
            else:
                _answer(answers, None)
    finally:
        _leave()


def _answer(answers: BinaryIO, answer: object) -> None:
    signal.alarm(0)
    answers.write(pickle.dumps(answer))
    answers.flush()


def _outlive(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    _leave()


def _leave() -> None:
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
