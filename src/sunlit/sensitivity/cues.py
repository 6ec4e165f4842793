"""A first guess at sensitivity, for a collection that nobody has judged yet."""

import re
from functools import cache
from math import log
from typing import NamedTuple

from sunlit.language.phrases import Phrases

BASE_RATE = 0.13
"""The share of sensitive records in the government collection of the RelDiff paper."""

BASE_ODDS = log(BASE_RATE / (1 - BASE_RATE))


class Cue(NamedTuple):
    group: str
    """The cues of one group count once in a record."""
    weight: float
    start: int
    end: int


_MARKING = re.compile(
    r"\b(OFFICIAL[-–: ]{1,3}SENSITIVE|TOP SECRET|UK EYES ONLY|NOFORN)\b"
    # In a text that is all in capitals, SECRET is a marking only when it stands apart.
    r"|(?:^|[-:/(\[])[ \t]*+(SECRET|S E C R E T)[ \t]*+(?:$|[-:/)\]]|SECTION\b)",
    re.MULTILINE,
)
_MARKED = ("SECRET", "SENSITIVE", "EYES ONLY", "NOFORN", "S E C R E T")
# Log-odds by judgement, fitted to nothing. A marking or an identifying number flags a record
# alone, but it takes several of the rest. A bare "confidential" is no cue: every disclaimer has it.
_MARKING_WEIGHT = 2.5
_FORMS = {"identifier": 2.0, "birth_date": 1.2}
_KIN = ("wife", "husband", "son", "daughter", "mother", "father", "family", "kids", "children")
_PHRASES = {
    "date of birth|home address|national insurance|social security number|passport number": 0.8,
    "diagnosis|diagnosed|sick leave|medical condition|medical record|medical records"
    "|medical report|pregnant|pregnancy": 0.8,
    "disciplinary|grievance|misconduct|performance review|criminal record": 0.8,
    "informant|covert|not for publication|without prejudice": 0.8,
    "|".join(f"{whose} {what}" for whose in ("my", "your") for what in (*_KIN, "salary")): 0.6,
    "in confidence|strictly confidential|highly confidential|personal and confidential"
    "|legal advice": 0.4,
    "i recommend|we recommend|i suggest|we suggest|i propose|we propose|i think|we think"
    "|i should|we should|pros and cons": 0.4,
}
_GROUPS = [group for group in _PHRASES for _ in group.split("|")]
_PERSONAL = frozenset({"I", "me", "Me", "my", "My", "you", "You", "your", "Your"})
_VOICE_WEIGHT = 0.6


def evidence(text: str) -> float:
    """What the cues and a personal voice add to the log-odds of being sensitive."""
    words = text.split()
    # A voice is wholly personal once one word in ten is "I", "you" or the like.
    voice = min(1, 10 * sum(map(_PERSONAL.__contains__, words)) / (len(words) + 20))
    return _VOICE_WEIGHT * voice + sum({cue.group: cue.weight for cue in found(text)}.values())


def found(text: str) -> list[Cue]:
    """Each marking, identifying number, date of birth and cue word, in order."""
    from sunlit.language.tokens import tokenize
    from sunlit.sensitivity.suggestions.patterns import by_form

    cues = [
        Cue(each.kind, _FORMS[each.kind], each.start, each.end)
        for each in by_form(tokenize(text))
        if each.kind in _FORMS
    ]
    if any(word in text for word in _MARKED):
        markings = (match.span(match.lastindex or 0) for match in _MARKING.finditer(text))
        cues += [Cue("marking", _MARKING_WEIGHT, *span) for span in markings]
    for match in _finder().find(text):
        if match.whole:
            group = _GROUPS[match.phrase]
            cues.append(Cue(group, _PHRASES[group], *match.span))
    return sorted(cues, key=lambda cue: cue.start)


@cache
def _finder() -> Phrases:
    return Phrases("|".join(_PHRASES).split("|"))
