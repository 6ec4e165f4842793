"""The Neural Bellman-Ford Network (Zhu et al., 2021)."""

import numpy as np
import torch
from torch import Tensor, nn

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.messages import Bundles, receive
from sunlit.graph.predictors.neural import WIDTH, Neural, settled, tensor
from sunlit.graph.predictors.protocol import Ablation, Contest, Scores, ablate_each, neighbourhood

_LAYERS = 6
_EDGE_DROPOUT = 0.15
_SHORTLIST = 6


class _Layer(nn.Module):
    """One step of the Bellman-Ford iteration.

    x_v ← x_v + ReLU(LayerNorm(W[x_v, start_v + Σ_{u→v} x_u∘w_r])), w_r linear in the query.
    """

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.relation = nn.Parameter(0.5 + torch.randn(labels, 1, WIDTH) / 4)
        self.asked = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.own, self.received = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)
        # Unreached entities start silent and are not scaled up, or they would drown the source.
        nn.init.zeros_(self.own.bias)
        self.norm = nn.LayerNorm(WIDTH, eps=0.3)

    def forward(
        self, state: Tensor, start: Tensor, likeness: Tensor, strength: Tensor, bundles: Bundles
    ) -> Tensor:
        relations = (self.relation + self.asked(likeness)).flatten(1)
        received = start + receive(state.flatten(1), relations, strength, bundles).view_as(state)
        update: Tensor = self.norm(self.own(state).add_(self.received(received)))
        return state + update.relu_()


class _Network(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.query = nn.Embedding(2 * relations, WIDTH)
        self.layers = nn.ModuleList(_Layer(2 * relations) for _ in range(_LAYERS))
        self.read, self.read_query = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.score = nn.Linear(2 * WIDTH, 1)

    def forward(self, graph: Graph, sources: Numbers, labels: Numbers, strength: Tensor) -> Tensor:
        """A score for each source and entity. `strength` is 1 for an edge, and 0 once deleted."""
        query, bundles = self.query(tensor(labels)), Bundles.of(graph)
        # Entities come first, so that an entity's states for every query are one contiguous row.
        start = query.new_zeros(graph.entities, len(query), WIDTH)
        start[tensor(sources), tensor(np.arange(len(query)))] = query
        table = self.query.weight.view(-1, 2, 1, WIDTH)
        # w_r reads e_r∘q, so that "the relation asked about" is learnt once for all relations.
        likeness = torch.cat([table * query, table.flip(1) * query], 3).flatten(0, 1)
        state = start
        for layer in self.layers:
            state = layer(state, start, likeness, strength, bundles)
        scores: Tensor = self.score(torch.relu(self.read(state) + self.read_query(query)))
        return scores[:, :, 0].T


class NBFNet(Neural):
    """Spreads a query from one end of a triple over the graph, and reads off every other entity.

    Trained by softmax cross-entropy against every false entity, since one pass scores them all.
    """

    EPOCHS, BATCH, RATE, DECAY = 2, 4, 0.005, 0.0

    @torch.inference_mode()
    def scores(self, graph: Graph, contest: Contest) -> Scores:
        return settled(self._scores(graph, contest, _strength(graph)))

    def ablate(self, graph: Graph, contest: Contest, removable: Mask) -> list[Ablation]:
        """Delete the edges that, by one gradient, most hold the triple above its rivals."""
        near = neighbourhood(graph, contest, removable)
        if len(near) > _SHORTLIST:
            strength = _strength(graph).requires_grad_()
            scores = self._scores(graph, contest, strength)
            smooth_rank = (scores[1:] - scores[0]).sigmoid().sum()
            [slope] = torch.autograd.grad(smooth_rank, strength)
            slopes = slope.cpu().numpy()[near]
            near = near[np.argsort(slopes, kind="stable")[:_SHORTLIST]]
        return ablate_each(self, graph, contest, near)

    def _build(self) -> nn.Module:
        return _Network(self.relations)

    def _scores(self, graph: Graph, contest: Contest, strength: Tensor) -> Tensor:
        """The contest's scores.

        Rival heads are scored from the tail, and rival tails from the head.

        The two lists are shifted to agree on the triple itself, which takes the mean of its scores.
        """
        ends, label = np.array([contest.tail, contest.head]), 2 * contest.relation
        heads, tails = self.network(graph, ends, np.array([label + 1, label]), strength)
        as_head, as_tail = heads[contest.head], tails[contest.tail]
        margins = heads[tensor(contest.heads)] - as_head, tails[tensor(contest.tails)] - as_tail
        level: Tensor = (as_head + as_tail) / 2
        return level + torch.cat([heads.new_zeros(1), *margins])

    def _loss(self, graph: Graph, edges: Numbers, random: np.random.Generator) -> Tensor:
        head, relation, tail = graph.edges[edges].astype(np.int64).T
        backwards = np.arange(len(edges)) % 2
        sources, answers = np.where(backwards, [tail, head], [head, tail])
        labels = 2 * relation + backwards
        true = np.zeros((len(edges), graph.entities), bool)
        for row, source in enumerate(sources):
            true[row, graph.neighbours(source, labels[row])] = True
        thinned = graph.without(edges).only(random.random(len(graph.edges)) >= _EDGE_DROPOUT)
        scores = self.network(graph, sources, labels, _strength(thinned))
        true[np.arange(len(edges)), answers] = False
        return nn.functional.cross_entropy(scores.masked_fill(tensor(true), -1e9), tensor(answers))


def _strength(graph: Graph) -> Tensor:
    return tensor(graph.present).float()
