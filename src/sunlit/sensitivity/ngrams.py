"""TF-IDF over word n-grams, which are hashed rather than spelt out."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_TOKEN = re.compile(r"\w\w+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BITS = 30


def count_ngrams(texts: Sequence[str], longest: int = 4) -> csr_array:
    """How often each text has each n-gram, for n from 1 to `longest`."""
    counted = [np.unique(_hashes(text, longest), return_counts=True) for text in texts]
    columns, counts = (np.concatenate(each) for each in zip(*counted, strict=True))
    starts = np.cumsum([0, *(len(each) for each, _ in counted)])
    return csr_array((counts.astype(np.float32), columns, starts), shape=(len(texts), 2**_BITS))


def _hashes(text: str, longest: int) -> NDArray[np.int32]:
    tokens = np.fromiter(map(crc32, map(str.encode, _TOKEN.findall(text.lower()))), np.uint64)
    grams = [tokens * _MULTIPLIER]
    for length in range(1, longest):
        grams.append((grams[-1][:-1] + tokens[length:]) * _MULTIPLIER)
    return (np.concatenate(grams) >> np.uint64(64 - _BITS)).astype(np.int32)


class TfIdf:
    """w = tf × (ln((1 + N) / (1 + df)) + 1) over the training n-grams, at unit length."""

    def __init__(self, counts: csr_array) -> None:
        self._columns, frequency = np.unique(counts.indices, return_counts=True)
        self._idf = np.log((1 + counts.shape[0]) / (1 + frequency)) + 1

    def __call__(self, counts: csr_array) -> csr_array:
        size, known = counts.shape[0], len(self._columns)
        places = np.searchsorted(self._columns, counts.indices)
        seen = np.append(self._columns, -1)[places] == counts.indices
        rows, columns = np.repeat(np.arange(size), np.diff(counts.indptr))[seen], places[seen]
        weights = counts.data[seen] * self._idf[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2, size))[rows]
        places = (rows.astype(np.int32), columns.astype(np.int32))
        return csr_array((weights, places), shape=(size, max(known, 1)))
