"""What the two policies do in a sentence, what they should do, and the reward for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sunlit.language.names import TYPES
from sunlit.language.names.tagging import Tagged
from sunlit.language.relations.mentions import RelationMention, Tally
from sunlit.language.tokens import Indices
from sunlit.language.vectors import embed
from sunlit.records import Span

OUTSIDE, HEAD, TAIL, UNRELATED = 0, 1, 3, 5
"""The tags that begin each kind of entity. The next number up continues it."""
TAGS = 7
ROLES = 1 + 2 * len(TYPES)

# The cost of a sentence grows with the square of its length, so a longer one is read in parts.
_LONGEST = 120
_DISCOUNT, _BETA = 0.95, 0.9


@dataclass(frozen=True, slots=True)
class Sentence:
    vectors: NDArray[np.float32]
    roles: Indices
    """0 outside a mention; then two for each type, for a first token and for a later one."""
    starts: Indices
    ends: Indices

    @classmethod
    def each_of(cls, tagged: Tagged, spans: Sequence[Span]) -> Iterator[Self]:
        tokens, vectors = tagged.tokens, embed(tagged.tokens.forms)
        roles = np.zeros(len(tokens), np.intp)
        for first, stop, type in zip(tagged.firsts, tagged.stops, tagged.types, strict=True):
            roles[first:stop] = 2 * type + 2
            roles[first] -= 1
        for span in spans:
            whole = tokens.within(*span)
            for first in range(whole.start, whole.stop, _LONGEST):
                part = slice(first, min(first + _LONGEST, whole.stop))
                words = vectors[tokens.words[part]]
                yield cls(words, roles[part], tokens.starts[part], tokens.ends[part])

    def __len__(self) -> int:
        return len(self.roles)

    def within(self, span: Span) -> Indices:
        return np.flatnonzero((self.starts < span.end) & (self.ends > span.start))

    def entity(self, tags: Indices, kind: int) -> Span | None:
        """The first one that is tagged as the head, or as the tail."""
        if not len(found := np.flatnonzero(tags == kind)):
            return None
        last = found[0] + np.append(tags[found[0] + 1 :] == kind + 1, False).argmin()
        return Span(int(self.starts[found[0]]), int(self.ends[last]))


class Option(NamedTuple):
    """The upper policy's choice of a relation at a token, and the lower's tags for it."""

    position: int
    relation: int
    """From 1. The action 0 chooses none."""
    tags: Indices


@dataclass(frozen=True, slots=True)
class Episode:
    sentence: Sentence
    allowed: tuple[int, ...]
    """The relations that the upper policy may choose."""
    options: tuple[Option, ...] = ()

    def fact(self, option: Option) -> RelationMention | None:
        """The relation, by number, that an option tags; None unless both ends are tagged."""
        head, tail = (self.sentence.entity(option.tags, kind) for kind in (HEAD, TAIL))
        return RelationMention(head, str(option.relation), tail) if head and tail else None


class Credit(NamedTuple):
    """What the log-probability of each action in an episode is multiplied by."""

    upper: NDArray[np.float64]
    """For each token."""
    lower: NDArray[np.float64]
    """For each option."""


def taught(sentence: Sentence, facts: Sequence[tuple[Span, int, Span]]) -> tuple[Option, ...]:
    """The options that would give these relations.

    Each fact is chosen at the last token of its later entity, or at the nearest free one.
    """
    options: dict[int, Option] = {}
    for head, relation, tail in sorted(facts, key=lambda fact: sorted(fact[::2], reverse=True)):
        heads, tails = sentence.within(head), sentence.within(tail)
        free = [place for place in range(len(sentence)) if place not in options]
        if not (len(heads) and len(tails) and free) or np.intersect1d(heads, tails).size:
            continue
        tags = np.where(sentence.roles > 0, UNRELATED + 1 - sentence.roles % 2, OUTSIDE)
        for places, kind in ((heads, HEAD), (tails, TAIL)):
            tags[places] = kind + 1
            tags[places[0]] = kind
        wanted = max(heads[-1], tails[-1])
        position = min(free, key=lambda place: (abs(place - wanted), -place))
        options[position] = Option(position, relation, tags)
    return tuple(options[position] for position in sorted(options))


def credited(truth: Episode, rollouts: Sequence[Episode]) -> list[Credit]:
    """REINFORCE's returns, Gₜ = rₜ + 0.95 Gₜ₊₁, each level less its mean over the rollouts."""
    terminals = np.array([_terminal(truth, each) for each in rollouts])
    steps = [_steps(truth, each) for each in rollouts]
    tagged = np.concatenate([lower[~np.isnan(lower)] for _, lower in steps])
    usual = tagged.mean() if len(tagged) else 0
    discounts = _DISCOUNT ** np.arange(len(truth.sentence))
    result = []
    for terminal, (upper, lower) in zip(terminals - terminals.mean(), steps, strict=True):
        upper[-1] += _DISCOUNT * terminal
        returns = (upper * discounts)[::-1].cumsum()[::-1] / discounts
        result.append(Credit(returns, np.nan_to_num(lower - usual)))
    return result


def _steps(truth: Episode, played: Episode) -> Credit:
    """The upper rewards, and the lower returns: not a number where there was nothing to tag."""
    upper, lower = np.zeros(len(truth.sentence)), np.full(len(played.options), np.nan)
    unclaimed = dict(enumerate(truth.options))
    for number, (position, relation, tags) in enumerate(played.options):
        returns = {
            key: _tagging(each.tags, tags)
            for key, each in unclaimed.items()
            if each.relation == relation
        }
        if returns:
            del unclaimed[best := max(returns, key=returns.__getitem__)]
            upper[position], lower[number] = 0.5 + returns[best], returns[best]
        else:
            repeated = any(each.relation == relation for each in truth.options)
            upper[position] = -0.2 if repeated else -1
    return Credit(upper, lower)


def _tagging(wanted: Indices, given: Indices) -> float:
    """The lower policy's reward.

    The mean of +.5 for a right beginning, +.2 a right inside and −.5 an error; ±1 if exact.
    """
    right = wanted == given
    rewards = np.where(right, np.where(given % 2, 0.5, 0.2 * (given != OUTSIDE)), -0.5)
    return float(rewards.mean() + (1 if right.all() else -1))


def _terminal(truth: Episode, played: Episode) -> float:
    """The upper policy's final reward.

    Length × (F_β − .5 × surplus choices). Silence is −2, or 1 where it is right.
    """
    if not played.options:
        return len(truth.sentence) * (-2 if truth.options else 1)
    found, wanted = (list(filter(None, map(e.fact, e.options))) for e in (played, truth))
    tally = Tally.of([(found, wanted)])
    precision, recall = tally.right / len(played.options), tally.recall
    f = (1 + _BETA**2) * precision * recall / (_BETA**2 * precision + recall or 1)
    return len(truth.sentence) * (f - 0.5 * max(0, len(played.options) - len(truth.options)))
