"""Labelled text for the tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sunlit.language.names import TYPES, Mention
from sunlit.language.names.network import OUTSIDE
from sunlit.language.tokens import BREAK, tokenize
from sunlit.records import Span

UNKNOWN = -1
"""A label that training passes over."""


@dataclass(frozen=True, slots=True)
class LabelledText:
    text: str
    mentions: Sequence[Mention]
    """One whose type is not among `TYPES` teaches nothing about types."""
    identifying: Sequence[Span] | None = None
    """What must be masked to hide whom the text is about, where that is known."""
    complete: bool = True
    """False when other names than those in `mentions` may stand in the text."""


class LabelledToken(NamedTuple):
    word: str
    type: int = OUTSIDE
    opens: int = UNKNOWN
    identifying: int = UNKNOWN


def labelled(example: LabelledText) -> list[LabelledToken]:
    tokens = tokenize(example.text)
    words = [tokens[position] for position in range(len(tokens))]
    types = [OUTSIDE if example.complete or _surely_outside(w) else UNKNOWN for w in words]
    opens = [UNKNOWN] * len(words)
    identifying = [UNKNOWN if example.identifying is None else 0] * len(words)
    for start, end, name in example.mentions:
        covered = range(len(words))[tokens.within(start, end)]
        for position in covered:
            types[position] = TYPES.index(name) if name in TYPES else UNKNOWN
            opens[position] = position == covered[0]
    for span in example.identifying or ():
        for position in range(len(words))[tokens.within(*span)]:
            identifying[position] = 1
    return list(map(LabelledToken, words, types, opens, identifying))


def _surely_outside(word: str) -> bool:
    return word == BREAK or (word.islower() and word not in {"of", "and", "de", "the", "for"})
