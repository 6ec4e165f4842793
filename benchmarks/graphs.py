"""Mosaicing in graphs: speed of nomination, the study's targets, and all of FB15k-237.

python benchmarks/graphs.py                    rulen's paths and nominations, then the whole graph
python benchmarks/graphs.py neural [DIR [N]]   GraIL's and NBFNet's nominations, for N secrets
python benchmarks/graphs.py seeds [DIR]        the study with three models, on three seeds

DIR keeps the trained models from one run to the next. Times are CPU seconds.
"""

import resource
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import TypeVar

from common import data

from sunlit.formats.triples import read_triples
from sunlit.graph.predictors.paths import paths
from sunlit.graph.predictors.protocol import HOPS, Training, ablate_each, neighbourhood
from sunlit.graph.predictors.training import learn
from sunlit.mosaic.graph.exposure import exposure, nominations
from sunlit.studies.graph_mosaic import study_graph_mosaic
from sunlit.studies.graph_mosaic_split import Split, split

T = TypeVar("T")

MODELS = ("rulen", "grail", "nbfnet")


def spent(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    started = process_time()
    result = work(*arguments)
    return process_time() - started, result


def triples(name: str):
    return read_triples(data("graphs", name, "train.txt"))


def path_finding(divided: Split) -> None:
    if not find_spec("networkx"):
        return print("Paths: networkx is not installed, so there is no peer.")
    import networkx

    graph = divided.reviewed.graph
    peer = networkx.MultiGraph(graph.edges[:, ::2].tolist())
    peer.add_nodes_from(range(graph.entities))
    asked = [each.triples for each in divided.secrets[:10] if each.head != each.tail]
    next(paths(graph, asked[0], HOPS))
    ours, found = spent(lambda: sum(len(b.body) for t in asked for b in paths(graph, t, HOPS)))
    pairs = [pair for each in asked for pair in each[:, ::2].tolist()]
    theirs, also = spent(
        lambda: sum(1 for pair in pairs for _ in networkx.all_simple_edge_paths(peer, *pair, HOPS))
    )
    return print(
        f"Paths between {len(pairs):,} pairs: {found:,} in {ours:.3f} s; "
        f"networkx {also:,} in {theirs:.2f} s; {theirs / ours:,.0f}×"
    )


def nomination(name: str, divided: Split, most: int, least: float, keep: Path | None) -> None:
    """Against deleting each review edge within three hops, and scoring afresh.

    That is slow, so it takes the first secrets that have at least some exposure to lose.
    """
    graph, review = divided.reviewed.graph, divided.reviewed.review
    model = learn(name, divided.reviewed.public, Training(), keep)
    model.ablate(graph, divided.secrets[0], review)
    secrets = [s for s in divided.secrets if exposure(model.scores(graph, s)) >= least][:most]

    def nominate(ablate):
        best = []
        for secret in secrets:
            ablations = ablate(secret)
            before = exposure(model.scores(graph, secret)) if ablations else 0
            first = nominations(ablations, before)[:1]
            best.append([(each.edge, before - exposure(each.scores)) for each in first])
        return best

    fast, ours = spent(nominate, lambda secret: model.ablate(graph, secret, review))
    slow, every = spent(
        nominate, lambda s: ablate_each(model, graph, s, neighbourhood(graph, s, review))
    )
    ours_drop, every_drop = (sum(drop for best in run for _, drop in best) for run in (ours, every))
    same = sum(a == b for a, b in zip(ours, every, strict=True))
    print(
        f"{name} nominates for {len(secrets)} secrets in {fast:.2f} s, against {slow:.1f} s: "
        f"{slow / fast:,.0f}×, {ours_drop / every_drop:.1%} of the reduction, "
        f"the same result for {same}",
        flush=True,
    )


def whole_graph() -> None:
    graph = triples("fb15k237")
    seconds, study = spent(study_graph_mosaic, graph)
    row = study.evaluators["rulen"]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"rulen with cuts on {len(graph):,} triples: {seconds:.0f} s, of which training "
        f"{row.train_seconds:.0f} s; peak {peak:.2f} GB; exposure {row.exposure:.3f}, "
        f"{row.public:.3f} from public facts; {row.own_cuts}"
    )


def seeds(keep: Path | None) -> None:
    graph, runs = triples("fb237_v1"), []
    for seed in range(3):
        study = study_graph_mosaic(graph, MODELS, seed=seed, folder=keep and keep / str(seed))
        runs.append(study.evaluators)
        print(f"Seed {seed}: {study.classes}", *study.evaluators.items(), sep="\n  ", flush=True)
    print("Over the seeds: exposure; own cuts and others' cuts as shares of the reducible")
    for name in MODELS:
        rows = [run[name] for run in runs]
        line = f"  {name:8}{fmean(row.exposure for row in rows):.3f}"
        for cuts in [row.own_cuts for row in rows], [row.others_cuts for row in rows]:
            share = sum(each.removed for each in cuts) / sum(row.reducible for row in rows)
            line += f"{share:8.0%} with {fmean(c.edges_per_secret for c in cuts):.1f} edges each"
        print(line)


def main(part: str = "rulen", folder: str = "", secrets: str = "30") -> None:
    keep, divided = Path(folder) if folder else None, split(triples("fb237_v1"), "random", 150, 0)
    if part == "seeds":
        seeds(keep)
    elif part == "neural":
        for name in MODELS[1:]:
            nomination(name, divided, int(secrets), 0.2, keep and keep / "0")
    else:
        path_finding(divided)
        nomination("rulen", divided, 150, 0, None)
        whole_graph()


if __name__ == "__main__":
    main(*sys.argv[1:])
