"""Finding the people, organisations, places and dates that a text mentions."""

from typing import NamedTuple

TYPES = ("person", "organisation", "place", "date", "number", "other")
PERSON = TYPES.index("person")


class Mention(NamedTuple):
    start: int
    end: int
    type: str
