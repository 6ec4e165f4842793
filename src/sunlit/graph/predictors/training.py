"""Training a predictor on the public graph, or reusing one that was trained on the same."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from sunlit.errors import BadInput
from sunlit.graph import predictors
from sunlit.stamps import source_stamp
from sunlit.weights import load, save

if TYPE_CHECKING:
    from sunlit.graph.predictors.adjacency import Graph
    from sunlit.graph.predictors.protocol import Predictor, Training

PredictorTrainer = Callable[[str, "Graph", "Training"], "Predictor"]
"""Gives the named predictor, trained on a graph."""


def learn(
    name: str, public: "Graph", training: "Training", folder: Path | None = None
) -> "Predictor":
    """A trained predictor. One in `folder` is reused while its graph and settings are the same."""
    model, graph = predictors.predictor(name, public.relations), public.compact()
    if folder is None or not len(graph.edges):
        model.fit(graph, training)
        return model
    focus = sorted(training.focus) if model.FOCUSES else None
    method = source_stamp("graph/predictors")
    settings = method, graph.relations, training.seed, training.epochs, focus
    kind = f"{name} {sha256(repr(settings).encode() + graph.edges.tobytes()).hexdigest()}"
    path = folder / f"{name}.npz"
    with suppress(BadInput):
        model.restore(load(path, kind)[1])
        return model
    model.fit(graph, training)
    save(path, kind, {}, model.arrays())
    return model
