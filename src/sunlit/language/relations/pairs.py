"""The pairs of names and pronouns that a sentence might relate, and what stands around them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from sunlit.language.folding import words
from sunlit.language.names import TYPES
from sunlit.language.names.tagging import Tagged
from sunlit.language.relations.schema import PRONOUNS
from sunlit.language.tokens import Indices, covering, plain
from sunlit.records import Span

Hashes = NDArray[np.uint64]

ROLES = (*TYPES, *dict.fromkeys(PRONOUNS.values()))
"""What can be one end of a relation: a mention of some type, or a pronoun of some group."""
BITS = 18
"""Features are hashed into this many bits."""

_NONE = -1
# How many candidates, and how many words, may separate the two ends.
_REACH, _WORDS = 9, 45
_NEAR = 6
_MIX = np.uint64(0x9E3779B97F4A7C15)
_DISTANCES = np.digitize(np.arange(_WORDS + 1), [2, 3, 4, 5, 7, 10, 14, 20, 30])
# So that `works` gains from what is known of `worked`.
_ENDING = re.compile(r"(?<=[a-z]{3})(?:e[ds]?|ing|(?<!s)s)$")
_FILLERS = frozenset(
    words("a an the and or of in at on to as is was has had been be also then later both s")
)


class Pairs:
    """The pairs of mentions and pronouns in each sentence.

    Each mention counts as one word, spelt as its type, so that features outlive the names.
    """

    def __init__(self, tagged: Tagged, sentences: Sequence[Span]) -> None:
        tokens = tagged.tokens
        described = np.array(list(map(_describe, tokens.vocabulary)), np.int64).reshape(-1, 3)
        hashes, roles, telling = described[tokens.words].T
        firsts = np.flatnonzero(~covering(tagged.firsts + 1, tagged.stops, len(tokens)))
        lasts = np.append(firsts[1:], len(tokens))[: len(firsts)] - 1
        roles[tagged.firsts] = tagged.types
        telling[tagged.firsts] = False
        self.starts, self.ends = tokens.starts[firsts], tokens.ends[lasts]
        self.roles = roles[firsts]
        named = (self.roles != _NONE) & (self.roles < len(TYPES))
        self._units = np.where(named, self.roles + 1, hashes[firsts]).astype(np.uint64)
        self._edges = hashes[firsts].astype(np.uint64), hashes[lasts].astype(np.uint64)
        self._telling = telling[firsts] > 0

        edges = self.starts.searchsorted(np.array(sentences, np.intp).ravel())
        section = edges.searchsorted(np.arange(len(firsts)), "right")
        self.sentences: Indices = section // 2
        self._bounds = edges.reshape(-1, 2)
        usable = (section % 2 == 1) & (self.roles != _NONE) & (self.roles != TYPES.index("number"))
        self.candidates = np.flatnonzero(usable)
        earlier = np.arange(len(self.candidates)).repeat(_REACH)
        later = earlier + np.tile(np.arange(1, _REACH + 1), len(self.candidates))
        there = later < len(self.candidates)
        left, right = self.candidates[earlier[there]], self.candidates[later[there]]
        close = (section[left] == section[right]) & (right - left <= _WORDS)
        self.left: Indices = left[close]
        self.right: Indices = right[close]

    def __len__(self) -> int:
        return len(self.left)

    @property
    def signatures(self) -> Indices:
        """The roles of both ends, as one number."""
        return np.asarray(self.roles[self.left] * len(ROLES) + self.roles[self.right])

    def span(self, unit: int) -> Span:
        return Span(int(self.starts[unit]), int(self.ends[unit]))

    def overlapping(self, left: Span, right: Span) -> NDArray[np.bool_]:
        """Which pairs have their earlier end in `left` and their later end in `right`."""
        first, second = ((self.starts < end) & (self.ends > start) for start, end in (left, right))
        return np.asarray(first[self.left] & second[self.right])

    def features(self, chosen: Indices) -> coo_array:
        """One row for each chosen pair."""
        a, b = self.left[chosen], self.right[chosen]
        opening, closing = self._bounds[self.sentences[a]].T
        units, roles = self._units, self.roles.astype(np.uint64)
        both = _joined(roles[a], roles[b])

        def word(at: Indices) -> Hashes:
            return np.where((at >= opening) & (at < closing), units.take(at, mode="clip"), 0)

        # The last word with a meaning of its own: `born` for every place in `born in X, Y and Z`.
        cues = np.maximum.accumulate(np.arange(len(units)) * self._telling)
        seen = np.zeros((len(units) + 1, len(ROLES)), np.int32)
        seen[self.candidates + 1, self.roles[self.candidates]] = 1
        seen = seen.cumsum(axis=0)

        def count(since: Indices, until: Indices, role: Indices | int) -> Hashes:
            return np.asarray((seen[until, role] - seen[since, role]).clip(0, 2), np.uint64)

        left, right = self.roles[a], self.roles[b]
        around = [word(end + step) for end in (a, b) for step in (-2, -1, 1, 2)]
        cue_a, cue_b = word(cues[a]), word(cues[b])
        rivals = count(a + 1, b, left), count(a + 1, b, right)
        people = count(opening, a, 0), count(a + 1, b, 0)
        distance = _DISTANCES[b - a].astype(np.uint64)
        single = [
            both,
            roles[a],
            roles[b],
            distance,
            *(
                _joined(both, each)
                for each in (distance, *rivals, *people, *around[1::4], around[2])
            ),
            _joined(both, *rivals, count(opening, a, left)),
            _joined(roles[a], _DISTANCES[(a - opening).clip(0, 7)].astype(np.uint64)),
            *people,
            *around,
            *(_joined(*around[at : at + 2]) for at in (0, 2, 4, 6)),
            _joined(word(b - 3), *around[4:6]),
            _joined(around[2], around[5], distance),
            _joined(units[a], around[1], around[2]),
            _joined(units[b], around[5], around[6]),
            *(edge[end] for edge in self._edges for end in (a, b)),
            cue_a,
            cue_b,
            word(cues[cues[b] - 1]),
            _joined(cue_a, roles[a]),
            _joined(cue_b, roles[b]),
            _joined(cue_b, both),
            _joined(cue_b, around[5]),
            _joined(cue_b, rivals[0], (cues[b] > a).astype(np.uint64)),
        ]
        bigrams = _joined(units, np.roll(units, -1))
        bags = [
            (units, a + 1, b, 1.0),
            (bigrams, a, b, 1.0),
            (units, np.maximum(opening, a - _NEAR), a, 1.0),
            (units, b + 1, np.minimum(closing, b + 1 + _NEAR), 0.7),
            (units, np.maximum(opening, b - _NEAR), b, 1.0),
            (units, a + 1, np.minimum(closing, a + 1 + _NEAR), 0.7),
        ]
        slots = np.arange(len(single), dtype=np.uint64)[:, None]
        columns = [_joined(np.stack(single), slots).ravel()]
        rows = [np.tile(np.arange(len(a)), len(single))]
        values = [np.ones(len(rows[0]))]
        for slot, (hashes, since, until, weight) in enumerate(bags, start=len(single)):
            sizes = until - since
            owners = np.arange(len(a)).repeat(sizes)
            places = np.arange(len(owners)) + (until - sizes.cumsum())[owners]
            columns.append(_joined(hashes[places], np.uint64(slot)))
            rows.append(owners)
            values.append((weight * (4 / sizes.clip(4)) ** 0.5)[owners])
        hashed = (np.concatenate(columns) >> np.uint64(64 - BITS)).astype(np.int32)
        cells = np.concatenate(rows).astype(np.int32), hashed
        return coo_array((np.concatenate(values, dtype=np.float32), cells), (len(a), 2**BITS))


@lru_cache(maxsize=2**18)
def _describe(word: str) -> tuple[int, int, bool]:
    """A word's hash, its role if it is a pronoun, and whether it has a meaning of its own."""
    form = plain(word)
    role = ROLES.index(PRONOUNS[form]) if form in PRONOUNS else _NONE
    stem = _ENDING.sub("", form)
    return crc32(stem.encode()), role, form.isalpha() and form not in _FILLERS and role == _NONE


def _joined(first: Hashes, *others: Hashes | np.uint64) -> Hashes:
    for other in others:
        first = (first * _MIX + other + np.uint64(1)) * _MIX
    return first
