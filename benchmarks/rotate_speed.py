"""RotatE on fb237_v4 beside PyKEEN's, with the same size and negatives.

    pip install pykeen
    python benchmarks/rotate_speed.py           # seconds an epoch
    python benchmarks/rotate_speed.py --race    # MRR when PyKEEN has 20 times as long

In an epoch, both score each training triple against the same number of negatives. Sunlit then takes
the gradient of four of them, drawn by weight, and PyKEEN of all. Times are CPU seconds, without
compilation. Both are ranked by Sunlit's code.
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

SIZE, NEGATIVES, EPOCHS, HANDICAP = 64, 32, 40, 20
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


def ours():
    model = create("rotate", entities, relations, size=SIZE)
    model.rivals = NEGATIVES
    return model


ours().fit(train[:10], 1)
model = ours()
seconds = cpu(lambda: model.fit(train, EPOCHS))
print(
    f"Sunlit: {seconds / EPOCHS:.4f} s an epoch; test MRR {mrr(model, test):.3f} in {seconds:.1f} s"
)
if not HAS_PEER:
    print("PyKEEN is not installed, so there is nothing to compare with.")
elif "--race" in sys.argv:
    for settings in PEER_SETTINGS:
        peer, spent = Peer(*settings), 0
        while spent < HANDICAP * seconds:
            spent += cpu(peer.epoch)
        print(
            f"PyKEEN with negatives, margin and rate {settings}: {peer.epochs} epochs in "
            f"{spent:.0f} s; validation MRR {mrr(peer, valid):.3f}, test {mrr(peer, test):.3f}",
            flush=True,
        )
else:
    peer = Peer(*PEER_SETTINGS[0])
    best = min(cpu(peer.epoch) for _ in range(3))
    print(f"PyKEEN: {best:.2f} s an epoch, at best; {best * EPOCHS / seconds:.0f} times as long")
