"""The time that RotatE needs to reach one quality on fb237_v4, in Sunlit and in PyKEEN.

    pip install pykeen
    python benchmarks/rotate_speed.py [SECONDS]

PyKEEN trains for SECONDS in each of three settings. The best validation MRR that it reaches, and
95% of that, are the qualities to match. Both models have 64 dimensions, and are ranked by Sunlit's
code. Times are CPU seconds of training, without compilation or ranking.
"""

import sys
import time
from importlib.util import find_spec

import numpy as np
from common import data

from sunlit.graph.embeddings import create
from sunlit.graph.embeddings.measures import measure
from sunlit.graph.triples import Vocabulary
from sunlit.studies.links import read_split

if HAS_PEER := find_spec("pykeen"):
    import torch
    from pykeen.losses import NSSALoss
    from pykeen.models import RotatE
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

SIZE, NEGATIVES, MOST_EPOCHS = 64, 32, 60
# Negatives, margin and rate. Few negatives buy PyKEEN more epochs in its time.
PEER_SETTINGS = [(NEGATIVES, 6, 0.02), (4, 6, 0.02), (4, 3, 0.02)]

splits = [read_split(data("graphs", "fb237_v4"), name) for name in ("train", "valid", "test")]
vocabulary = Vocabulary.of(*splits)
train, valid, test = map(vocabulary.encode, splits)
entities, relations = len(vocabulary.entities), len(vocabulary.relations)


class Peer:
    def __init__(self, negatives, margin, rate):
        self.triples = CoreTriplesFactory(torch.from_numpy(train).long(), entities, relations)
        loss = NSSALoss(margin=margin, adversarial_temperature=1.0)
        self.model = RotatE(
            triples_factory=self.triples, embedding_dim=SIZE, loss=loss, random_seed=0
        )
        self.loop = SLCWATrainingLoop(
            model=self.model,
            triples_factory=self.triples,
            optimizer=torch.optim.Adam(self.model.parameters(), rate),
            negative_sampler_kwargs={"num_negs_per_pos": negatives},
            automatic_memory_optimization=False,
        )
        self.epochs = 0

    def epoch(self):
        self.epochs += 1
        self.loop.train(
            self.triples,
            num_epochs=self.epochs,
            batch_size=512,
            continue_training=self.epochs > 1,
            use_tqdm=False,
            pin_memory=False,
        )

    def scores(self, queries):
        """‖h∘r − t‖₂, which for a head is ‖t∘r̄ − h‖₂, since r only rotates."""
        points = self.model.entity_representations[0]().detach()
        turns = self.model.relation_representations[0]().detach()
        anchors, asked = torch.from_numpy(queries[:, :2]).long().T
        aims = points[anchors] * torch.cat([turns, turns.conj()])[asked]
        return -torch.cdist(*(torch.view_as_real(x).flatten(1) for x in (aims, points))).numpy()


def cpu(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def mrr(model, asked):
    return measure(model, asked, np.concatenate([train, valid, test]), relations).mrr


def ours(epochs):
    """The seconds, validation MRR and test MRR of a model trained afresh for so many epochs."""
    model = create("rotate", entities, relations, size=SIZE)
    model.rivals = NEGATIVES
    return cpu(lambda: model.fit(train, epochs)), mrr(model, valid), mrr(model, test)


def theirs(settings, budget):
    """The same after each of PyKEEN's epochs."""
    peer, spent = Peer(*settings), 0
    while spent < budget:
        spent += cpu(peer.epoch)
        yield spent, mrr(peer, valid), mrr(peer, test)


def soonest(points, quality):
    return min((point for point in points if point[1] >= quality), default=None)


def show(name, point):
    print("  {}: {:.2f} s; validation MRR {:.3f}, test {:.3f}".format(name, *point), flush=True)


def main(budget="30"):
    ours(1)
    own = [ours(epochs) for epochs in (*range(1, 20), *range(20, MOST_EPOCHS + 1, 10))]
    print("At its best")
    show("Sunlit", max(own, key=lambda point: point[1]))
    if not HAS_PEER:
        print("PyKEEN is not installed, so there is nothing to compare with.")
        return
    peers = []
    for settings in PEER_SETTINGS:
        peers += (points := list(theirs(settings, float(budget))))
        show(f"PyKEEN, {settings}", max(points, key=lambda point: point[1]))
    for share in 0.95, 1:
        quality = share * max(point[1] for point in peers)
        mine, peer = soonest(own, quality), soonest(peers, quality)
        ratio = f"{peer[0] / mine[0]:.0f} times as long" if mine else "and Sunlit never does"
        print(f"To reach a validation MRR of {quality:.3f}, PyKEEN takes {ratio}")
        for name, point in ("Sunlit", mine), ("PyKEEN", peer):
            if point:
                show(name, point)


if __name__ == "__main__":
    main(*sys.argv[1:])
