"""Word n-grams, which are hashed rather than spelt out."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

WIDTH = 2**30

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - 30)


def hashes(tokens: Sequence[str], longest: int = 1) -> NDArray[np.int32]:
    """The column of each token, then of each pair, and so on up to `longest` tokens."""
    codes = np.fromiter((crc32(t.encode(errors="replace")) for t in tokens), np.uint64, len(tokens))
    grams = [codes * _MULTIPLIER]
    for length in range(1, longest):
        grams.append((grams[-1][:-1] + codes[length:]) * _MULTIPLIER)
    return (np.concatenate(grams) >> _SHIFT).astype(np.int32)


def count_ngrams(texts: Sequence[Sequence[str]], longest: int = 1) -> csr_array:
    """How often each list of tokens has each n-gram, for n from 1 to `longest`."""
    counted = [np.unique(hashes(tokens, longest), return_counts=True) for tokens in texts]
    columns, counts = (np.concatenate(each) for each in zip(*counted, strict=True))
    starts = np.cumsum([0, *(len(each) for each, _ in counted)], dtype=np.int32)
    return csr_array((counts.astype(np.float32), columns, starts), shape=(len(texts), WIDTH))


def look_up(columns: NDArray[np.int32], wanted: NDArray[np.int32]) -> NDArray[np.int32]:
    """The place of each wanted column among some sorted ones, or one past the last if absent."""
    places = columns.searchsorted(wanted).astype(np.int32)
    places[np.append(columns, -1)[places] != wanted] = len(columns)
    return places
