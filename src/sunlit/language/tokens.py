"""Words and marks, with their places in the text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from sunlit.arrays import Mask
from sunlit.records import Span

Indices = NDArray[np.intp]

BREAK = "\n"
"""The token for the end of a paragraph, or of a line that its writer meant to end."""

_INVISIBLE = "\N{SOFT HYPHEN}\u200b-\u200d\u2060"
_WORD = rf"[^\W_]++(?:(?:[\u0300-\u036f{_INVISIBLE}]|['’](?![sS]\b)(?=[^\W\d_]))[^\W_]*+)*+"
_TOKEN = re.compile(rf"({_WORD}|\n[\s>]*+|\S)")
_PLAIN = str.maketrans("‘’“”–—123456789", "''\"\"--000000000")
_UNSEEN = re.compile(f"[{_INVISIBLE}]")
# A line of such a length was wrapped by a program or a margin, unless a header follows.
_WRAPPED = range(50, 140)
_LINE_END = re.compile(r"\n[\s>]*+(?=([A-Z][\w-]{0,30}:|cc:)?)")


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's tokens.

    Each distinct word is listed once, so that what is known of it is worked out once.
    """

    text: str
    vocabulary: list[str]
    forms: list[str]
    """The `plain` form of each word of the vocabulary."""
    words: Indices
    """Each token's position in `vocabulary`."""
    starts: Indices
    ends: Indices

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, position: int) -> str:
        return self.vocabulary[self.words.item(position)]

    def span(self, first: int, stop: int) -> Span:
        return Span(self.starts.item(first), self.ends.item(stop - 1))

    def among(self, wanted: frozenset[str]) -> Mask:
        """Which tokens are one of the `wanted` plain forms."""
        found = np.fromiter(map(wanted.__contains__, self.forms), np.bool_, len(self.forms))
        return found[self.words]

    def within(self, start: int, end: int) -> slice:
        """The tokens that have a character in `text[start:end]`."""
        return slice(
            int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))
        )

    def marked(self, spans: Sequence[Span], margin: int = 0) -> Mask:
        """Which tokens are in one of the spans, or within `margin` tokens of one."""
        if not spans:
            return np.zeros(len(self), np.bool_)
        starts, ends = np.array(spans, np.intp).T
        firsts, stops = self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends)
        return covering(
            np.maximum(firsts - margin, 0), np.minimum(stops + margin, len(self)), len(self)
        )


def tokenize(text: str) -> Tokens:
    """Split a text into tokens.

    Wrapped lines and their `>` marks leave no token, so quoted mail reads as it was written.
    """
    pieces = _TOKEN.split(text)
    edges = np.cumsum(np.fromiter(map(len, pieces), np.intp, len(pieces)))
    starts, ends, words = edges[:-1:2], edges[1::2], pieces[1::2]
    if BREAK in text:
        kept = np.ones(len(words), np.bool_)
        line = 0
        gaps = list(_LINE_END.finditer(text))
        breaks = starts.searchsorted([match.start() for match in gaps]).tolist()
        for position, match in zip(breaks, gaps, strict=True):
            gap, start, words[position] = match[0], match.start(), BREAK
            if start - line in _WRAPPED and not match[1] and gap.count(BREAK) == 1:
                kept[position] = False
            line = start + gap.rindex(BREAK)
        starts, ends, words = starts[kept], ends[kept], list(compress(words, kept.tolist()))
    places = dict(zip(dict.fromkeys(words), count()))
    positions = np.fromiter(map(places.__getitem__, words), np.intp, len(words))
    return Tokens(text, list(places), list(map(plain, places)), positions, starts, ends)


@lru_cache(maxsize=2**18)
def plain(word: str) -> str:
    """A word in lower case, with every digit as 0 and typewriter quote marks and dashes."""
    if not word.isascii():
        word = _UNSEEN.sub("", unicodedata.normalize("NFKC", word)).replace("İ", "I") or word
    return word.lower().translate(_PLAIN)


def runs(inside: Mask, opens: Mask | None = None) -> tuple[Indices, Indices]:
    """The first token of each run and the one after its last. `opens` starts a run afresh."""
    joined = inside[1:] & inside[:-1]
    if opens is not None:
        joined &= ~opens[1:]
    first, last = inside.copy(), inside.copy()
    first[1:] &= ~joined
    last[:-1] &= ~joined
    return np.flatnonzero(first), np.flatnonzero(last) + 1


def covering(firsts: Indices, stops: Indices, length: int) -> Mask:
    """A mask of the tokens in some runs: the reverse of `runs`."""
    depth = np.bincount(firsts, minlength=length + 1) - np.bincount(stops, minlength=length + 1)
    return np.asarray(depth.cumsum()[:-1] > 0)


def means(values: NDArray[np.float32], firsts: Indices, stops: Indices) -> NDArray[np.float32]:
    """The mean of `values[first:stop]`, for runs that are in order and do not overlap."""
    if not len(firsts):
        return values[:0]
    edges = np.column_stack([firsts, stops]).ravel()
    sums = np.add.reduceat(values[: stops[-1]], edges[:-1])[::2]
    return np.asarray((sums.T / (stops - firsts)).T, np.float32)
