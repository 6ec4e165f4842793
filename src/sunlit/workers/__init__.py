"""The one place where work is spread: over this machine's cores, or over a cluster's."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import cache, partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, Generic, Protocol, TypeVar

from sunlit.errors import StorageError

T = TypeVar("T")
R = TypeVar("R")

# Starting workers costs about this long, so shorter jobs are not worth sending.
_PATIENCE = 0.3
# A batch's limits, for each second that it is meant to take.
_ITEMS_A_SECOND, _BYTES_A_SECOND = 1280, 10 * 2**20
_BYTES_AHEAD = 2**30

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""For processes that share the cores. numpy's threads spin while they wait for one another, which
makes small products ten times slower once no core is free."""


def weightless(item: object) -> int:
    return 0


class Spread(Protocol):
    """Like `map`, with the results in order. Reads only a little ahead.

    Where items can be large, `weigh` gives the bytes in each, so that few are held at once.

    So that it can run on another machine, work may touch files in two ways only. It may read a
    file whose `Path` is in the function's arguments or in the item. And it may write new files
    into the folder `into`, which it gets the same way and may find empty.
    """

    def __call__(
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        weigh: Callable[[T], int] = weightless,
        *,
        into: Path | None = None,
    ) -> Iterator[R]: ...


class Pool(Protocol[T, R]):
    """Workers that apply one function to batches."""

    cores: int
    batch_seconds: float
    """Long enough that sending a batch costs little beside it."""

    def submit(self, batch: list[T]) -> Future[Any]: ...

    def wait(self, futures: list[Future[Any]]) -> None:
        """Wait until one of the batches is done."""

    def collect(self, future: Future[Any]) -> tuple[float, list[R]]:
        """The seconds that a batch took, and its results."""


def spread(
    function: Callable[[T], R],
    items: Iterable[T],
    weigh: Callable[[T], int] = weightless,
    *,
    into: Path | None = None,
) -> Iterator[R]:
    """The `Spread` of this machine, which takes every core once the job proves long."""
    remaining, spent = iter(items), 0.0
    for done, item in enumerate(remaining, start=1):
        seconds, [result] = apply(function, [item])
        yield result
        if (spent := spent + seconds) > _PATIENCE:
            try:
                yield from feed(_Processes(function), remaining, weigh, spent / done)
            except BrokenExecutor:
                raise StorageError(
                    "A worker was killed, perhaps for lack of memory. Run the command again."
                ) from None


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def load(items: Iterator[T], most: int, heaviest: int, weigh: Callable[[T], int]) -> list[T]:
    """The next items, up to a number of them or until their weight is reached."""
    batch, weight = [], 0
    for item in islice(items, most):
        batch.append(item)
        if (weight := weight + weigh(item)) >= heaviest:
            break
    return batch


def feed(
    pool: Pool[T, R], items: Iterator[T], weigh: Callable[[T], int], pace: float
) -> Iterator[R]:
    """Keep a pool busy. `pace` is the seconds that an item has lately taken."""
    sent: deque[tuple[Future[Any], int]] = deque()
    heaviest = int(pool.batch_seconds * _BYTES_A_SECOND)
    try:
        while batch := load(items, _batch_size(pool.batch_seconds, pace), heaviest, weigh):
            sent.append((pool.submit(batch), sum(map(weigh, batch))))
            # Results keep their order, but one slow item must not leave the other cores idle.
            if len(busy := [future for future, _ in sent if not future.done()]) > 2 * pool.cores:
                pool.wait(busy)
            while sent and (
                sent[0][0].done()
                or len(sent) > 32 * pool.cores
                or sum(weight for _, weight in sent) > _BYTES_AHEAD
            ):
                seconds, results = pool.collect(sent.popleft()[0])
                pace = (pace + seconds / len(results)) / 2
                yield from results
        while sent:
            yield from pool.collect(sent.popleft()[0])[1]
    finally:
        for future, _ in sent:
            future.cancel()


def apply(function: Callable[[T], R], batch: list[T]) -> tuple[float, list[R]]:
    started = monotonic()
    results = [function(item) for item in batch]
    return monotonic() - started, results


def _batch_size(seconds: float, pace: float) -> int:
    return int(max(1, seconds / max(pace, 1 / _ITEMS_A_SECOND)))


class _Processes(Generic[T, R]):
    batch_seconds = 0.05

    def __init__(self, function: Callable[[T], R]) -> None:
        # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
        import loky

        # An idle worker may retire just as work comes. It is replaced, and nothing is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        self.cores: int = loky.cpu_count()
        self._function = function
        # Not started if nothing is left to do.
        self._executor: Callable[[], Executor] = cache(
            partial(loky.get_reusable_executor, self.cores, env=ONE_THREAD)
        )

    def submit(self, batch: list[T]) -> Future[Any]:
        return self._executor().submit(apply, self._function, batch)

    def wait(self, futures: list[Future[Any]]) -> None:
        wait(futures, return_when=FIRST_COMPLETED)

    def collect(self, future: Future[tuple[float, list[R]]]) -> tuple[float, list[R]]:
        return future.result()
