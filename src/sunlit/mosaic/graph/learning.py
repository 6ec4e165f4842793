"""Training an evaluator on the public graph, once."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from sunlit.errors import BadInput
from sunlit.graph import predictors
from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.contract import Predictor, Training
from sunlit.stamps import source_stamp
from sunlit.weights import load, save


def learn(name: str, public: Graph, training: Training, folder: Path | None = None) -> Predictor:
    """With a `folder`, the model is kept there for as long as what it learnt from stands."""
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
