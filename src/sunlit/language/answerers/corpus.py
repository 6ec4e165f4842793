"""The text that a question is put to: paragraphs, and an index of the terms in them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import log
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sunlit.language import vectors
from sunlit.language.answerers.terms import stem, terms
from sunlit.language.folding import words

REDACTED = "[REDACTED]"
TITLE = 0
"""The line of a paragraph that is its title. Its sentences follow."""

Postings = NDArray[np.int32]

_AKIN = 0.45
_THESAURUS = 30_000
# A shorter sentence can recur by chance, and mean something else.
_SHORTEST_COPY = 6


class Spot(NamedTuple):
    paragraph: int
    line: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A record, or one of the passages that come with a question. Its title may be empty."""

    title: str
    sentences: tuple[str, ...]

    @property
    def lines(self) -> tuple[str, ...]:
        return self.title, *self.sentences


class Corpus:
    def __init__(
        self, paragraph: Callable[[int], Paragraph], public: Sequence[bool], texts: Sequence[str]
    ) -> None:
        """Index `texts`: each paragraph's words, and then any that count only towards rarity.

        `paragraph` is called only for those that are retrieved.
        """
        self.paragraph = paragraph
        self.public = np.array(public, bool)
        self._distinct = np.zeros(len(texts), bool)
        self._distinct[list({text: number for number, text in enumerate(texts)}.values())] = True
        self._size = int(self._distinct.sum())

        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        columns, starts = array("i"), array("q", [0])
        for text in texts:
            columns.extend(map(numbers.__getitem__, set(words(text))))
            starts.append(len(columns))
        self._words = list(numbers)
        self._index = csr_array(
            (np.ones(len(columns), bool), np.asarray(columns), np.asarray(starts)),
            shape=(len(texts), len(numbers)),
        ).tocsc()
        self._forms: defaultdict[str, list[int]] = defaultdict(list)
        for word, number in numbers.items():
            self._forms[stem(word)].append(number)
        self._postings: dict[str, Postings] = {}

    @classmethod
    def of(cls, paragraphs: Sequence[Paragraph], public: Sequence[bool]) -> Self:
        return cls(paragraphs.__getitem__, public, [" ".join(each.lines) for each in paragraphs])

    def __len__(self) -> int:
        return len(self.public)

    def line(self, spot: Spot) -> str:
        paragraph = self.paragraph(spot.paragraph)
        return paragraph.sentences[spot.line - 1] if spot.line else paragraph.title

    def holding(self, *wanted: str) -> Postings:
        """The paragraphs that may hold all of these terms, in order."""
        found = self._texts(wanted)
        return found[: np.searchsorted(found, len(self))]

    def rarity(self, *wanted: str, expected: int = 1) -> float:
        """The inverse document frequency of terms together: 1 in `expected` texts or fewer."""
        frequency = max(int(self._distinct[self._texts(wanted)].sum()), expected)
        return log((self._size + 3) / frequency) / log((self._size + 3) / expected)

    def spelling(self, term: str) -> str:
        """The shortest word of the corpus that has this term; empty if there is none."""
        forms = (self._words[form] for form in self._forms.get(term, ()))
        return min(forms, key=lambda word: (len(word), word), default="")

    def akin(self, word: str) -> set[str]:
        """The terms of the corpus that mean much the same as a word."""
        known, directions = self._thesaurus
        close = np.flatnonzero(directions @ vectors.embed([word])[0] >= _AKIN)
        return {stem(known[number]) for number in close}

    def copies(self, spot: Spot) -> frozenset[Spot]:
        """A line, and every repetition of it that is under review, however it is wrapped."""
        wording = terms(self.line(spot))
        if len(wording) < _SHORTEST_COPY:
            return frozenset({spot})
        holders = self.holding(*wording)
        return frozenset({spot}) | {
            Spot(number, line)
            for number in holders[~self.public[holders]].tolist()
            for line, text in enumerate(self.paragraph(number).lines)
            if terms(text) == wording
        }

    def _texts(self, wanted: Sequence[str]) -> Postings:
        postings = sorted(map(self._posting, wanted), key=len)
        found, *others = postings
        for other in others if len(found) else ():
            found = found[other.take(other.searchsorted(found), mode="clip") == found]
        return found

    def _posting(self, term: str) -> Postings:
        if term not in self._postings:
            starts, rows = self._index.indptr, self._index.indices
            found = (rows[starts[form] : starts[form + 1]] for form in self._forms.get(term, ()))
            self._postings[term] = np.unique(np.concatenate([rows[:0], *found]))
        return self._postings[term]

    @cached_property
    def _thesaurus(self) -> tuple[list[str], NDArray[np.float32]]:
        uses = zip((-np.diff(self._index.indptr)).tolist(), self._words, strict=True)
        known = [word for _, word in sorted(each for each in uses if each[1].isalpha())]
        return known[:_THESAURUS], vectors.embed(known[:_THESAURUS])
