"""Finding a name that a page shows plainly, and that its scanned text has garbled.

`KaganfJ`, `ElenaKag~` and `Srnith` are not the name to a search, but they are to anyone who looks
at the page. Only what bears a scanner's marks counts: `Hagan` and `Kagans` are other words.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from sunlit.language.folding import Locator, skeleton, words
from sunlit.language.phrases import Match
from sunlit.records import Span

_SHORTEST, _LONGEST = 4, 60
_MOST_LOST, _MOST_GAINED = 2, 3

_ALIKE = str.maketrans("01i58", "ollsb")
_RUN_TOGETHER = (("m", "rn"), ("rn", "m"), ("d", "cl"), ("w", "vv"))
_SMUDGE = "~^\\{}¬"
"""What a scanner writes for ink that it cannot make out."""
_REST_OF_WORD = re.compile(rf"(?:[^\W_]|[{re.escape(_SMUDGE)}]){{0,{_LONGEST}}}")
_GARBLED = re.compile(rf"[a-z][A-Z]|[^\W\d]\d|\d[^\W\d]|[{re.escape(_SMUDGE)}]")
_PARTICLE = re.compile(r"\b(?:Ma?c|D[aeiu]|L[ae]|V[ao]n|Fitz)(?=[A-Z])")


class _Form(NamedTuple):
    phrase: int
    letters: str
    lost_at: int | None = None
    """Where letters are missing, for which a smudge must stand."""


class Misreadings:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = list(phrases)
        self._forms = [form for each in enumerate(self._phrases) for form in _forms(*each)]
        self._automaton = AhoCorasick([form.letters for form in self._forms])

    def find(self, text: str) -> Iterator[Match]:
        """Each whole word that holds a misreading.

        Its letters' places are unsure, so all of it counts.
        """
        shapes = skeleton(text).translate(_ALIKE) if self._forms else ""
        if not (hits := self._automaton.find_matches_as_indexes(shapes, overlapping=True)):
            return
        locator, found = Locator(text), dict[Match, None]()
        for number, first, last in hits:
            form, span = self._forms[number], locator.span(first, last)
            whole = _whole_words(text, span)
            if form.lost_at is None:
                is_found = _is_misread(text, span, whole, self._phrases[form.phrase])
            else:
                at = first + form.lost_at
                place = locator[at] - 1 if at == first else locator[at - 1] + 1
                is_found = _is_smudged(text, span, whole, place, self._phrases[form.phrase])
            if is_found:
                found[Match(form.phrase, whole, whole=True)] = None
        yield from found


def _forms(number: int, phrase: str) -> Iterator[_Form]:
    letters = skeleton(phrase)
    if not (_SHORTEST <= len(letters) <= _LONGEST and letters.isalpha()):
        return
    yield _Form(number, letters := letters.translate(_ALIKE))
    for printed, read in _RUN_TOGETHER:
        for each in re.finditer(printed, letters):
            yield _Form(number, letters[: each.start()] + read + letters[each.end() :])
    for lost in range(1, min(_MOST_LOST, len(letters) - _SHORTEST + 1) + 1):
        for at in range(len(letters) - lost + 1):
            yield _Form(number, letters[:at] + letters[at + lost :], at)


def _whole_words(text: str, span: Span) -> Span:
    before = text[max(span.start - _LONGEST, 0) : span.start][::-1]
    lead, trail = _REST_OF_WORD.match(before), _REST_OF_WORD.match(text, span.end)
    return Span(span.start - (lead.end() if lead else 0), trail.end() if trail else span.end)


def _is_misread(text: str, span: Span, whole: Span, phrase: str) -> bool:
    """Whether all of the phrase is there, in look-alike letters or run into its neighbours."""
    read, around = text[span.start : span.end], text[whole.start : whole.end]
    if skeleton(around) == skeleton(phrase) or len(words(read)) > len(words(phrase)):
        return False
    if not _GARBLED.search(_PARTICLE.sub("", around)):
        # Plain letters may spell another word, so this takes a capital and more of them.
        return whole == span and read[0].isupper() and len(skeleton(phrase)) > _SHORTEST
    gained = len(skeleton(text[span.end : whole.end]))
    return _is_edge(text, span.start) and (gained <= _MOST_GAINED or _is_edge(text, span.end))


def _is_smudged(text: str, span: Span, whole: Span, place: int, phrase: str) -> bool:
    """Whether a smudge stands at `place` for the letters that are missing."""
    read = text[span.start : span.end]
    if not whole.start <= place < whole.end or text[place] not in _SMUDGE:
        return False
    is_apart = _is_edge(text, span.start) and _is_edge(text, span.end)
    return is_apart and len(read.split()) <= len(phrase.split())


def _is_edge(text: str, offset: int) -> bool:
    """Whether a word could begin or end here, if a space had been lost."""
    pair = text[max(offset - 1, 0) : offset + 1]
    return len(pair) < 2 or not pair.isalpha() or (pair[0].islower() and pair[1].isupper())
