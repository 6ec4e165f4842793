"""How hard a text is to read: the surface and complexity features of the openness paper."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.language.sentences import sentences

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_VOWELS = re.compile("[aeiouyà-æè-ïò-öù-ü]+")
# The e of "made", "makes", "walked" and "lately"; but not of "table", "places" or "wanted".
_SILENT = re.compile(r"(?<=[^aeiouy])(?<![^aeiouyl]l)(?:e$|(?<![cgsxzh])es$|(?<![dt])ed$|ely$)")
# Vowels side by side that are sounded apart: "media", "period", "actual", "being".
_APART = re.compile(r"(?<![cgst])i[aou]|(?<![gq])ua|[aeiouy]ing$")
_PREPOSITIONS = (
    "aboard about above across after against along amid among around as at before behind below "
    "beneath beside besides between beyond by concerning despite down during except for from in "
    "inside into near of off on onto outside over past per regarding since through throughout to "
    "toward towards under underneath unlike until up upon versus via with within without"
)
PREPOSITIONS = frozenset(_PREPOSITIONS.split())


class Counts(NamedTuple):
    words: int
    sentences: int
    characters: int
    syllables: int
    polysyllables: int
    """Words of three syllables or more."""
    prepositions: int
    distinct: int


def counts(text: str) -> Counts:
    words = Counter(_WORD.findall(text.lower()))
    characters = sounded = long = 0
    for word, times in words.items():
        length = syllables(word)
        characters += times * (len(word) - word.count("'") - word.count("’"))
        sounded += times * length
        long += times * (length >= 3)
    prepositions = sum(words[word] for word in words.keys() & PREPOSITIONS)
    return Counts(
        words.total(), len(sentences(text)), characters, sounded, long, prepositions, len(words)
    )


@lru_cache(2**16)
def syllables(word: str) -> int:
    """An estimate of an English word's syllables, from its lower-case spelling. At least one."""
    groups = len(_VOWELS.findall(word)) + len(_APART.findall(word))
    return max(1, groups - bool(_SILENT.search(word)))


class Readability:
    """The features of many texts at once, each as an array.

    With w words, s sentences, c characters and p polysyllables. An empty text counts as one word
    in one sentence, so that every ratio is defined.
    """

    def __init__(self, counted: Iterable[Iterable[int]]) -> None:
        """Take one row for each text, with the fields of `Counts`."""
        columns = np.array(list(counted), float).reshape(-1, len(Counts._fields)).T
        self._w, self._s = np.maximum(columns[:2], 1)
        self._c, self._syllables, self._p, self._prepositions, self._distinct = columns[2:]

    def smog(self) -> NDArray[np.float64]:
        """The SMOG grade: 1.043 √(30 p/s) + 3.1291 (McLaughlin, 1969)."""
        return np.asarray(1.043 * np.sqrt(30 * self._p / self._s) + 3.1291)

    def ari(self) -> NDArray[np.float64]:
        """The Automated Readability Index: 4.71 c/w + 0.5 w/s − 21.43 (Senter and Smith, 1967)."""
        return np.asarray(4.71 * self._c / self._w + 0.5 * self._w / self._s - 21.43)

    def coleman_liau(self) -> NDArray[np.float64]:
        """The Coleman–Liau index: 5.88 c/w − 29.6 s/w − 15.8 (Coleman and Liau, 1975)."""
        return np.asarray((5.88 * self._c - 29.6 * self._s) / self._w - 15.8)

    def fog(self) -> NDArray[np.float64]:
        """The fog index: 0.4 (w/s + 100 p/w) (Gunning, 1952)."""
        return np.asarray(0.4 * (self._w / self._s + 100 * self._p / self._w))

    def surface(self) -> NDArray[np.float64]:
        """Sentences, prepositions, syllables, and the share of words that are distinct."""
        totals = self._s, self._prepositions, self._syllables
        return np.column_stack([*totals, self._distinct / self._w])

    def complexity(self) -> NDArray[np.float64]:
        return np.column_stack([self.smog(), self.ari(), self.coleman_liau(), self.fog()])

    def style(self) -> NDArray[np.float64]:
        """The ratios behind the other features, which say how a text reads rather than its size."""
        per_word = np.column_stack([self._syllables, self._p, self._prepositions, self._distinct])
        return np.column_stack([np.log(self._w / self._s), per_word / self._w[:, None]])
