"""MinHash in bands (Broder, 1997), which finds near-duplicates without comparing all pairs."""

from functools import cache
from hashlib import shake_128
from typing import TYPE_CHECKING
from zlib import crc32

from sunlit.language.prose import prose_words
from sunlit.records import Record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


# A pair with a Jaccard similarity of 0.7 shares a band 99.6 times in 100.
_BANDS, _ROWS = 20, 4
_FEWEST_WORDS = 8


def shingle_hashes(record: Record) -> "NDArray[np.uint64]":
    """A hash of each distinct run of three words, the same in every process."""
    import numpy as np

    words = prose_words(record.body)
    if len(words) < _FEWEST_WORDS:
        return np.empty(0, np.uint64)
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    first, second = _multipliers()[:2]
    runs = (hashes[:-2] * first + hashes[1:-1]) * second + hashes[2:]
    return np.asarray(np.unique(runs ^ (runs >> 29)))


@cache
def _multipliers() -> "NDArray[np.uint64]":
    import numpy as np

    return np.asarray(np.frombuffer(shake_128(b"sunlit").digest(8 * _BANDS * _ROWS), "<u8") | 1)


def band_keys(runs: "NDArray[np.uint64]") -> list[str]:
    """One key for each band of the MinHash signature. Near-duplicates share at least one."""
    import numpy as np

    if not len(runs):
        return []
    pieces = (runs[start : start + 4096] for start in range(0, len(runs), 4096))
    least = np.min([np.outer(_multipliers(), piece).min(axis=1) for piece in pieces], axis=0)
    return [f"{band:x}" for band in least.reshape(_BANDS, _ROWS).sum(axis=1).tolist()]
