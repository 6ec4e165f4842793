"""The one place where work is spread over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import cache
from itertools import islice
from time import monotonic
from typing import TypeVar

from sunlit.errors import StorageError

T = TypeVar("T")
R = TypeVar("R")

# Starting workers costs about this long, so shorter jobs are not worth sending.
_PATIENCE = 0.3
_BATCH_SECONDS, _LARGEST_BATCH, _BATCH_BYTES = 0.05, 64, 2**19
_BYTES_AHEAD = 2**30


def spread(
    function: Callable[[T], R], items: Iterable[T], weigh: Callable[[T], int] = lambda item: 0
) -> Iterator[R]:
    """Like `map`, on every core once the job proves long. Reads only a little ahead.

    Where items can be large, `weigh` gives the bytes in each, so that few are held at once.
    """
    remaining, spent = iter(items), 0.0
    for done, item in enumerate(remaining, start=1):
        seconds, [result] = _apply(function, [item])
        yield result
        if (spent := spent + seconds) > _PATIENCE:
            try:
                yield from _in_workers(function, remaining, weigh, spent / done)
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


def _executor() -> tuple[Executor, int]:
    # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
    import loky

    cores = loky.cpu_count()
    return loky.get_reusable_executor(cores), cores


def _in_workers(
    function: Callable[[T], R], items: Iterator[T], weigh: Callable[[T], int], pace: float
) -> Iterator[R]:
    """`pace` is the seconds that an item has lately taken."""
    sent: deque[tuple[Future[tuple[float, list[R]]], int]] = deque()
    executor = cache(_executor)  # Not started if nothing is left to do.
    try:
        while batch := load(items, _batch_size(pace), _BATCH_BYTES, weigh):
            pool, cores = executor()
            sent.append((pool.submit(_apply, function, batch), sum(map(weigh, batch))))
            # Results keep their order, but one slow item must not leave the other cores idle.
            if len(busy := [future for future, _ in sent if not future.done()]) > 2 * cores:
                wait(busy, return_when=FIRST_COMPLETED)
            while sent and (
                sent[0][0].done()
                or len(sent) > 32 * cores
                or sum(weight for _, weight in sent) > _BYTES_AHEAD
            ):
                seconds, results = sent.popleft()[0].result()
                pace = (pace + seconds / len(results)) / 2
                yield from results
        while sent:
            yield from sent.popleft()[0].result()[1]
    finally:
        for future, _ in sent:
            future.cancel()


def _batch_size(pace: float) -> int:
    return int(max(1, min(_LARGEST_BATCH, _BATCH_SECONDS / max(pace, 1e-9))))


def _apply(function: Callable[[T], R], batch: list[T]) -> tuple[float, list[R]]:
    started = monotonic()
    results = [function(item) for item in batch]
    return monotonic() - started, results
