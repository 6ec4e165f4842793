"""Spans of a text, in code points, and their union, intersection and difference."""

import sys
from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


def merged(spans: Iterable[tuple[int, int]]) -> list[Span]:
    """The same characters as sorted spans that neither touch nor overlap."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(end, result[-1].end))
        else:
            result.append(Span(start, end))
    return result


def within(span: Span, bounds: Iterable[Span]) -> list[Span]:
    """The pieces of `span` that lie inside `bounds`."""
    shared = (Span(max(span.start, start), min(span.end, end)) for start, end in bounds)
    return [each for each in shared if each.start < each.end]


def without(spans: Iterable[Span], taken: Iterable[Span]) -> list[Span]:
    """The pieces of `spans` that lie outside `taken`."""
    edges = [0, *(edge for span in merged(taken) for edge in span), sys.maxsize]
    left = list(map(Span, edges[::2], edges[1::2]))
    return [each for span in spans for each in within(span, left)]
