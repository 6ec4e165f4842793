"""A first guess at sensitivity, for a collection that nobody has judged yet."""

import re
from math import log

BASE_RATE = 0.13
"""The share of sensitive records in the government collection of the RelDiff paper."""

BASE_ODDS = log(BASE_RATE / (1 - BASE_RATE))

_MARKING = re.compile(
    r"\b(OFFICIAL[- ]SENSITIVE|TOP SECRET|UK EYES ONLY|NOFORN)\b"
    # In a text that is all in capitals, SECRET is a marking only when it stands apart.
    r"|(?:^|[-:/(\[])[ \t]*(SECRET|S E C R E T)[ \t]*(?:$|[-:/)\]]|SECTION\b)",
    re.MULTILINE,
)
_MARKING_WEIGHT = 2.5
# Log-odds by judgement, fitted to nothing. Each line counts once. A marking flags a record alone,
# but it takes several of these. A bare "confidential" is no cue, since every disclaimer has it.
_CUES = (
    (0.8, "date of birth|home address|national insurance|social security number|passport number"),
    (0.8, r"diagnos(?:is|ed)|sick leave|medical (?:condition|record|report)s?|pregnan(?:t|cy)"),
    (0.8, "disciplinary|grievance|misconduct|performance review|criminal record"),
    (0.8, "informant|covert|not for publication|without prejudice"),
    (0.6, r"(?:my|your) (?:wife|husband|son|daughter|mother|father|family|kids|children|salary)"),
    (0.4, "in confidence|(?:strictly|highly|personal and) confidential|legal advice"),
    (0.4, r"(?:i|we) (?:recommend|suggest|propose|think)|(?:i|we) should|pros and cons"),
)
_WORDS = re.compile(rf"\b(?:{'|'.join(f'({cue})' for _, cue in _CUES)})\b")
_PERSONAL = re.compile(r"\b(?:I|[Mm][ey]|[Yy]our?)\b")
_VOICE_WEIGHT = 0.6


def evidence(text: str) -> float:
    """What markings, cue words and a personal voice add to the log-odds of being sensitive."""
    # A voice is wholly personal once one word in ten is "I", "you" or the like.
    voice = min(1, 10 * len(_PERSONAL.findall(text)) / (len(text.split()) + 20))
    return _VOICE_WEIGHT * voice + sum({cue: weight for cue, weight, _ in _matches(text)}.values())


def found(text: str) -> list[tuple[float, int, int]]:
    """The weight, start and end of each marking and cue word."""
    return [(weight, *match.span(match.lastindex or 0)) for _, weight, match in _matches(text)]


def _matches(text: str) -> list[tuple[int, float, re.Match[str]]]:
    # The dotted İ is the one letter that grows in lower case, which would move the offsets.
    lowered = text.replace("İ", "I").lower()
    words = [(match.lastindex or 0, match) for match in _WORDS.finditer(lowered)]
    markings = [(0, _MARKING_WEIGHT, match) for match in _MARKING.finditer(text)]
    return markings + [(cue, _CUES[cue - 1][0], match) for cue, match in words]
