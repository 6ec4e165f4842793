"""People, and the dates, places and other details by which they could be known."""

import re
from collections.abc import Iterator

import numpy as np

from sunlit.arrays import Mask
from sunlit.language.folding import words
from sunlit.language.names import PERSON, TYPES
from sunlit.language.names.people import TITLES
from sunlit.language.names.tagging import Tagged
from sunlit.language.tokens import BREAK, Tokens, covering, means, runs
from sunlit.language.vectors import pieces
from sunlit.records import Span, Suggestion

_THIRD_PERSON = frozenset(words("he she his her him wife husband widow"))
_LIFE = frozenset(
    words(
        "born died married graduated applicant applicants claimant appellant complainant "
        "defendant patient prisoner"
    )
)
_CORRESPONDING = frozenset([*words("i me my we our you your please thanks"), "i'm", "i've", "i'll"])
_SOMEONE = (
    _THIRD_PERSON | _LIFE | {*words("i me my you your son daughter mother father employee mr ms")}
)
_SLIGHT = frozenset([BREAK, *words("the a an and or of to in on at for by his her s said")])
_NO_NAME = _SLIGHT | TITLES
_COUNTS = frozenset(words("one two three four five six seven eight nine ten"))
_LOOSE = _SLIGHT | {","}
_GREETING = re.compile(
    r"""\n[> ]*+(?: (?:Dear|Hi|Hello)[ ]
                 | (?:Thanks|Best|Cheers|(?:\w+[ ])?[Rr]egards|Sincerely),?[ ]*\n[\s>]*+
                 | \n[> ]*+(?=\w+,[ ]*\n[> ]*\n) )
        (?P<name>[A-Z][a-z]+)(?=[,:!]?[ ]*\n)""",
    re.VERBOSE,
)
_COURTESIES = frozenset(
    words(
        "sincerely cordially respectfully warmly fondly regards cheers thanx greetings hello hey "
        "congratulations folks guys ladies gentlemen colleagues sirs madam everybody anyway "
        "unfortunately mum mom dad"
    )
)
_IS_A = re.compile(r"\b(?:is|was) (?:an?|the|one)\b", re.IGNORECASE)
_KINDS = [each if each in {"date", "organisation", "place"} else "detail" for each in TYPES]
_DATE = TYPES.index("date")

# Chosen on a validation part of the training judgments and biographies.
_IDENTIFYING = 0.45
_SURE = 0.75
_STORY_TOKENS = 250
_STORY_CUES = 2
# `Jane Roe (1950–2010) was a`: how far the verb may stand from the name, and how much it counts.
_INTRODUCTION, _INTRODUCED = 40, 4


def people(tagged: Tagged) -> Mask:
    """The tokens of names. A word that is part of a full name somewhere is a name everywhere."""
    tokens, persons = tagged.tokens, tagged.types == PERSON
    firsts, stops = tagged.firsts[persons], tagged.stops[persons]
    full = (stops - firsts > 1) & (tagged.chances[persons, PERSON] > _SURE)
    parts = set(tokens.words[covering(firsts[full], stops[full], len(tokens))].tolist())
    names = {tokens.forms[part] for part in parts if len(tokens.forms[part]) > 2} - _NO_NAME
    # A word that the record also has in lower case, like `will`, needs its own evidence.
    names.difference_update(
        map(tokens.vocabulary.__getitem__, tokens.words[tagged.written].tolist())
    )
    inside_other = covering(tagged.firsts, tagged.stops, len(tokens))
    inside_other[tagged.firsts[tagged.stops - tagged.firsts == 1]] = False
    again = tokens.among(frozenset(names)) & ~inside_other
    return covering(firsts, stops, len(tokens)) | again | _greeted(tokens)


def _greeted(tokens: Tokens) -> Mask:
    """The uncommon words that open or sign a letter, which are names whatever the tagger says."""
    spans = []
    for match in _GREETING.finditer(f"\n\n{tokens.text}\n"):
        word = match["name"].lower()
        if len(pieces(word)) > 1 and word not in _COURTESIES:
            spans.append(Span(match.start("name") - 2, match.end("name") - 2))
    return tokens.marked(spans)


def named(tagged: Tagged, names: Mask) -> Iterator[Suggestion]:
    tokens = tagged.tokens
    opens = np.zeros(len(tokens), np.bool_)
    opens[tagged.firsts] = True
    # The tagger may split a long name, but only a mark comes between two people.
    opens[1:] &= ~names[:-1] | tokens.among(frozenset(",;"))[:-1]
    firsts, stops = runs(names, opens)
    text, ends = tokens.text, tokens.ends[stops - 1].tolist()
    for first, stop, start, end in zip(
        firsts.tolist(), stops.tolist(), tokens.starts[firsts].tolist(), ends, strict=True
    ):
        if not (text[start].isalnum() and text[end - 1].isalnum()):
            yield from trimmed(tokens, first, stop, "person")
        elif text[start:end].lower() not in _NO_NAME:
            yield Suggestion(start, end, "person")


