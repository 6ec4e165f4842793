"""Making encyclopaedic and legal examples look like mail, memos and telegrams."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from string import ascii_uppercase

from sunlit.language.names import PERSON, TYPES
from sunlit.language.names.examples import UNKNOWN, LabelledToken
from sunlit.language.names.network import OUTSIDE
from sunlit.language.tokens import BREAK, tokenize

_TITLES = ["Mr", "Mrs", "Ms", "Miss", "Dr", "Sir", "Lord", "Lady", "Professor"]
_SLOTS = {"O": "organisation", "A": "organisation", "P": "place", "D": "date"}
_SLOT = re.compile(r"\{(\w)\}")


class Disguises:
    """Varies a text on each reading, so that the tagger leans on neither capitals nor genre."""

    def __init__(self, texts: Sequence[Sequence[LabelledToken]], random: Random) -> None:
        self._random = random
        found: dict[int, dict[tuple[str, ...], None]] = {type: {} for type in range(OUTSIDE)}
        for text in texts:
            for type, words in _mentions(text):
                found[type][words] = None
        self._names = list(filter(_is_plain, found[PERSON]))
        self._fillers = {slot: list(found[TYPES.index(type)]) for slot, type in _SLOTS.items()}
        # Correspondents call a firm by its first word, as they do each other.
        self._fillers["O"] += [
            name[:1] for name in self._fillers["O"] if len(name) <= 2 and name[0].istitle()
        ]
        outside = (token.word for text in texts for token in text if token.type == OUTSIDE)
        self._words = [w for w in dict.fromkeys(outside) if w.islower() and w.isalpha()]
        enough = self._names and self._words and all(self._fillers.values())
        self._frames = _frames() if enough else []

    def __call__(self, text: Sequence[LabelledToken]) -> list[LabelledToken]:
        random, varied = self._random, []
        letter = bool(self._frames) and random.random() < 0.35
        heading = 0
        for token in text:
            word = token.word
            if letter and token.type == OUTSIDE:
                if random.random() < 0.012:
                    heading = random.randint(1, 5)
                elif len(word) > 3 and word.islower() and random.random() < 0.03:
                    # Notes and lists open their sentences with any word at all.
                    varied.append(LabelledToken(random.choice([".", BREAK])))
                    heading = 1
                if heading and (len(word) > 3 or random.random() < 0.3):
                    token = token._replace(word=word.capitalize())
            heading = max(0, heading - 1)
            varied.append(token)
            if letter and word == "." and token.type == OUTSIDE:
                while random.random() < 0.65:
                    varied.extend(self._framed())
        if letter and random.random() < 0.15:  # A scan or a table's cell may lose its lines.
            varied = [token for token in varied if token.word != BREAK]
        if (chance := random.random()) < 0.22:
            recase = str.upper if chance < 0.2 else str.lower
            return [LabelledToken(recase(token.word), *token[1:]) for token in varied]
        return varied

    def _framed(self) -> Iterator[LabelledToken]:
        for piece in self._random.choice(self._frames):
            if isinstance(piece, LabelledToken):
                yield piece
            elif piece in "wW":
                word = self._random.choice(self._words)
                yield LabelledToken(word if piece == "w" else word.capitalize())
            else:
                type = TYPES.index(_SLOTS.get(piece, "person"))
                words = self._person(piece) if type == PERSON else self._other(piece)
                yield from (LabelledToken(word, type, n == 0) for n, word in enumerate(words))

    def _person(self, slot: str) -> Sequence[str]:
        random = self._random
        given, surname = random.choice(self._names)[0], random.choice(self._names)[-1]
        stop = ["."] * (random.random() < 0.3)
        initial = [random.choice(ascii_uppercase), *stop] * (random.random() < 0.25)
        return {
            "N": [given, *initial, surname],
            "G": [given],
            "S": [surname],
            "T": [random.choice(_TITLES), *stop, surname],
            "R": [surname, ",", given, *initial],
        }[slot]

    def _other(self, slot: str) -> Sequence[str]:
        words = self._random.choice(self._fillers[slot])
        if slot != "A":
            return words
        initials = "".join(word[0] for word in words if word[0].isupper())
        return [initials if len(initials) > 1 else "".join(self._random.sample(ascii_uppercase, 3))]


def _frames() -> list[list[LabelledToken | str]]:
    """The frames of correspondence, each as its own words and the letters of its slots."""
    lines = Path(__file__).with_name("correspondence.txt").read_text("utf-8").splitlines()
    frames = []
    for source in "|".join(line for line in lines if line and line[0] != "#").split("|"):
        frame: list[LabelledToken | str] = []
        for number, piece in enumerate(_SLOT.split(source)):
            tokens = tokenize(piece)
            words = (tokens[place].replace("¶", BREAK) for place in range(len(tokens)))
            frame += [piece] if number % 2 else map(LabelledToken, words)
        frames.append(frame)
    return frames


def _mentions(text: Sequence[LabelledToken]) -> Iterator[tuple[int, tuple[str, ...]]]:
    run: list[LabelledToken] = []
    for token in [*text, LabelledToken(BREAK)]:
        if run and (token.type != run[0].type or token.opens):
            yield run[0].type, tuple(each.word for each in run)
            run = []
        if token.type not in (OUTSIDE, UNKNOWN):
            run.append(token)


def _is_plain(name: Sequence[str]) -> bool:
    capitalised = all(w[0].isupper() and not w.isupper() and w not in _TITLES for w in name)
    return capitalised and 2 <= len(name) <= 3 and min(len(name[0]), len(name[-1])) > 2
