"""Remembering a model's outputs, since ablation changes one sentence and leaves the rest."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_KEPT = 4096


class Memo(Generic[K, V]):
    """A batched function that is given only the inputs which it has not seen lately."""

    def __init__(self, compute: Callable[[list[K]], list[V]]) -> None:
        self._compute = compute
        self._known: OrderedDict[K, V] = OrderedDict()

    def __call__(self, inputs: Sequence[K]) -> list[V]:
        if new := [each for each in dict.fromkeys(inputs) if each not in self._known]:
            self._known.update(zip(new, self._compute(new), strict=True))
        outputs = [self._known[each] for each in inputs]
        for each in inputs:
            self._known.move_to_end(each)
        while len(self._known) > _KEPT:
            self._known.popitem(last=False)
        return outputs

    def forget(self) -> None:
        self._known.clear()
