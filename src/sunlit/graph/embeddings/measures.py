"""Filtered link prediction."""

from dataclasses import dataclass

import numpy as np

from sunlit.graph.embeddings import Embedding
from sunlit.graph.embeddings.answers import Answers, both_ways
from sunlit.graph.ranking import rank
from sunlit.graph.triples import Edges

SAMPLED = 50
"""How many candidates a sampled ranking has, the truth among them."""

_BATCH = 64


@dataclass(frozen=True, slots=True)
class LinkMeasures:
    mrr: float
    hits1: float
    hits10: float
    hits10_sampled: float


def measure(
    model: Embedding, asked: Edges, known: Edges, relations: int, seed: int = 0
) -> LinkMeasures:
    """Rank each asked edge's tail, then its head, among the entities that make no known edge."""
    random = np.random.default_rng(seed)
    answers = Answers(both_ways(np.concatenate([known, asked]), relations))
    queries = both_ways(asked, relations)
    full: list[float] = []
    sampled = []
    for batch in np.split(queries, range(_BATCH, len(queries), _BATCH)):
        scores = model.scores(batch)
        truths = scores[np.arange(len(batch)), batch[:, 2]]
        scores[answers.pairs(batch)] = np.nan
        full.extend(rank(truths, scores))
        for truth, row in zip(truths, scores, strict=True):
            rivals = row[~np.isnan(row)]
            drawn = random.choice(rivals, min(SAMPLED - 1, len(rivals)), replace=False)
            sampled.append(rank(truth, drawn))
    ranks = np.array(full)
    shares = 1 / ranks, ranks <= 1, ranks <= 10, np.array(sampled) <= 10
    return LinkMeasures(*(float(each.mean()) for each in shares))
