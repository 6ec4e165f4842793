"""The graph that a collection states: Tables 1 and 2 and Figure 1(b) of the RelDiff paper."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from sunlit.formats.tables import grids
from sunlit.graph.embeddings.measures import LinkMeasures, measure
from sunlit.graph.triples import Vocabulary
from sunlit.records import Triple
from sunlit.results import INTERNAL
from sunlit.sensitivity.cross_validation import Crossing
from sunlit.sensitivity.relations import Pretrained, RelationSpace, Vectors, graph_of
from sunlit.studies.links import read_split

_MOST_ASKED = 2000
_CLUSTERS, _POINTS = 6, 120


@dataclass(frozen=True, slots=True)
class GraphSize:
    entities: int
    relations: int
    triples: int

    @classmethod
    def of(cls, triples: Sequence[Triple]) -> Self:
        vocabulary = Vocabulary.of(triples)
        return cls(len(vocabulary.entities), len(vocabulary.relations), len(triples))


@dataclass(frozen=True, slots=True)
class GraphStudy:
    size: GraphSize
    background: GraphSize | None
    links: dict[str, LinkMeasures]
    """Each embedding, as the classifiers train it, on a tenth of the triples that it never saw."""
    clusters: dict[str, Vectors] = field(metadata=INTERNAL)
    """For the commonest relations, in two dimensions: its own vector, then RelDiff vectors."""


def read_background(folder: Path) -> list[Triple]:
    """The triples of `train.txt`, with entities named as in `names.tsv` if there is one."""
    triples, names = read_split(folder, "train"), {}
    if (path := folder / "names.tsv").is_file():
        rows = (cells for grid in grids(path) for _, cells in grid)
        names = {row[0].strip(): row[1].strip() for row in rows if row[1:] and row[1].strip()}
    return graph_of([(Triple(names.get(h, h), r, names.get(t, t)) for h, r, t in triples)])


def study_graph(
    crossing: Crossing, background: Sequence[Triple], drawn: RelationSpace | None, seed: int
) -> GraphStudy | None:
    """The graph's statistics; None when there are no triples."""
    triples = graph_of(crossing.stated)
    if not triples:
        return None
    shuffled = [triples[row] for row in np.random.default_rng(seed).permutation(len(triples))]
    split = min(len(triples) // 10, _MOST_ASKED)
    asked, told, links = shuffled[:split], shuffled[split:], {}
    for method in crossing.embeddings if asked else ():
        start = crossing.pretrained.get(method) or Pretrained.on([], triples, method, seed)
        held, known = map(start.vocabulary.encode, (asked, [*told, *background]))
        links[method] = measure(
            start.tuned(told), held, known, len(start.vocabulary.relations), seed
        )
    clusters = _clusters(drawn, shuffled) if drawn and drawn.relations.size else {}
    return GraphStudy(
        GraphSize.of(triples), GraphSize.of(background) if background else None, links, clusters
    )


def _clusters(space: RelationSpace, triples: Sequence[Triple]) -> dict[str, Vectors]:
    stating = defaultdict(list)
    for triple in filter(space.knows, triples):
        stating[triple.relation].append(triple)
    points = {
        relation: np.vstack(
            [space.compose(some[:1], "kgre"), space.compose(some[:_POINTS], "reldiff")]
        )
        for relation, some in sorted(stating.items(), key=lambda item: -len(item[1]))[:_CLUSTERS]
    }
    together = np.vstack(list(points.values()))
    centre = together.mean(axis=0)
    axes = np.linalg.svd(together - centre, full_matrices=False).Vh[:2]
    return {relation: (vectors - centre) @ axes.T for relation, vectors in points.items()}
