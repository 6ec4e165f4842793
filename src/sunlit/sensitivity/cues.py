"""A first guess at sensitivity, for a collection that nobody has judged yet."""

import re
from math import exp, log

BASE_RATE = 0.13
"""The share of sensitive records in the government collection of the RelDiff paper."""

# Log-odds by judgement, fitted to nothing. A marking alone flags a record; other cues, together.
_CUES = (
    (2.5, r"\b(?:OFFICIAL[- ]SENSITIVE|TOP SECRET|SECRET|UK EYES ONLY|NOFORN)\b"),
    (1.0, r"(?i)\b(?:in confidence|confidential|legally privileged|not for publication)\b"),
    (1.0, r"(?i)\b(?:date of birth|home address|national insurance|social security number)\b"),
    (1.0, r"(?i)\b(?:diagnos\w+|sick leave|medical|pregnan\w+|disciplinary|grievance)\b"),
    (0.5, r"(?i)\bmy (?:wife|husband|partner|son|daughter|mother|father|family)\b"),
)


def guess(text: str) -> float:
    """σ(logit(base rate) + the weights of the cues that the text has)."""
    odds = log(BASE_RATE / (1 - BASE_RATE)) + sum(w for w, cue in _CUES if re.search(cue, text))
    return 1 / (1 + exp(-odds))
