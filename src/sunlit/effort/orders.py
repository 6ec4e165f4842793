"""Ordering the work."""

SECONDS_PER_RECORD = 60
WORDS_PER_SECOND = 4.8


def review_seconds(words: int, sensitivity: float) -> float:
    """(60 s + words / 4.8 per second), and half as long again if the record is sensitive."""
    return (SECONDS_PER_RECORD + words / WORDS_PER_SECOND) * (1 + sensitivity / 2)


def openness(sensitivity: float, seconds: float) -> float:
    """Expected records opened per second of review."""
    return (1 - sensitivity) / seconds
