"""Σ_{u→v} x_u∘w_r at every entity v, without ever holding a message for each edge."""

from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from sunlit.graph.predictors.adjacency import Graph
from sunlit.graph.predictors.neural import tensor


class Bundles(NamedTuple):
    """Exits bundled by entity and label. A bundle is summed first, and multiplied once."""

    target: Tensor
    edge: Tensor
    first_exit: Tensor
    node: Tensor
    label: Tensor
    first_bundle: Tensor

    @classmethod
    def of(cls, graph: Graph) -> Self:
        first, target, label, edge = graph.exits
        node = np.arange(graph.entities).repeat(np.diff(first))
        starts = np.flatnonzero(np.diff(node * 2 * graph.relations + label, prepend=-1))
        arrays = target, edge, starts, node[starts], label[starts], starts.searchsorted(first[:-1])
        return cls(*map(tensor, arrays))

    def gather(self, rows: Tensor, strength: Tensor) -> Tensor:
        weights = strength[self.edge]
        return embedding_bag(
            self.target, rows, self.first_exit, mode="sum", per_sample_weights=weights
        )

    def total(self, rows: Tensor) -> Tensor:
        every = torch.arange(len(rows), device=rows.device)
        return embedding_bag(every, rows, self.first_bundle, mode="sum")


def receive(state: Tensor, relations: Tensor, strength: Tensor, bundles: Bundles) -> Tensor:
    """The sum of the messages that reach each entity.

    `state` has a row for each entity and `relations` for each label. `strength` scales edges.
    """
    received: Tensor = _Receive.apply(state, relations, strength, bundles)  # type: ignore[no-untyped-call]
    return received


class _Receive(torch.autograd.Function):
    """`receive` with its own gradient.

    Every edge runs both ways, so the gradient is the same sum with each label reversed.
    """

    @staticmethod
    def forward(
        context: Any, state: Tensor, relations: Tensor, strength: Tensor, bundles: Bundles
    ) -> Tensor:
        context.save_for_backward(state, relations, strength)
        context.bundles = bundles
        summed = bundles.gather(state.detach(), strength.detach())
        return bundles.total(summed.mul_(relations.index_select(0, bundles.label)))

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        state, relations, strength = (each.detach() for each in context.saved_tensors)
        bundles: Bundles = context.bundles
        summed, reversed_ = bundles.gather(slope.contiguous(), strength), bundles.label ^ 1
        by_relation = by_edge = None
        if context.needs_input_grad[1]:
            products = state.index_select(0, bundles.node).mul_(summed)
            by_relation = torch.zeros_like(relations).index_add_(0, reversed_, products)
        if context.needs_input_grad[2]:
            sizes = bundles.first_exit.diff(append=bundles.edge.new_tensor([len(bundles.edge)]))
            pulls = slope.index_select(0, bundles.node) * relations.index_select(0, bundles.label)
            by_exit = pulls.repeat_interleave(sizes, 0).mul_(state.index_select(0, bundles.target))
            by_edge = torch.zeros_like(strength).index_add_(0, bundles.edge, by_exit.sum(1))
        by_state = bundles.total(summed.mul_(relations.index_select(0, reversed_)))
        return by_state, by_relation, by_edge, None
