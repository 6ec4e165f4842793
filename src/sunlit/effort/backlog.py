"""The records that wait for a decision, as one array for each thing that an order weighs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

COPY_SECONDS = 5.0
"""What it takes to extend a decision to a duplicate."""


@dataclass(frozen=True, slots=True)
class Backlog:
    """The undecided records, in the order received.

    Numbers, families and versions are small integers.
    """

    number: NDArray[np.int64]
    """Stays the same as other records are decided."""
    family: NDArray[np.int64]
    version: NDArray[np.int64]
    """The same for duplicates."""
    words: NDArray[np.float64]
    date: NDArray[np.float64]
    """In any unit that grows with time; NaN if unknown."""
    sensitivity: NDArray[np.float64]
    seconds: NDArray[np.float64]
    """To review the record by itself."""
    readable: NDArray[np.bool_]
    due: NDArray[np.float64]
    """A date's ordinal; infinite without a deadline."""
    begun: NDArray[np.bool_]
    """In the family that the reviewer is part of the way through."""
    finished: int = 0
    """How many families have been decided before these."""

    @classmethod
    def of(
        cls,
        seconds: NDArray[np.float64],
        sensitivity: NDArray[np.float64],
        words: NDArray[np.float64],
        date: NDArray[np.float64],
    ) -> Self:
        """A backlog of readable records without families, duplicates or deadlines."""
        each, every = np.arange(len(seconds)), np.ones(len(seconds), np.bool_)
        never = np.full(len(seconds), np.inf)
        return cls(each, each, each, words, date, sensitivity, seconds, every, never, ~every)

    def __len__(self) -> int:
        return len(self.number)

    def opening(self) -> NDArray[np.float64]:
        """The chance that each record is opened in full."""
        return (1 - self.sensitivity) * self.readable

    def copies(self) -> NDArray[np.int64]:
        """How many records share each one's version, itself included."""
        return np.bincount(self.version)[self.version]

    def groups(self) -> NDArray[np.int64]:
        """What is reviewed at one sitting: a family and its duplicates, named by its first record.

        Families that merely share an attachment stay apart, or one logo would join them all.
        """
        return firsts(self.version[firsts(self.family)])

    def charges(self, positions: NDArray[np.int64]) -> NDArray[np.float64]:
        """The seconds for each record in this order, in which a duplicate is read only once."""
        is_first = firsts(self.version[positions]) == np.arange(len(positions))
        seconds = self.seconds[positions]
        return np.where(is_first, seconds, np.minimum(seconds, COPY_SECONDS))


def firsts(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each key, the position where it first occurs. Takes no sorting."""
    first = np.full(keys.max(initial=0) + 1, len(keys))
    np.minimum.at(first, keys, np.arange(len(keys)))
    return first[keys]
