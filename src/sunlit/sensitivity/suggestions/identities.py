"""People, and the dates, places and other details by which they could be known."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sunlit.language.folding import words
from sunlit.language.names import PERSON, TYPES
from sunlit.language.names.people import TITLES
from sunlit.language.names.tagging import Tagged
from sunlit.language.tokens import BREAK, Tokens, covering, means, runs
from sunlit.records import Suggestion

Marks = NDArray[np.bool_]

_THIRD_PERSON = frozenset(
    words(
        "he she his her him born died married wife husband widow mr mrs ms "
        "applicant applicants claimant appellant complainant defendant patient prisoner"
    )
)
_CORRESPONDING = frozenset(words("i me my we our you your please thanks"))
_SOMEONE = _THIRD_PERSON | {*words("i me my you your son daughter mother father employee")}
_NO_NAME = frozenset([BREAK, *words("the a an and or of to in on for by said")]) | TITLES
_KINDS = [each if each in {"date", "organisation", "place"} else "detail" for each in TYPES]

# Chosen on a validation part of the training judgments and biographies.
_IDENTIFYING = 0.45
_STORY_TOKENS = 250
_STORY_SHARE = 0.002


def people(tagged: Tagged) -> Marks:
    """The tokens of names. A word that is part of a full name somewhere is a name everywhere."""
    tokens, persons = tagged.tokens, tagged.types == PERSON
    firsts, stops = tagged.firsts[persons], tagged.stops[persons]
    full = stops - firsts > 1
    parts = np.unique(tokens.words[covering(firsts[full], stops[full], len(tokens))]).tolist()
    names = {tokens.vocabulary[part].lower() for part in parts} - _NO_NAME
    # A word that the record also has in lower case, like `will`, needs its own evidence.
    names = {name for name in names.difference(tokens.vocabulary) if len(name) > 2}
    again = tokens.among(frozenset(names))
    inside_other = covering(tagged.firsts, tagged.stops, len(tokens))
    single = tagged.firsts[tagged.stops - tagged.firsts == 1]
    inside_other[single] = False
    return covering(firsts, stops, len(tokens)) | (again & ~inside_other)


def named(tagged: Tagged, names: Marks) -> Iterator[Suggestion]:
    tokens = tagged.tokens
    opens = np.zeros(len(tokens), np.bool_)
    opens[tagged.firsts] = True
    # The tagger may split a long name, but only a mark comes between two people.
    opens[1:] &= ~names[:-1] | tokens.among(frozenset(",;"))[:-1]
    for first, stop in zip(*(each.tolist() for each in runs(names, opens)), strict=True):
        yield from trimmed(tokens, first, stop, "person")


def standing_for_someone(tokens: Tokens, names: Marks) -> Marks:
    return names | tokens.among(_SOMEONE)


def details(tagged: Tagged, names: Marks) -> Iterator[Suggestion]:
    """Only where the text tells someone's story: the date of a meeting identifies nobody."""
    tokens = tagged.tokens
    story = _story(tokens)
    if not story.any():
        return
    likely = means(tagged.identifying, tagged.firsts, tagged.stops) > _IDENTIFYING
    chosen = likely & story[tagged.firsts] & ~names[tagged.firsts]
    mentions = (each[chosen].tolist() for each in (tagged.firsts, tagged.stops, tagged.types))
    for first, stop, type in zip(*mentions, strict=True):
        yield from trimmed(tokens, first, stop, _KINDS[type])
    unnamed = ~covering(tagged.firsts, tagged.stops, len(tokens)) & ~names
    unnamed &= story & (tagged.identifying > 0.5) & ~tokens.among(frozenset([BREAK]))
    for first, stop in zip(*(each.tolist() for each in runs(unnamed)), strict=True):
        if not all(tokens[place].lower() in _NO_NAME for place in range(first, stop)):
            yield from trimmed(tokens, first, stop, "detail")


def _story(tokens: Tokens) -> Marks:
    """Where words for a third person are frequent, and outnumber those of correspondence."""
    balance = tokens.among(_THIRD_PERSON).astype(np.intp) - tokens.among(_CORRESPONDING)
    totals = np.append(0, balance.cumsum())
    places = np.arange(len(tokens))
    since, until = (places - _STORY_TOKENS).clip(0), (places + _STORY_TOKENS).clip(0, len(tokens))
    return np.asarray(totals[until] - totals[since] > _STORY_SHARE * (until - since))


def trimmed(tokens: Tokens, first: int, stop: int, kind: str) -> Iterator[Suggestion]:
    """Without marks at either end. The stop after an initial stays."""
    while first < stop and not (tokens[first][0].isalnum() or tokens[first] in "£$€"):
        first += 1
    while first < stop and not (tokens[stop - 1][0].isalnum() or tokens[stop - 1] == "%"):
        if tokens[stop - 1] == "." and len(tokens[stop - 2]) == 1 and tokens[stop - 2].isalpha():
            break
        stop -= 1
    if first < stop:
        yield Suggestion(*tokens.span(first, stop), kind)
