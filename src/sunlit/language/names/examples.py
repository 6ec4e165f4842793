"""Labelled text for the tagger, and the disguises that make it look like mail and telegrams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sunlit.language.names import PERSON, TYPES, Mention
from sunlit.language.names.network import OUTSIDE
from sunlit.language.tokens import BREAK, tokenize
from sunlit.records import Span

UNKNOWN = -1
"""A label that training passes over."""


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    mentions: Sequence[Mention]
    """One whose type is not among `TYPES` teaches nothing about types."""
    identifying: Sequence[Span] | None = None
    """What must be masked to hide whom the text is about, where that is known."""
    complete: bool = True
    """False when other names than those in `mentions` may stand in the text."""


class Labelled(NamedTuple):
    word: str
    type: int = OUTSIDE
    opens: int = UNKNOWN
    identifying: int = UNKNOWN


def labelled(example: Example) -> list[Labelled]:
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
    return list(map(Labelled, words, types, opens, identifying))


def _surely_outside(word: str) -> bool:
    return word == BREAK or (word.islower() and word not in {"of", "and", "de", "the", "for"})


# Where correspondence puts a name. N is a whole one, G its given name, S its
# surname, T a title and surname, and R the name reversed.
_FRAMES = (
    "¶ G , ¶|¶ G : ¶|¶ G - - ¶|¶ G ¶|¶ N ¶|¶ Dear G , ¶|¶ Dear T , ¶|¶ Hi G , ¶|¶ Hello G ! ¶|"
    "¶ Thanks , ¶ G ¶|Thanks , G . ¶|¶ Thank you . ¶ G ¶|¶ Best regards , ¶ N ¶|¶ Regards , ¶ G ¶|"
    "¶ Yours sincerely , ¶ N ¶ Private Secretary ¶|¶ Sincerely , ¶ N ¶ Vice President ¶|"
    "¶ From : N ¶ Sent :|¶ To : N , N , N ¶|¶ To : R ; R ; R ¶|¶ Cc : R ¶ Subject : Re :|"
    "¶ cc : N ¶ Subject : Fw :|¶ Memorandum for N ¶|¶ Attention : T ¶|¶ - - Forwarded by N on|"
    "¶ - - Original Message - - ¶ From : R ¶|Please call G or G if you can .|Ask T to ring me .|"
    "FYI , G says that|I spoke to G and G today .|Attached is G ' s note .|G will let you know .|"
    "Can you send this to N ?|Let's ask G .|T told me that|We met T and N yesterday .|"
    "Sorry , I'm away . Talk to G .|OK . Love , G ¶|According to S ,|S said that|¶ S ¶"
)
_TITLES = "Mr Mrs Ms Miss Dr Sir Lord Lady Professor"


class Disguises:
    """Varies a text on each reading, so that the tagger leans on neither capitals nor genre."""

    def __init__(self, texts: Sequence[Sequence[Labelled]], random: Random) -> None:
        self._random = random
        self._names = [name for text in texts for name in _full_names(text)]

    def __call__(self, text: Sequence[Labelled]) -> list[Labelled]:
        random, varied = self._random, []
        letter = bool(self._names) and random.random() < 0.3
        heading = 0
        for token in text:
            word = token.word
            if letter and random.random() < 0.015:
                heading = random.randint(1, 5)
            if heading and token.type == OUTSIDE and (len(word) > 3 or random.random() < 0.3):
                word = word.capitalize()
            heading = max(0, heading - 1)
            varied.append(token._replace(word=word) if heading or word != token.word else token)
            if letter and word == "." and token.type == OUTSIDE and random.random() < 0.4:
                varied.extend(self._framed())
        if (chance := random.random()) < 0.17:
            recase = str.upper if chance < 0.15 else str.lower
            return [Labelled(recase(token.word), *token[1:]) for token in varied]
        return varied

    def _framed(self) -> Iterator[Labelled]:
        random = self._random
        for slot in random.choice(_FRAMES.split("|")).split():
            name = random.choice(self._names)
            title = [random.choice(_TITLES.split()), *["."] * (random.random() < 0.3)]
            forms = {"N": name, "G": name[:1], "S": name[-1:], "T": [*title, name[-1]]}
            forms["R"] = [name[-1], ",", name[0]]
            if slot in forms:
                yield from (Labelled(word, PERSON, n == 0) for n, word in enumerate(forms[slot]))
            else:
                yield Labelled(BREAK if slot == "¶" else slot)


def _full_names(text: Sequence[Labelled]) -> Iterator[list[str]]:
    name: list[str] = []
    for token in [*text, Labelled(BREAK)]:
        if token.type != PERSON or token.opens:
            plain = all(word.istitle() and word not in _TITLES.split() for word in name)
            if plain and 2 <= len(name) <= 3 and min(len(name[0]), len(name[-1])) > 2:
                yield name
            name = []
        if token.type == PERSON:
            name.append(token.word)