def standing_for_someone(tokens: Tokens, names: Mask) -> Mask:
    return names | tokens.among(_SOMEONE)


def details(tagged: Tagged, names: Mask) -> Iterator[Suggestion]:
    """The dates, places and other details that could identify someone.

    Only where the text tells someone's story: the date of a meeting identifies nobody.
    """
    tokens, firsts, stops = tagged.tokens, tagged.firsts, tagged.stops
    story = _story(tagged)
    if not story.any():
        return
    likely = means(tagged.identifying, firsts, stops) > _IDENTIFYING
    chosen = likely & story[firsts] & ~names[firsts]
    in_mention = covering(firsts, stops, len(tokens))
    marked = story & (tagged.identifying > 0.5) & ~in_mention
    marked |= covering(firsts[chosen], stops[chosen], len(tokens))
    marked &= ~names & ~tokens.among(frozenset([BREAK, *"();"]))
    types = np.full(len(tokens) + 1, len(TYPES) - 1)
    types[firsts[chosen]] = tagged.types[chosen]
    # Neighbouring details make one suggestion, but a date and each item of a list stand alone.
    opens = np.zeros(len(tokens) + 1, np.bool_)
    dated = chosen & (tagged.types == _DATE)
    opens[firsts[dated]] = opens[stops[dated]] = True
    opens[stops[chosen]] |= np.append(tokens.among(frozenset(",")), False)[stops[chosen]]
    for first, stop in np.column_stack(runs(marked, opens[:-1])).tolist():
        while first < stop and tokens[first] in _LOOSE:
            first += 1
        while first < stop and tokens[stop - 1] in _LOOSE:
            stop -= 1
        # `Greek` is a place, but `Greek singer` is not.
        kind = _KINDS[types[first]] if in_mention[first:stop].all() else "detail"
        if stop - first == 1 and (len(tokens[first]) == 1 or tokens[first].lower() in _COUNTS):
            continue
        if kind == "date" and _opens_a_life(tokens, names, first, stop):
            kind = "birth_date"
        yield from trimmed(tokens, first, stop, kind)


def _opens_a_life(tokens: Tokens, names: Mask, first: int, stop: int) -> bool:
    """Whether a date is the first in `Jane Roe (2 May 1950 – 9 June 2010)`."""
    after_name = first > 1 and tokens[first - 1] == "(" and names[first - 2]
    return bool(after_name and stop < len(tokens) and tokens[stop] in "-–—")


def _story(tagged: Tagged) -> Mask:
    """Where the words of a life, told in the third person, outnumber those of correspondence."""
    tokens = tagged.tokens
    cues = tokens.among(_THIRD_PERSON) + _STORY_CUES * tokens.among(_LIFE)
    cues -= tokens.among(_CORRESPONDING)
    cues[:-1] -= _STORY_CUES * (
        tokens.among(frozenset(["subject", "from", "to"]))[:-1] & tokens.among(frozenset(":"))[1:]
    )
    if _introduces_someone(tagged):
        cues[0] += _INTRODUCED
    totals = np.append(0, cues.cumsum())
    places = np.arange(len(tokens))
    since, until = (places - _STORY_TOKENS).clip(0), (places + _STORY_TOKENS).clip(0, len(tokens))
    # In a text that is a story throughout, a stretch without cues is part of it.
    throughout = totals[-1] >= max(_STORY_CUES, len(tokens) / _STORY_TOKENS)
    return np.asarray(totals[until] - totals[since] >= (0 if throughout else _STORY_CUES))


def _introduces_someone(tagged: Tagged) -> bool:
    if not len(tagged.firsts) or tagged.firsts[0] > 2 or tagged.chances[0, PERSON] < 0.1:
        return False
    tokens = tagged.tokens
    return bool(_IS_A.search(tokens.text, 0, tokens.ends[:_INTRODUCTION][-1]))


def trimmed(tokens: Tokens, first: int, stop: int, kind: str) -> Iterator[Suggestion]:
    """The span without marks at either end. The stop after an initial stays."""
    while first < stop and not (tokens[first][0].isalnum() or tokens[first] in "£$€"):
        first += 1
    while first < stop and not (tokens[stop - 1][0].isalnum() or tokens[stop - 1] == "%"):
        if tokens[stop - 1] == "." and len(tokens[stop - 2]) == 1 and tokens[stop - 2].isalpha():
            break
        stop -= 1
    if first < stop:
        yield Suggestion(*tokens.span(first, stop), kind)
