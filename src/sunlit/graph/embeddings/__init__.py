"""Vectors for a graph's entities and relations.

Every model gives each relation an inverse, so it answers one kind of query: given an anchor
entity and a relation, which entity follows?
"""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import choose, require_extra
from sunlit.graph.triples import Edges


class Embedding(Protocol):
    def fit(
        self,
        edges: Edges,
        epochs: int | None = None,
        progress: Callable[[int, int], None] = ...,
    ) -> None:
        """Train, or go on training. `progress` is told the epochs done and their total."""

    def scores(self, queries: NDArray[np.int32]) -> NDArray[np.float32]:
        """How well every entity answers each row of anchor and relation. Higher is better."""

    def vectors(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The entities and the relations, without their inverses, in one space."""


class Method(NamedTuple):
    title: str
    neural: bool


EMBEDDINGS = {
    "transe": Method("TransE", neural=False),
    "rotate": Method("RotatE", neural=False),
    "hake": Method("HAKE", neural=False),
    "tucker": Method("TuckER", neural=True),
    "interacte": Method("InteractE", neural=True),
    "sacn": Method("SACN", neural=True),
}


def available(name: str) -> Method:
    """The method of that name, or else what to install for it."""
    method = choose(EMBEDDINGS, name, "embedding")
    if method.neural:
        require_extra("neural", "torch", method.title)
    return method


def create(
    name: str, entities: int, relations: int, *, size: int | None = None, seed: int = 0
) -> Embedding:
    """An untrained model. `size` is its dimension; by default, the one that predicts links best."""
    method = available(name)
    module = import_module(f"{__name__}.{'neural' if method.neural else 'geometric'}")
    model: Embedding = getattr(module, method.title)(entities, relations, size=size, seed=seed)
    return model
