"""Words as a question and a sentence are compared by: stems, names and answers."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from sunlit.language import vectors
from sunlit.language.folding import words

Terms = tuple[str, ...]

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_MONTHS = "january february april august september october november december"
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS.split())},
    **{month[:3]: month for month in _MONTHS.split()},
    "sept": "september",
}
_FIGURE = re.compile(r"(\d+)(?:st|nd|rd|th|k|m|bn)")
_CAPITALISED = r"[^\W_a-zß-ÿ]\w*"
_NAME = re.compile(
    rf"(?<!\w){_CAPITALISED}(?:(?:[-'’.&/]|\.?[\s>]+(?:(?:of|the|de|van|von) )*){_CAPITALISED})*"
)


@lru_cache(maxsize=2**18)
def stem(word: str) -> str:
    """The term for a folded word. `2nd`, `2m` and `two` are all `2`."""
    if figure := _FIGURE.fullmatch(word):
        return figure[1]
    return _STEMMER.analyze(_SPELLINGS.get(word, word))[0]


def terms(text: str) -> Terms:
    return tuple(map(stem, words(text)))


_EMPTY = frozenset(
    terms("""
    a about after all also am an and any are as at be been before being between both but by can
    could did do does during each for from had has have he her hers him his how i if in into is it
    its many me much my no nor not of on or other our out over s she should so some such t than
    that the their them then there these they this those through to under up upon was we were what
    when where whether which while who whom whose why will with would yes you your
    inside within among against according currently actually really exactly
    called known name named kind type mr mrs ms miss dr sir re fw fwd redacted
    million billion £ $ € %
    """)
)


def telling(sequence: Sequence[str]) -> Terms:
    """The terms that say something by themselves."""
    return tuple(term for term in sequence if term not in _EMPTY)


@lru_cache(maxsize=2**16)
def oddness(word: str) -> float:
    """How rare a word is in English at large, up to 1. Rarer words have longer vectors."""
    length = np.linalg.norm(vectors.table()[list(vectors.pieces(word))].sum(axis=0))
    return min(float(length) / 20, 1.0)


def names(text: str) -> list[Terms]:
    """Each run of capitalised words and figures: names, and also addresses and references."""
    return [name for run in _NAME.findall(text) if (name := telling(terms(run)))]


def opening_name(text: str) -> str:
    match = _NAME.match(text.lstrip("\"'“‘ "))
    return match[0] if match else ""


class SoughtAnswer:
    """An answer, to be recognised however it is written: `Roe, Jane`, `jane.roe@…`, `Ms Roe`."""

    # Room for a middle name or an "of".
    _SLACK = 3

    def __init__(self, answer: str) -> None:
        whole = terms(answer)
        self.closed = whole in {("yes",), ("no",)}
        """Whether the answer is yes or no, which no text states."""
        spelt = [term for term in telling(whole) if len(term) > 1 or not term.isalpha()]
        self.terms = tuple(dict.fromkeys(spelt or whole))
        self.needed = len(self.terms) - len(self.terms) // 4
        """How many of the terms must stand together. A long answer may lack a few."""
        is_name = 2 <= len(self.terms) <= 3 and answer.istitle() and "".join(spelt).isalpha()
        self.surname = self.terms[-1] if is_name else None

    def within(self, sequence: Terms) -> bool:
        places = [place for place, term in enumerate(sequence) if term in self.terms]
        width = len(self.terms) * 2 + self._SLACK
        return any(len({*self.terms} & {*sequence[p : p + width]}) >= self.needed for p in places)

    def is_short_for(self, name: Terms) -> bool:
        """Whether `name` is the surname, with no forename or initial but the answer's own."""
        return name[-1] == self.surname and all(
            any(own.startswith(term) for own in self.terms) for term in name
        )
