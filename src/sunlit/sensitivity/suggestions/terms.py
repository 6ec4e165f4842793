"""Words for health, origin, belief and the other special categories of personal data."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sunlit.language.tokens import Tokens, plain, tokenize
from sunlit.records import Suggestion

_NEAR = 15


def special_categories(tokens: Tokens, personal: NDArray[np.bool_]) -> Iterator[Suggestion]:
    """The terms for special categories of data. `personal` marks tokens that stand for a person."""
    terms, openings = _terms()
    for first in np.flatnonzero(tokens.among(openings)).tolist():
        for words, anywhere in terms[plain(tokens[first])]:
            stop = min(first + len(words), len(tokens))
            if [plain(tokens[place]) for place in range(first, stop)] == words and (
                anywhere or personal[max(0, first - _NEAR) : stop + _NEAR].any()
            ):
                yield Suggestion(*tokens.span(first, stop), "special_category")


@cache
def _terms() -> tuple[dict[str, list[tuple[list[str], bool]]], frozenset[str]]:
    """Under its first word, each term's words and whether it counts anywhere; and those words."""
    terms = defaultdict(list)
    categories = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for category in categories.values():
        for scope, listed in category.items():
            for term in filter(None, map(str.strip, listed.split(","))):
                tokens = tokenize(term)
                words = [tokens[place] for place in range(len(tokens))]
                terms[words[0]].append((words, scope == "anywhere"))
    return terms, frozenset(terms)
