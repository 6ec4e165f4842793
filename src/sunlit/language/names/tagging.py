"""Reading a text with the tagger."""

from dataclasses import dataclass
from functools import cache

from sunlit.language.names import TYPES, Mention
from sunlit.language.names.network import OUTSIDE, SHIPPED, Floats, Network
from sunlit.language.tokens import BREAK, Indices, Tokens, means, runs, tokenize


@dataclass(frozen=True, slots=True)
class Tagged:
    """A text, read once for both its relations and its suggestions."""

    tokens: Tokens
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

    def mentions(self) -> list[Mention]:
        starts, ends = self.tokens.starts[self.firsts], self.tokens.ends[self.stops - 1]
        types = [TYPES[each] for each in self.types.tolist()]
        return list(map(Mention, starts.tolist(), ends.tolist(), types))


def tag(text: str, network: Network | None = None) -> Tagged:
    tokens = tokenize(text)
    reading = (network or _shipped()).read(tokens)
    inside = (reading.classes[:, OUTSIDE] < 0.5) & ~tokens.among(frozenset([BREAK]))
    firsts, stops = runs(inside, reading.opens)
    types = means(reading.classes[:, :OUTSIDE], firsts, stops).argmax(axis=1)
    return Tagged(tokens, reading.states, reading.identifying, firsts, stops, types)


@cache
def _shipped() -> Network:
    return Network.load(SHIPPED)
