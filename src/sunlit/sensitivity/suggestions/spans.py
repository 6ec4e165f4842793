"""Learning which words a team withholds, and which suggestions it lets pass."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from sunlit.language.names.spelling import TRAIT, spellings
from sunlit.language.names.taggers import Tagger
from sunlit.language.names.tagging import Tagged
from sunlit.language.tokens import BREAK, Indices, Tokens, runs
from sunlit.records import PartKind, Span, Suggestion
from sunlit.sensitivity.suggestions import suggest
from sunlit.sensitivity.suggestions.identities import trimmed
from sunlit.sensitivity.suggestions.kinds import BACKGROUND, KINDS
from sunlit.sensitivity.suggestions.lessons import Lesson
from sunlit.sensitivity.suggestions.paragraphs import WHOLE

_BUCKETS = 2**18 - 5  # A prime, so that sums of multiples spread evenly.
_FEWEST = 2
_MOST_TOKENS = 40_000
# How many characters are read, of records with redactions and of those without.
_MOST_READ = {True: 600_000, False: 200_000}
# A longer redaction is of a sentence, which the words alone cannot foretell.
_LONGEST = 150
_CONTEXT = 4
_STATE_SCALE = 0.15
_LIKELY, _UNLIKELY = 0.4, 0.1
# A kind is questioned only once the team has passed over this many suggestions of it.
_DECLINED = 20


class SpanModel(NamedTuple):
    """A logistic regression on a token's neighbours, its tagger state and its suggested kind."""

    weights: NDArray[np.float32]
    """For the hashed features, then the state, then the intercept."""
    questioned: NDArray[np.str_]
    """The background kinds that it may drop."""
    examples: NDArray[np.intp]

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], seed: int, tagger: Tagger) -> Self | None:
        """A model fitted to lessons, latest first.

        None without two short redactions and some text left.
        """
        from sklearn.linear_model import LogisticRegression

        lessons = _latest(lessons)
        examples = sum(end - start <= _LONGEST for each in lessons for start, end in each.redacted)
        if examples < _FEWEST:
            return None
        random, declined = np.random.default_rng(seed), Counter[str]()
        words = sum(len(each.record.text) for each in lessons if each.read) / 5
        share = min(1, _MOST_TOKENS / max(words, 1))
        parts = []
        for lesson in lessons:
            tagged = tagger.tag(lesson.record.content)
            suggested = suggest(lesson.record, tagged)
            redacted, known = _labels(lesson, tagged.tokens)
            for each in suggested:
                if lesson.finished or (each.start, each.end) in lesson.dismissed:
                    declined[each.kind] += not redacted[
                        tagged.tokens.within(each.start, each.end)
                    ].any()
            rows = np.flatnonzero(
                known & (random.random(len(known)) < np.where(redacted, 8 * share, share))
            )
            parts.append((_hashed(tagged, suggested)[rows], tagged.states[rows], redacted[rows]))
        hashed, states, labels = map(np.concatenate, zip(*parts, strict=True))
        if labels.all() or not labels.any():
            return None
        starts = np.arange(len(hashed) + 1, dtype=np.int32) * hashed.shape[1]
        cells = np.ones(hashed.size), hashed.ravel().astype(np.int32), starts
        features = hstack(
            [csr_array(cells, (len(hashed), _BUCKETS)), csr_array(states * _STATE_SCALE)], "csr"
        )
        features.sum_duplicates()
        model = LogisticRegression(C=1, solver="liblinear", tol=0.01, random_state=seed)
        model.fit(
            features, labels, sample_weight=np.where(labels, 2 * share / min(1, 8 * share), 1)
        )
        questioned = sorted(kind for kind in BACKGROUND if declined[kind] >= _DECLINED)
        weights = np.append(model.coef_[0], model.intercept_).astype(np.float32)
        return cls(weights, np.array(questioned, np.str_), np.array(examples))

    def revise(self, tagged: Tagged, suggested: Sequence[Suggestion]) -> Iterator[Suggestion]:
        """The suggestions less those that the team lets pass, and then new ones."""
        tokens, questioned = tagged.tokens, set(self.questioned.tolist())
        odds = self.weights[_hashed(tagged, suggested)].sum(axis=1) + self.weights[-1]
        chances = expit(odds + tagged.states @ self.weights[_BUCKETS:-1] * _STATE_SCALE)
        for each in suggested:
            if (
                each.kind not in questioned
                or chances[tokens.within(each.start, each.end)].max() > _UNLIKELY
            ):
                yield each
        likely = (chances > _LIKELY) & ~tokens.among(frozenset([BREAK]))
        for first, stop in zip(*(each.tolist() for each in runs(likely)), strict=True):
            yield from trimmed(tokens, first, stop, "learned")


def _latest(lessons: Sequence[Lesson]) -> list[Lesson]:
    """The latest lessons with and without redactions, up to a size that keeps learning quick."""
    left, chosen = dict(_MOST_READ), []
    for lesson in lessons:
        if left[redacted := bool(lesson.redacted)] > 0:
            left[redacted] -= len(lesson.record.text)
            chosen.append(lesson)
    return chosen


def _labels(lesson: Lesson, tokens: Tokens) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which tokens are redacted, and of which that says anything."""
    short = [span for span in lesson.redacted if span.end - span.start <= _LONGEST]
    silent = [
        *(span for span in lesson.redacted if span.end - span.start > _LONGEST),
        *(each.span for each in lesson.paragraphs() if each.redacted >= WHOLE),
        # What is hidden stays out of a release, so nobody needs to redact it.
        *(Span(p.start, p.end) for p in lesson.record.parts if p.kind is PartKind.HIDDEN),
    ]
    seen = np.full(len(tokens), lesson.read) | tokens.marked(short, _CONTEXT)
    seen |= tokens.marked(lesson.dismissed)
    return tokens.marked(short), seen & ~tokens.marked(silent)


def _hashed(tagged: Tagged, suggested: Sequence[Suggestion]) -> Indices:
    """The hashed features of each token."""
    tokens = tagged.tokens
    word = np.array([crc32(form.encode()) for form in tokens.forms], np.intp)[tokens.words]
    shape = spellings(tokens.vocabulary)[tokens.words, TRAIT.start].astype(np.intp)
    kind = np.zeros(len(tokens), np.intp)
    for each in suggested:
        kind[tokens.within(each.start, each.end)] = 1 + list(KINDS).index(each.kind)
    before, after = np.roll(word, 1), np.roll(word, -1)
    features = [
        *(np.roll(word, step) for step in (-2, -1, 0, 1, 2, 3)),
        kind,
        shape,
        kind + 31 * word,
        shape + 31 * before,
        shape + 31 * after,
        shape + 31 * np.roll(word, 2),
        word + 31 * np.roll(shape, -1),
        shape + 31 * np.roll(shape, 1) + 961 * np.roll(shape, -1),
    ]
    return np.asarray((np.column_stack(features) * 31 + np.arange(len(features))) % _BUCKETS)
