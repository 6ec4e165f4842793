"""Exposure: a secret's reciprocal rank among confounds. And the one edge that lowers it most."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from zlib import crc32

import numpy as np

from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.protocol import Ablation, Contest, Scores
from sunlit.graph.ranking import rank
from sunlit.graph.triples import Edges, Vocabulary
from sunlit.records import Triple

CONFOUNDS = 100

_NEAREST_RIVALS = 10


def contests(
    secrets: Iterable[Triple], vocabulary: Vocabulary, true: Edges, seed: int
) -> Iterator[Contest]:
    """Fifty false heads and fifty false tails for each secret, whatever the other secrets are.

    Where there are too few entities, the rest are a stranger of whom no fact speaks. It takes the
    number after the vocabulary's last, so the graph needs room for one more.
    """
    stranger, half = len(vocabulary.entities), CONFOUNDS // 2
    known = Graph.of(true, stranger, len(vocabulary.relations))

    def draw(random: np.random.Generator, taken: set[int]) -> Numbers:
        drawn = random.choice(stranger, min(stranger, half + len(taken)), replace=False)
        free = (each for each in drawn.tolist() if each not in taken)
        return np.fromiter(chain(free, repeat(stranger)), np.int64, half)

    for secret in secrets:
        [[head, relation, tail]] = vocabulary.encode([secret]).tolist()
        random = np.random.default_rng([seed, crc32("\t".join(secret).encode())])
        heads = {head, tail, *known.neighbours(tail, 2 * relation + 1).tolist()}
        tails = {head, tail, *known.neighbours(head, 2 * relation).tolist()}
        yield Contest(head, relation, tail, draw(random, heads), draw(random, tails))


def exposure(scores: Scores) -> float:
    """1 ÷ the rank of the first score among the rest."""
    return 1 / float(rank(scores[0], scores[1:]))


def danger(scores: Scores) -> tuple[float, float]:
    """The exposure and then, to tell equal ones apart, the secret's lead over its best rivals."""
    return exposure(scores), float(scores[0] - np.sort(scores[1:])[-_NEAREST_RIVALS:].mean())


def nominations(ablations: Iterable[Ablation], before: float) -> list[Ablation]:
    """The deletions that lower the exposure from `before`, the Most Dangerous Relation first."""
    helpful = (each for each in ablations if exposure(each.scores) < before)
    return sorted(helpful, key=lambda each: (exposure(each.scores), each.scores[0], each.edge))
