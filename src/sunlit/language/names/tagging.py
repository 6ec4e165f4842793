"""Reading a text with the tagger."""

from dataclasses import dataclass

import numpy as np

from sunlit.arrays import Floats, Mask
from sunlit.language.names import PERSON, TYPES, Mention
from sunlit.language.names.network import OUTSIDE, WIDTH, TaggerNetwork
from sunlit.language.names.routing import routing
from sunlit.language.tokens import BREAK, Indices, Tokens, means, runs, tokenize

_BREAKS = frozenset([BREAK])
_OUTER_MARKS = frozenset("()[]<>,;:\"'-/@")
# How much a word's other occurrences in the record count towards its type, beside this one.
_CONSISTENCY = 1.0
_VERY_LIKELY = 0.85
_NEAR = 20


@dataclass(frozen=True, slots=True)
class Tagged:
    """A text, read once for both its relations and its suggestions."""

    tokens: Tokens
    written: Mask
    """False for the tokens that a mail system wrote, which the network never sees."""
    states: Floats
    """A vector for each token in its context."""
    identifying: Floats
    """For each token, the probability that it helps to identify someone."""
    firsts: Indices
    """Each mention's first token."""
    stops: Indices
    """The token after each mention's last."""
    types: Indices
    """Each mention's position in `TYPES`."""
    chances: Floats
    """Mentions × types: the probability of each."""

    def mentions(self) -> list[Mention]:
        starts, ends = self.tokens.starts[self.firsts], self.tokens.ends[self.stops - 1]
        types = [TYPES[each] for each in self.types.tolist()]
        return list(map(Mention, starts.tolist(), ends.tolist(), types))


def tag_with(network: TaggerNetwork, text: str) -> Tagged:
    """The mentions that a network finds in a text, made consistent within it."""
    tokens = tokenize(text)
    machinery, owners = routing(text)
    written = ~tokens.marked(machinery)
    reading = network.read(tokens, written)
    states, classes = np.zeros((len(tokens), WIDTH), np.float32), _nothing(len(tokens))
    opens, identifying = np.zeros(len(tokens), np.bool_), np.zeros(len(tokens), np.float32)
    states[written], classes[written], opens[written], identifying[written] = reading
    for owner in owners:
        name = tokens.within(*owner)
        classes[name], opens[name] = np.eye(OUTSIDE + 1)[PERSON], False
        opens[name.start] = True

    inside = (classes[:, OUTSIDE] < 0.5) & ~tokens.among(_BREAKS)
    marks = tokens.among(_OUTER_MARKS)
    for edge in np.subtract(runs(inside, opens), [[0], [1]]):
        inside[edge[marks[edge]]] = False
    firsts, stops = runs(inside, opens)
    chances = _agreed(tokens, firsts, stops, means(classes[:, :OUTSIDE], firsts, stops))
    _doubt_odd_people(tokens, written, firsts, stops, chances)
    return Tagged(tokens, written, states, identifying, firsts, stops, chances.argmax(1), chances)


def _nothing(length: int) -> Floats:
    classes = np.zeros((length, OUTSIDE + 1), np.float32)
    classes[:, OUTSIDE] = 1
    return classes


def _agreed(tokens: Tokens, firsts: Indices, stops: Indices, chances: Floats) -> Floats:
    """Each mention's type probabilities, made to agree across the text.

    A lone word takes after the mentions that begin or end with it, itself among them.
    """
    opening, closing = tokens.words[firsts], tokens.words[stops - 1]
    lone = stops - firsts == 1
    ends, votes = np.append(opening, closing[~lone]), np.vstack([chances, chances[~lone]])
    totals = np.zeros((len(tokens.vocabulary), OUTSIDE), np.float32)
    np.add.at(totals, ends, votes)
    usual = totals[opening[lone]] / np.bincount(ends)[opening[lone], None]
    chances[lone] = (chances[lone] + _CONSISTENCY * usual) / (1 + _CONSISTENCY)
    return chances


def _doubt_odd_people(
    tokens: Tokens, written: Mask, firsts: Indices, stops: Indices, chances: Floats
) -> None:
    """Lower the chance that an odd word is a person.

    A lone word that is not written as a name must be very likely to be taken for one.
    """
    lone = (stops - firsts == 1) & (chances.argmax(1) == PERSON)
    common = set(map(tokens.vocabulary.__getitem__, tokens.words[written].tolist()))
    for mention in np.flatnonzero(lone).tolist():
        word, start = tokens[firsts[mention]], tokens.starts[firsts[mention]]
        near = tokens.text[max(0, start - _NEAR) : start + len(word) + _NEAR]
        odd = (
            not word[0].isupper()
            or (word.isupper() and not near.isupper())
            or word.lower() in common
        )
        if not word[0].isalpha() or (odd and chances[mention, PERSON] < _VERY_LIKELY):
            chances[mention, PERSON] = 0
