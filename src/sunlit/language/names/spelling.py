"""What the tagger knows of a word before it sees the words around it."""

import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sunlit.language.tokens import plain
from sunlit.language.vectors import pieces

PIECES = 32_000
TRAITS = 2**13
"""Traits are hashed into this many rows."""

# The columns of a spelling. A word is looked up both as a name and as a common word, whatever its
# own case, so that text in capitals loses only its shape.
NAME_START, NAME_REST, COMMON_START, TRAIT = slice(0, 1), slice(1, 4), slice(4, 5), slice(5, 10)

_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


def spellings(words: Iterable[str]) -> NDArray[np.int32]:
    """For each word, rows of the piece table (0 for none) and then rows of the trait table."""
    return np.frombuffer(b"".join(map(_spelling, words)), np.int32).reshape(-1, TRAIT.stop)


@lru_cache(maxsize=2**18)
def _spelling(word: str) -> bytes:
    form = plain(word)
    common = pieces(form)
    name = pieces(form.title()) if form[0].isalpha() else common
    # The tokenizer numbers its pieces by frequency, which tells `Baker` from `Because`.
    rarity = [min(len(each), 4) * 100 + each[0].bit_length() for each in (name, common)]
    traits = (
        f"shape {_shape(word)}",
        f"end {form[-3:]}",
        f"name {rarity[0]} {min(len(common), 3)}",
        f"common {rarity[1]} {form.isascii()}",
        f"word {form if len(common) == 1 or len(form) < 5 else ''}",
    )
    rows = [*(*name, 0, 0, 0)[:4], common[0], *[crc32(each.encode()) % TRAITS for each in traits]]
    return array("i", rows).tobytes()


def _shape(word: str) -> str:
    if word.isdigit():
        return "year" if _YEAR.fullmatch(word) else f"digits {min(len(word), 6)}"
    if word.isupper():
        return f"upper {min(len(word), 5)} {word.isalpha()}"
    return f"{word[0].isupper()} {word[1:].islower()} {word.isalpha()}"
