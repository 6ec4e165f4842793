"""Finding the terms, passages and triples behind a score, from the model's own weights."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log, sqrt
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from sunlit import weights
from sunlit.language.prose import prose
from sunlit.language.sentences import sentences
from sunlit.records import Record, Span, Triple
from sunlit.sensitivity import cues
from sunlit.sensitivity.ngrams import hashes, look_up
from sunlit.sensitivity.reasons import Reasons
from sunlit.sensitivity.relations import RelationSpace
from sunlit.sensitivity.views import TOKEN, Document, said

T = TypeVar("T")

_KIND = "explainer 1"
_MOST_TERMS, _MOST_PASSAGES, _MOST_TRIPLES = 8, 3, 5
_WEAKEST = 0.25
"""A reason is left out unless it has this share of the strength of the strongest of its kind."""


@dataclass(frozen=True, slots=True)
class TripleScorer:
    """The relation member of a stack, applied to one triple at a time."""

    space: RelationSpace
    composition: str
    line: NDArray[np.float64]
    """The weights, and last the bias."""

    def __call__(self, triples: Iterable[Triple]) -> dict[Triple, float]:
        known = list(filter(self.space.knows, triples))
        margins = self.space.compose(known, self.composition) @ self.line[:-1] + self.line[-1]
        return dict(zip(known, margins.tolist(), strict=True))


@dataclass(frozen=True, slots=True)
class Explainer:
    """What finds the reasons for a score.

    With nothing given, it explains the guess that markings and cue words make.
    """

    columns: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    term_weights: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    """What one use of each column's term adds to the text member's margin, before scaling."""
    reads_cues: bool = True
    triples: TripleScorer | None = None

    def explain(self, document: Document) -> Reasons:
        record = document.record
        terms, passages = self._learned(record)
        if self.reads_cues:
            _add_cues(record, terms, passages)
        triples = self.triples(document.triples) if self.triples else {}
        return Reasons(
            _strongest(terms, _MOST_TERMS),
            _strongest(passages, _MOST_PASSAGES),
            _strongest(triples, _MOST_TRIPLES),
        )

    def _learned(self, record: Record) -> tuple[dict[str, float], dict[Span, float]]:
        tokens = {}
        for part in said(record):
            text = prose(record.text[part.start : part.end])
            for start, end in sentences(text):
                span = Span(part.start + start, part.start + end)
                tokens[span] = TOKEN.findall(text[start:end].lower())
        uses = Counter(token for sentence in tokens.values() for token in sentence)
        found = np.append(self.term_weights, 0)[look_up(self.columns, hashes(list(uses)))]
        weight = dict(zip(uses, found.tolist(), strict=True))
        terms = {term: weight[term] * (1 + log(n)) for term, n in uses.items() if len(term) > 2}
        # The constant keeps a greeting of two words from outranking a sentence.
        passages = {
            span: sum(weight[token] for token in dict.fromkeys(sentence)) / sqrt(len(sentence) + 20)
            for span, sentence in tokens.items()
        }
        return terms, passages

    def save(self, path: Path) -> None:
        about: dict[str, object] = {"reads_cues": self.reads_cues}
        arrays: weights.Arrays = {"columns": self.columns, "term_weights": self.term_weights}
        if self.triples:
            names, vectors = self.triples.space.stored()
            about |= {"composition": self.triples.composition, "names": names}
            arrays |= {"line": self.triples.line, **vectors}
        weights.save(path, _KIND, about, arrays, compress=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        about, arrays = weights.load(path, _KIND)
        triples = None
        if "line" in arrays:
            space = RelationSpace.restore(about["names"], arrays)
            triples = TripleScorer(space, about["composition"], arrays["line"])
        return cls(arrays["columns"], arrays["term_weights"], about["reads_cues"], triples)


def _add_cues(record: Record, terms: dict[str, float], passages: dict[Span, float]) -> None:
    """Add the cues to a record's terms and passages.

    A cue's log-odds are on another scale than a term's weight, so each is taken as a share.
    """
    units = [max(max(each.values(), default=0), 1e-9) for each in (terms, passages)]
    spans, found = iter(list(passages)), cues.found(record.content)
    span = next(spans, None)
    for _, weight, start, end in found:
        term = " ".join(record.text[start:end].lower().split())
        terms[term] = max(terms.get(term, 0), weight * units[0])
        while span and span.end <= start:
            span = next(spans, None)
        if span and span.start <= start:
            passages[span] += weight * units[1]


def _strongest(strengths: dict[T, float], most: int) -> tuple[T, ...]:
    ranked = sorted(strengths, key=strengths.__getitem__, reverse=True)[:most]
    return tuple(
        each for each in ranked if strengths[each] > max(0, _WEAKEST * strengths[ranked[0]])
    )
