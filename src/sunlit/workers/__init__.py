"""The one place where work is spread over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Starting workers costs about this long, so shorter jobs are not worth sending.
_PATIENCE = 0.3
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 64


def spread(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, on every core once the job proves long. Reads only a little ahead."""
    remaining = iter(items)
    started = monotonic()
    for done, item in enumerate(remaining, start=1):
        yield function(item)
        if (spent := monotonic() - started) > _PATIENCE:
            size = max(1, min(_LARGEST_BATCH, int(done * _BATCH_SECONDS / spent)))
            yield from chain.from_iterable(_in_workers(function, batched(remaining, size)))


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _in_workers(function: Callable[[T], R], batches: Iterable[list[T]]) -> Iterator[list[R]]:
    # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
    import loky

    cores = loky.cpu_count()
    pool = loky.get_reusable_executor(cores)
    running: deque[Future[list[R]]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(_apply, function, batch))
            if len(running) > 4 * cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _apply(function: Callable[[T], R], batch: list[T]) -> list[R]:
    return [function(item) for item in batch]
