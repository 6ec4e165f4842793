"""Small graphs for tests: made-up ones that follow rules, and arbitrary ones."""

import random

import numpy as np
from hypothesis import strategies as st

from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.protocol import Contest, Rule
from sunlit.graph.predictors.rulen import RuleN
from sunlit.records import Triple

ENTITIES, RELATIONS = 6, 2


def society(couples=40, seed=0, prefix=""):
    """Couples live together, in the town where the firm of the first of them is based."""
    chance, triples = random.Random(seed), []
    firms = [(f"{prefix}firm {n}", f"{prefix}town {n}") for n in range(couples // 2)]
    triples += [Triple(firm, "based_in", town) for firm, town in firms]
    for number in range(couples):
        first, second = f"{prefix}first {number}", f"{prefix}second {number}"
        firm, town = chance.choice(firms)
        triples += [Triple(first, "married_to", second), Triple(first, "works_at", firm)]
        triples += [Triple(each, "lives_in", town) for each in (first, second)]
    return triples


def tsv(path, triples):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(triple) + "\n" for triple in triples))
    return path


def graphs(most=14):
    """Dense for their size, with self-loops and parallel edges."""
    entity = st.integers(0, ENTITIES - 1)
    edge = st.tuples(entity, st.integers(0, RELATIONS - 1), entity)
    edges = st.lists(edge, min_size=most // 2, max_size=most, unique=True)
    return edges.map(lambda rows: Graph.of(np.array(rows, np.int32), ENTITIES, RELATIONS))


def contest(head, tail, relation=0):
    others = np.setdiff1d(np.arange(ENTITIES), [head, tail])
    return Contest(head, relation, tail, others, others)


def arbitrary_rules(seed):
    """About half of all paths are rules for relation 0, and many share a confidence."""
    chance, model = random.Random(seed), RuleN(RELATIONS)
    paths = (path for size in (1, 2, 3) for path in np.ndindex(*[2 * RELATIONS] * size))
    model.adopt(Rule(0, path, chance.randint(1, 9) / 10) for path in paths if chance.random() < 0.5)
    return model
