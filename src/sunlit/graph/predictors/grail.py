"""GraIL (Teru et al., 2020), and its focused form (Rollings and Oard, 2025, section 4.4)."""

import numpy as np
import torch
from torch import Tensor, nn

from sunlit.arrays import Mask
from sunlit.graph.predictors.adjacency import Graph, Numbers
from sunlit.graph.predictors.neural import WIDTH, Neural, settled, tensor
from sunlit.graph.predictors.protocol import (
    HOPS,
    Ablation,
    Contest,
    Scores,
    ablate_each,
    neighbourhood,
)
from sunlit.graph.predictors.subgraphs import Subgraphs, enclose
from sunlit.graph.ranking import rank

_BASES = 4
_RIVALS = 4
_EDGE_DROPOUT = 0.3
_AT_ONCE = 256
_PURSUERS = 20
_SHORTLIST = 3


class _Layer(nn.Module):
    """One layer of relational attention.

    x_v ← ReLU(W₀x_v + Σ_{u→v} a·W_r x_u), with a = σ(MLP[x_u, x_v, e_r, e_query]).
    """

    def __init__(self, inputs: int, labels: int) -> None:
        super().__init__()
        self.own = nn.Linear(inputs, WIDTH)
        self.bases = nn.Linear(_BASES * inputs, WIDTH, bias=False)
        self.mix = nn.Embedding(labels, _BASES)
        # The attention's first layer in parts, so that each is applied per node and not per edge.
        self.sender, self.receiver = nn.Linear(inputs, WIDTH // 2), nn.Linear(inputs, WIDTH // 2)
        self.label, self.query = nn.Linear(WIDTH, WIDTH // 2), nn.Linear(WIDTH, WIDTH // 2)
        self.attend = nn.Linear(WIDTH // 2, 1)

    def forward(self, state: Tensor, links: Tensor, asked: Tensor, embedding: Tensor) -> Tensor:
        source, label, target = links
        receiver = self.receiver(state) + self.query(embedding).index_select(0, asked)
        hidden = (
            self.sender(state).index_select(0, source)
            + receiver.index_select(0, target)
            + self.label(embedding).index_select(0, label)
        )
        shares = self.attend(hidden.relu()).sigmoid() * self.mix.weight.index_select(0, label)
        messages = (shares[:, :, None] * state.index_select(0, source)[:, None]).flatten(1)
        received = messages.new_zeros(len(state), messages.shape[1]).index_add_(0, target, messages)
        return torch.relu(self.own(state) + self.bases(received))


class _Network(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(2 * relations, WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.3)
        widths = [2 * (HOPS + 1)] + [WIDTH] * (HOPS - 1)
        self.layers = nn.ModuleList(_Layer(width, 2 * relations) for width in widths)
        self.score = nn.Linear((3 * HOPS + 1) * WIDTH, 1)

    def forward(self, subgraphs: Subgraphs, relations: Numbers) -> Tensor:
        source, relation, target, _ = subgraphs.links.T
        both_ways = np.c_[[source, 2 * relation, target], [target, 2 * relation + 1, source]]
        links, sizes = tensor(both_ways), np.diff(subgraphs.first)
        owner, asked = tensor(np.arange(len(sizes)).repeat(sizes)), tensor(2 * relations)
        state = nn.functional.one_hot(tensor(subgraphs.distances), HOPS + 1).flatten(1).float()
        states = []
        for layer in self.layers:
            state = layer(state, links, asked[owner], self.embedding.weight)
            states.append(state)
        nodes, heads = torch.cat(states, 1), tensor(subgraphs.first[:-1])
        total = nodes.new_zeros(len(sizes), nodes.shape[1]).index_add_(0, owner, nodes)
        parts = total / tensor(sizes)[:, None], nodes[heads], nodes[heads + 1]
        scores: Tensor = self.score(torch.cat([*parts, self.embedding(asked)], 1))
        return scores[:, 0]


class GraIL(Neural):
    """Scores a triple by a graph network's reading of the subgraph between its ends.

    Trained by softmax cross-entropy against triples with the head or the tail replaced at random.
    """

    EPOCHS, BATCH, RATE, DECAY = 5, 16, 0.01, 5e-4

    def scores(self, graph: Graph, contest: Contest) -> Scores:
        return self._scores(graph, contest.triples, np.full(len(contest.triples), -1))

    def ablate(self, graph: Graph, contest: Contest, removable: Mask) -> list[Ablation]:
        """Score the triple alone without each edge nearby, and each close rival without its own.

        That foretells nearly every score, and the most promising deletions are then made in full.
        """
        scores = self.scores(graph, contest)
        behind = 1 + np.flatnonzero(scores[1:] <= scores[0])
        rows = np.r_[0, behind[np.argsort(-scores[behind], kind="stable")[:_PURSUERS]]]
        subgraphs = enclose(graph, triples := contest.triples[rows])
        source, _, _, edge = subgraphs.links.T
        owner = subgraphs.first.searchsorted(source, "right") - 1
        tried = (owner > 0) & (edge >= 0) & removable[edge]
        # An edge outside a subgraph still counts, if it is what brings an entity within reach.
        near = neighbourhood(graph, contest, removable)
        owner, edge = np.r_[np.zeros_like(near), owner[tried]], np.r_[near, edge[tried]]
        edges, which = np.unique(edge, return_inverse=True)
        foretold = np.tile(scores, (len(edges), 1))
        foretold[which, rows[owner]] = self._scores(graph, triples[owner], edge)
        leads = foretold[:, 0] - foretold[:, rows[1:]].sum(1) / max(1, len(rows) - 1)
        order = np.lexsort((leads, -rank(foretold[:, 0], foretold[:, 1:])))
        return ablate_each(self, graph, contest, edges[order[:_SHORTLIST]])

    def _build(self) -> nn.Module:
        return _Network(self.relations)

    @torch.inference_mode()
    def _scores(self, graph: Graph, triples: Numbers, deleted: Numbers) -> Scores:
        scores = np.empty(len(triples))
        for start in range(0, len(triples), _AT_ONCE):
            rows = slice(start, start + _AT_ONCE)
            subgraphs = enclose(graph, triples[rows], deleted[rows])
            scores[rows] = settled(self.network(subgraphs, triples[rows, 1]))
        return scores

    def _loss(self, graph: Graph, edges: Numbers, random: np.random.Generator) -> Tensor:
        true = graph.edges[edges].astype(np.int64)
        false = np.tile(true, (_RIVALS, 1))
        ends = random.choice([0, 2], len(false))
        false[np.arange(len(false)), ends] = random.integers(graph.entities, size=len(false))
        triples = np.r_[true, false]
        subgraphs = enclose(graph, triples)
        links = subgraphs.links
        kept = (links[:, 3] < 0) | (random.random(len(links)) >= _EDGE_DROPOUT)
        scores: Tensor = self.network(subgraphs._replace(links=links[kept]), triples[:, 1])
        return -scores.view(1 + _RIVALS, -1).log_softmax(0)[0].sum()


class FocusedGraIL(GraIL):
    """GraIL trained on the triples of the relations in focus.

    Their subgraphs keep every relation.
    """

    FOCUSES = True
