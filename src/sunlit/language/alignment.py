"""Local alignment: where one text repeats another, letter by letter, through wrapping and OCR.

Seed and extend, as in BLAST (Altschul et al., 1990). Short runs of letters are looked up in an
index, so the work grows with the texts and their matches, and not with the number of pairs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.language.folding import skeleton

SLIP = 10
"""The most letters that may be garbled, added or lost in one place."""

_CONFUSED = str.maketrans("1l05", "iios")
_SEED, _STEP = 12, 2
# A run of letters that is commoner than this is kept for its first holders only.
_HOLDERS = 16
_SURE, _RESUME = 24, 4
_NEIGHBOURS, _NEAR = 3, 80
_AGREEMENT = 0.7
# Stretches join across an omission, if one text has little there and the other at most a page.
_ASIDE, _OMISSION = 120, 5000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Block(NamedTuple):
    """Letters that are the same in an indexed text, from `held`, and in another, from `found`."""

    held: int
    found: int
    size: int

    @property
    def held_end(self) -> int:
        return self.held + self.size

    @property
    def found_end(self) -> int:
        return self.found + self.size

    @property
    def shift(self) -> int:
        return self.found - self.held


Stretch = list[Block]
"""Blocks with no more than a slip between one and the next."""


class Alignment(NamedTuple):
    source: int
    stretches: list[Stretch]
    """In order in both texts."""


def letters(text: str) -> str:
    """`skeleton(text)`, with one letter for those that OCR takes for each other."""
    return skeleton(text).translate(_CONFUSED)


class AlignmentIndex:
    """An index of texts to align others with. All its texts and positions are in `letters`."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = sources
        self._starts = np.cumsum([0, *map(len, sources)])
        seeds = [_seeds(source)[::_STEP].copy() for source in sources]
        places = [
            at + _STEP * np.arange(len(s)) for at, s in zip(self._starts, seeds, strict=False)
        ]
        hashes = np.concatenate([np.empty(0, np.uint64), *seeds])
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._places = hashes[order], np.concatenate([order[:0], *places])[order]
        # Most seeds are in no source, and one look in this table says so.
        self._shift = np.uint64(64 - (8 * len(hashes) + 1).bit_length())
        self._present = np.zeros(1 << 64 - int(self._shift), bool)
        self._present[hashes >> self._shift] = True

    def __bool__(self) -> bool:
        return len(self._hashes) > 0

    def alignments(self, text: str) -> Iterator[Alignment]:
        stretches: defaultdict[int, list[Stretch]] = defaultdict(list)
        reached: dict[int, int] = {}
        backwards = text[::-1]
        for source, held, found in self._promising(text):
            # One reading of each part of the text is enough, however often a source repeats it.
            if found + _SEED > reached.get(source, 0):
                stretch = _extended(self._sources[source], held, text, backwards, found)
                if _is_sure(stretch):
                    stretches[source].append(stretch)
                    reached[source] = stretch[-1].found_end
        for source, own in stretches.items():
            chains = [[own[0]]]
            for stretch in own[1:]:
                if _follows(chains[-1][-1][-1], stretch[0]):
                    chains[-1].append(stretch)
                else:
                    chains.append([stretch])
            yield from (Alignment(source, chain) for chain in chains)

    def _promising(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Where exact runs start that are long, or in step with another. In the text's order."""
        seeds = _seeds(text)
        found = np.flatnonzero(self._present[seeds >> self._shift])
        first = self._hashes.searchsorted(seeds[found])
        counts = np.minimum(self._hashes.searchsorted(seeds[found], "right") - first, _HOLDERS)
        if counts.sum() < 2:
            return
        rows = np.repeat(first - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        found, held = np.repeat(found, counts), self._places[rows]

        order = np.argsort(held - found, kind="stable")
        found, held = found[order], held[order]
        continues = (np.diff(found) == _STEP) & (np.diff(held) == _STEP)
        starts = np.flatnonzero(np.r_[True, ~continues])
        sizes = _SEED + _STEP * (np.diff(starts, append=len(found)) - 1)
        order = np.argsort(held[starts], kind="stable")
        found, held, sure = found[starts][order], held[starts][order], sizes[order] >= _SURE - _STEP
        for step in range(1, _NEIGHBOURS + 1):
            ahead, drift = held[step:] - held[:-step], found[step:] - found[:-step]
            sure[:-step] |= (ahead > 0) & (ahead <= _NEAR) & (np.abs(ahead - drift) <= SLIP)

        order = np.argsort(found[sure], kind="stable")
        found, held = found[sure][order], held[sure][order]
        sources = self._starts.searchsorted(held, "right") - 1
        held -= self._starts[sources]
        yield from zip(sources.tolist(), held.tolist(), found.tolist(), strict=True)


def _seeds(text: str) -> NDArray[np.uint64]:
    """A polynomial hash of each window of twelve letters, from those of two and of four."""
    if len(text) < _SEED:
        return np.empty(0, np.uint64)
    ones = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    twos = ones[:-1] << np.uint64(21) | ones[1:]
    fours = (twos[:-2] * _MULTIPLIER + twos[2:]) * np.uint64(0xC2B2AE3D27D4EB4F)
    fours ^= fours >> np.uint64(32)
    eights = fours[:-8] * _MULTIPLIER + fours[4:-4]
    return np.asarray((eights * _MULTIPLIER + fours[8:]) * _MULTIPLIER)


def _extended(source: str, held: int, text: str, backwards: str, found: int) -> Stretch:
    # A seed lies near the start of its stretch, so only that much of the source is reversed.
    behind = source[max(0, held - _OMISSION) : held][::-1]
    before = [
        Block(held - block.held_end, len(text) - block.found_end, block.size)
        for block in _walk(behind, 0, backwards, len(text) - found)
    ]
    return [*before[::-1], *_walk(source, held, text, found)]


def _walk(source: str, held: int, text: str, found: int) -> Iterator[Block]:
    """Blocks from here on, for as long as the two texts come back into step after each slip."""
    while True:
        size = 0
        for stride in 32, 4, 1:
            while (ahead := source[held + size : held + size + stride]) and text.startswith(
                ahead, found + size
            ):
                size += len(ahead)
        if size:
            yield Block(held, found, size)
        held, found = held + size, found + size
        slips = [
            (lost + at - found, held + lost, at)
            for lost in range(min(SLIP, len(source) - held - _RESUME) + 1)
            for key in [source[held + lost : held + lost + _RESUME]]
            if (at := text.find(key, found, found + SLIP + _RESUME)) >= 0
        ]
        if not slips:
            return
        _, held, found = min(slips)


def _is_sure(stretch: Stretch) -> bool:
    same = sum(block.size for block in stretch)
    return same >= _SURE and same >= _AGREEMENT * (stretch[-1].found_end - stretch[0].found)


def _follows(before: Block, after: Block) -> bool:
    least, most = sorted((after.held - before.held_end, after.found - before.found_end))
    return -_ASIDE <= least <= _ASIDE and most <= _OMISSION
