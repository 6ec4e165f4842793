"""Finding the people, organisations, places and dates that a text mentions."""

from typing import NamedTuple

TYPES = ("person", "organisation", "place", "date", "number", "other")
PERSON = TYPES.index("person")


class Mention(NamedTuple):
    start: int
    end: int
    type: str


def mentions(text: str) -> list[Mention]:
    # Not at the top: every command imports this package, and few need numpy.
    from sunlit.language.names.tagging import tag

    return tag(text).mentions()
