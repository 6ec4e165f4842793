"""When two triples are the same fact, and how a fact reads."""

import re
import unicodedata
from functools import lru_cache

from sunlit.records import Triple

_MARKS = str.maketrans({"_": " ", "’": "'", "‘": "'", "‐": "-", "–": "-"})


def key(triple: Triple) -> Triple:
    """A triple without case, spacing or typography. Other punctuation counts: C++ is not C#."""
    return Triple(entity_key(triple.head), relation_key(triple.relation), entity_key(triple.tail))


@lru_cache(1 << 16)
def entity_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).translate(_MARKS)


@lru_cache(1 << 12)
def relation_key(name: str) -> str:
    return re.sub("[ -]", "_", entity_key(name))


def relation_in_words(relation: str) -> str:
    """`/people/person/place_of_birth` as `place of birth`."""
    return (re.split("[/#]", relation)[-1] or relation).replace("_", " ")


def in_words(triple: Triple) -> str:
    return f"{triple.head} — {relation_in_words(triple.relation)} → {triple.tail}"
