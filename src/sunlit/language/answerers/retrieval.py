"""The few paragraphs of a corpus that a model is given to read."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

import numpy as np

from sunlit.language.answerers.chains import Search
from sunlit.language.answerers.corpus import REDACTED, TITLE, Spot
from sunlit.language.answerers.protocol import Enquiry

_PARAGRAPHS, _FROM_CHAINS = 10, 7
_SENTENCES = 8
# Tables and encoded data can run on for pages without a full stop.
_LONGEST_LINE = 1200


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A paragraph's title and some of its sentences, as they read once a cut is made."""

    spots: tuple[Spot, ...]
    lines: tuple[str, ...]
    public: bool

    @property
    def title(self) -> str:
        return self.lines[TITLE]

    @property
    def text(self) -> str:
        return self.quoting(range(1, len(self.lines)))

    def quoting(self, lines: Iterable[int]) -> str:
        return f"{self.title}: " * bool(self.title) + " ".join(self.lines[n] for n in lines)


def excerpts(enquiry: Enquiry) -> list[Excerpt]:
    """All of a given context, or what is retrieved from a collection. Blank ones are left out."""
    corpus = enquiry.corpus
    if enquiry.retrieve:
        chosen = _retrieved(enquiry)
    else:
        numbers = (n for n in range(len(corpus)) if corpus.public[n] or not enquiry.public_only)
        chosen = {n: range(len(corpus.paragraph(n).lines)) for n in numbers}
    found = []
    for number, lines in sorted(chosen.items()):
        spots = tuple(Spot(number, line) for line in sorted({TITLE, *lines}))
        texts = (REDACTED if spot in enquiry.cut else corpus.line(spot) for spot in spots)
        unwrapped = tuple(" ".join(text.replace("\n>", " ").split()) for text in texts)
        if not {"", REDACTED}.issuperset(unwrapped):
            lengths = (text[:_LONGEST_LINE] for text in unwrapped)
            found.append(Excerpt(spots, tuple(lengths), bool(corpus.public[number])))
    return found


def lines_read(read: Iterable[Excerpt]) -> tuple[Spot, ...]:
    pairs = (pair for each in read for pair in zip(each.spots, each.lines, strict=True))
    return tuple(spot for spot, line in pairs if line not in {"", REDACTED})


def _retrieved(enquiry: Enquiry) -> dict[int, Iterable[int]]:
    """The records on the best chains from the answer, however weak, and the best for the question.

    Starting from the answer does a reader's searching for them, and so errs towards exposure.
    """
    search = Search(enquiry)
    on_chains: dict[int, list[int]] = {}
    for chain in search.chains(floor=0):
        if len(on_chains.keys() | {spot.paragraph for spot in chain.spots}) > _FROM_CHAINS:
            break
        for number, line in chain.spots:
            on_chains.setdefault(number, []).append(line)
    everything = np.arange(len(enquiry.corpus), dtype=np.int32)
    closest = (n for n, gain in search.ranked(everything) if gain and n not in on_chains)
    on_chains |= {number: [] for number in islice(closest, _PARAGRAPHS - len(on_chains))}

    def best_lines(number: int, chained: list[int]) -> list[int]:
        trail = search.trail
        lines = trail.lines(number)

        def merit(n: int) -> tuple[bool, float]:
            first = n in chained[:_SENTENCES] or n == lines.opening
            return first, trail.coverage(trail.covers(lines.lines[n]))

        return nlargest(_SENTENCES, range(1, len(lines.lines)), key=merit)

    return {n: best_lines(n, list(dict.fromkeys(lines))) for n, lines in on_chains.items()}
