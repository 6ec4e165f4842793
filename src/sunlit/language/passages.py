"""Finding runs of words that two collections of text share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

PASSAGE = 12
"""This many consecutive words are taken to be the same passage rather than a coincidence."""

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def shingles(words: Sequence[str]) -> NDArray[np.uint64]:
    """A hash of each window of `PASSAGE` words. Comparable only within one process."""
    count = len(words) - PASSAGE + 1
    if count <= 0:
        return np.empty(0, np.uint64)
    hashes = np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)
    windows = hashes[:count].copy()
    for offset in range(1, PASSAGE):
        windows *= _MULTIPLIER
        windows += hashes[offset : offset + count]
    return windows


@dataclass(frozen=True, slots=True)
class SharedRun:
    """Words `first` up to `last` of a text, every window of which is in the index."""

    first: int
    last: int
    windows: NDArray[np.uint64]


class PassageIndex:
    """Which of the numbered sources hold each window of words."""

    def __init__(self, sources: Iterable[NDArray[np.uint64]]) -> None:
        distinct = [np.unique(source) for source in sources]
        hashes = np.concatenate([np.empty(0, np.uint64), *distinct])
        owners = np.repeat(np.arange(len(distinct), dtype=np.int32), [len(d) for d in distinct])
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._owners = hashes[order], owners[order]

    def __bool__(self) -> bool:
        return len(self._hashes) > 0

    def runs(self, windows: NDArray[np.uint64]) -> Iterator[SharedRun]:
        """The longest stretches of a text's windows that are all indexed."""
        if not self or not len(windows):
            return
        nearest = self._hashes.take(np.searchsorted(self._hashes, windows), mode="clip")
        edges = np.flatnonzero(np.diff(nearest == windows, prepend=False, append=False))
        for first, stop in edges.reshape(-1, 2).tolist():
            yield SharedRun(first, stop + PASSAGE - 1, windows[first:stop])

    def sources(self, windows: NDArray[np.uint64]) -> list[int]:
        """The sources that hold any of these windows, those with the most first."""
        lows = np.searchsorted(self._hashes, windows)
        highs = np.searchsorted(self._hashes, windows, side="right")
        owners = np.concatenate([self._owners[a:b] for a, b in zip(lows, highs, strict=True)])
        found, counts = np.unique(owners, return_counts=True)
        return [int(source) for source in found[np.argsort(-counts, kind="stable")]]
