"""Sharing the machine's cores among the programs that one file keeps busy."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock
from loky import cpu_count

T = TypeVar("T")
R = TypeVar("R")


def overlap(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, for a function that waits on a program, with a call for each free core.

    One long scan thus has every core, while many at once do not start a program for each core
    in each worker. `items` is read in the caller's thread.
    """

    def run(item: T, core: BaseFileLock | None) -> R:
        try:
            return function(item)
        finally:
            if core:
                core.release()

    cores = cpu_count()
    futures: list[Future[R]] = []
    running: set[Future[R]] = set()
    with ThreadPoolExecutor(cores) as threads:
        for item in items:
            while not (core := _claim(cores)) and running:
                _, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
            futures.append(threads.submit(run, item, core))
            running.add(futures[-1])
    return (future.result() for future in futures)


def _claim(cores: int) -> BaseFileLock | None:
    """A core that no process of this user has claimed."""
    folder = Path(os.environ.get("TMPDIR", "/tmp"), f"sunlit-cores-{os.getuid()}")
    for number in range(cores):
        with suppress(OSError):  # Taken, or the folder is not ours to write in.
            folder.mkdir(0o700, exist_ok=True)
            (core := FileLock(folder / str(number), thread_local=False)).acquire(blocking=False)
            return core
    return None
