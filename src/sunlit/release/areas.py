"""Between a paged record's characters and the areas of the page that they stand in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.records import Box, Record, Span

_LINE_ENDS = [ord(each) for each in "\n\N{SOFT HYPHEN}"]
_SPACES = [ord(each) for each in " \t\N{NO-BREAK SPACE}"]
# A box drawn through a line's small letters takes about half of each character's box, and one
# that grazes the next line about a fifth.
_COVERED = 0.3


class LineBox(NamedTuple):
    """Characters that stand side by side."""

    span: Span
    box: Box
    turn: int
    """1 if they run down the page, and -1 if up."""


class Areas:
    def __init__(self, record: Record, boxes: bytes) -> None:
        self._record = record
        self._boxes = np.frombuffer(boxes, "<u2").reshape(-1, 4)

    def lines(self, span: Span) -> Iterator[LineBox]:
        return self._stretches(span, _LINE_ENDS)

    def words(self, span: Span) -> Iterator[LineBox]:
        return self._stretches(span, _LINE_ENDS + _SPACES)

    def under(self, box: Box) -> list[Span]:
        """The characters that `box` covers, with the white space between them."""
        page = self._record.pages[box.page]
        if box[1:] == (0, 0, 1, 1):
            return [Span(page.start, page.end)] if page.end > page.start else []
        offsets, boxes = self._drawn(Span(page.start, page.end))
        shared = np.minimum(boxes[:, 2:], box[3:]) - np.maximum(boxes[:, :2], box[1:3])
        sizes = boxes[:, 2:] - boxes[:, :2]
        covered = (shared >= 0).all(1) & (shared.prod(1) >= _COVERED * sizes.prod(1))
        edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
        return [Span(int(offsets[first]), int(offsets[stop - 1]) + 1) for first, stop in edges]

    def _drawn(self, span: Span) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The offset of each character that has a box, and that box in fractions of its page."""
        boxes = self._boxes[span.start : span.end] / 65535
        drawn = np.flatnonzero(boxes.any(1))
        return drawn + span.start, boxes[drawn]

    def _stretches(self, span: Span, separators: list[int]) -> Iterator[LineBox]:
        first = bisect_right(self._record.pages, span.start, key=lambda page: page.end)
        stop = bisect_left(self._record.pages, span.end, key=lambda page: page.start)
        for number in range(first, stop):
            yield from self._on_page(number, span, separators)

    def _on_page(self, number: int, span: Span, separators: list[int]) -> Iterator[LineBox]:
        page = self._record.pages[number]
        start, end = max(span.start, page.start), min(span.end, page.end)
        offsets, boxes = self._drawn(Span(start, end))
        if not len(offsets):
            return
        points = np.frombuffer(self._record.text[start:end].encode("utf-32-le"), "<u4")
        separates = np.isin(points, separators)
        passed: NDArray[np.intp] = (np.cumsum(separates) - separates)[offsets - start]
        placed = boxes * [page.width, page.height, page.width, page.height]
        breaks = (np.diff(passed) > 0) | ~_neighbours(placed[:-1], placed[1:])
        firsts = np.flatnonzero(np.r_[True, breaks])
        lasts = np.r_[firsts[1:], len(offsets)] - 1
        bounds = np.c_[
            np.minimum.reduceat(boxes[:, :2], firsts), np.maximum.reduceat(boxes[:, 2:], firsts)
        ]
        across, down = (placed[lasts] - placed[firsts])[:, :2].T
        turns = (np.sign(down) * (abs(down) > abs(across))).astype(int)
        rows = offsets[firsts].tolist(), offsets[lasts].tolist(), bounds.tolist(), turns.tolist()
        for first, last, bound, turn in zip(*rows, strict=True):
            yield LineBox(Span(first, last + 1), Box(number, *bound), turn)


def _neighbours(before: NDArray[np.float64], after: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each pair lines up, across the page or down it, with no wide gap between."""
    shared = np.minimum(before[:, 2:], after[:, 2:]) - np.maximum(before[:, :2], after[:, :2])
    sizes = np.minimum(before[:, 2:] - before[:, :2], after[:, 2:] - after[:, :2])
    near = -shared < 2 * sizes.max(1, keepdims=True)
    return np.asarray(((shared >= sizes / 2) & near[:, ::-1]).any(1))
