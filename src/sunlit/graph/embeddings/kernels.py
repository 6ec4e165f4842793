"""The compiled loops of the distance models.

They share a file because numba renews a function's cache only when its own file changes.

An entity, a relation or a query is an array of a few parts, each d numbers long. A geometry says:

- `aim`: where an anchor entity and a relation point to, which is the query;
- `distance`: how far an entity lies from the query;
- `pull`: adds the distance's gradient, times a weight, to the query's and the entity's;
- `trace`: carries the query's gradient back to the anchor and the relation.
"""

# numba's decorators and numpy's scalar arithmetic have no types.
# mypy: disable-error-code="untyped-decorator, no-any-return"

from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

from sunlit.arrays import Floats

Int32s = NDArray[np.int32]

_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy"}

# A bare literal would be a double, and halve the width of each vector instruction.
_ZERO, _ONE, _TINY, _FAR = np.array([0, 1, 1e-12, 1e9], np.float32)
# sin(πx) = x(a + bx² + cx⁴) on [−½, ½], to within 0.0001.
_A, _B, _C = np.array([3.140634, -5.136811, 2.299245], np.float32)
_B3, _C5 = 3 * _B, 5 * _C


class TransEKernel(NamedTuple):
    """TransE's distance: δ = scale × ‖h + r − t‖₁ (Bordes et al., 2013)."""

    scale: np.float32

    def aim(self, anchor: Floats, relation: Floats, query: Floats) -> None:
        for j in range(query.shape[1]):
            query[0, j] = anchor[0, j] + relation[0, j]

    def distance(self, query: Floats, entity: Floats) -> np.float32:
        total = _ZERO
        for j in range(query.shape[1]):
            total += abs(query[0, j] - entity[0, j])
        return self.scale * total

    def pull(
        self, query: Floats, entity: Floats, weight: np.float32, d_query: Floats, d_entity: Floats
    ) -> None:
        step = weight * self.scale
        for j in range(query.shape[1]):
            slope = step if query[0, j] > entity[0, j] else -step
            d_query[0, j] += slope
            d_entity[0, j] -= slope

    def trace(
        self,
        anchor: Floats,
        relation: Floats,
        d_query: Floats,
        d_anchor: Floats,
        d_relation: Floats,
    ) -> None:
        for j in range(d_query.shape[1]):
            d_anchor[0, j] = d_relation[0, j] = d_query[0, j]


class RotatEKernel(NamedTuple):
    """RotatE's distance, over complex parts: δ = scale × Σⱼ|hⱼ rⱼ/|rⱼ| − tⱼ| (Sun et al., 2019).

    A relation is kept as complex numbers rather than angles, which spares every sine and cosine.
    """

    scale: np.float32

    def aim(self, anchor: Floats, relation: Floats, query: Floats) -> None:
        for j in range(query.shape[1]):
            shrink = _inverse_modulus(relation[0, j], relation[1, j])
            cos, sin = relation[0, j] * shrink, relation[1, j] * shrink
            x, y = anchor[0, j], anchor[1, j]
            query[0, j], query[1, j] = x * cos - y * sin, x * sin + y * cos

    def distance(self, query: Floats, entity: Floats) -> np.float32:
        total = _ZERO
        for j in range(query.shape[1]):
            x, y = query[0, j] - entity[0, j], query[1, j] - entity[1, j]
            total += np.sqrt(x * x + y * y)
        return self.scale * total

    def pull(
        self, query: Floats, entity: Floats, weight: np.float32, d_query: Floats, d_entity: Floats
    ) -> None:
        for j in range(query.shape[1]):
            x, y = query[0, j] - entity[0, j], query[1, j] - entity[1, j]
            slope = weight * self.scale * _inverse_modulus(x, y)
            d_query[0, j] += slope * x
            d_query[1, j] += slope * y
            d_entity[0, j] -= slope * x
            d_entity[1, j] -= slope * y

    def trace(
        self,
        anchor: Floats,
        relation: Floats,
        d_query: Floats,
        d_anchor: Floats,
        d_relation: Floats,
    ) -> None:
        for j in range(d_query.shape[1]):
            shrink = _inverse_modulus(relation[0, j], relation[1, j])
            cos, sin = relation[0, j] * shrink, relation[1, j] * shrink
            x = d_query[0, j] * cos + d_query[1, j] * sin
            y = d_query[1, j] * cos - d_query[0, j] * sin
            turn = (y * anchor[0, j] - x * anchor[1, j]) * shrink
            d_anchor[0, j], d_anchor[1, j] = x, y
            d_relation[0, j], d_relation[1, j] = -turn * sin, turn * cos


class HAKEKernel(NamedTuple):
    """HAKE's distance, over phases θ and moduli m.

    δ = wₚ Σ|sin((θₕ + θᵣ − θₜ)/2)| + wₘ‖mₕ∘(mᵣ + b) − mₜ∘(1 − b)‖₂ (Zhang et al., 2020).

    An entity's parts are θ, in turns, and m. A relation's are θ, mᵣ + b and 1 − b, and the last
    two act by their absolute values, which is the paper's bound on b.
    """

    phase_weight: np.float32
    modulus_weight: np.float32

    def aim(self, anchor: Floats, relation: Floats, query: Floats) -> None:
        for j in range(query.shape[1]):
            query[0, j] = anchor[0, j] + relation[0, j]
            query[1, j] = anchor[1, j] * abs(relation[1, j])
            query[2, j] = abs(relation[2, j])

    def distance(self, query: Floats, entity: Floats) -> np.float32:
        phases = squares = _ZERO
        for j in range(query.shape[1]):
            x = _wrapped(query[0, j] - entity[0, j])
            phases += abs(x) * (_A + x * x * (_B + x * x * _C))
            gap = query[1, j] - query[2, j] * entity[1, j]
            squares += gap * gap
        return self.phase_weight * phases + self.modulus_weight * np.sqrt(squares)

    def pull(
        self, query: Floats, entity: Floats, weight: np.float32, d_query: Floats, d_entity: Floats
    ) -> None:
        turning = weight * self.phase_weight
        for j in range(query.shape[1]):
            x = _wrapped(query[0, j] - entity[0, j])
            slope = (turning if x > _ZERO else -turning) * (_A + x * x * (_B3 + x * x * _C5))
            d_query[0, j] += slope
            d_entity[0, j] -= slope
        squares = _TINY
        for j in range(query.shape[1]):
            gap = query[1, j] - query[2, j] * entity[1, j]
            squares += gap * gap
        stretching = weight * self.modulus_weight / np.sqrt(squares)
        for j in range(query.shape[1]):
            scale, modulus = query[2, j], entity[1, j]
            slope = stretching * (query[1, j] - scale * modulus)
            d_query[1, j] += slope
            d_query[2, j] -= slope * modulus
            d_entity[1, j] -= slope * scale

    def trace(
        self,
        anchor: Floats,
        relation: Floats,
        d_query: Floats,
        d_anchor: Floats,
        d_relation: Floats,
    ) -> None:
        for j in range(d_query.shape[1]):
            d_anchor[0, j] = d_relation[0, j] = d_query[0, j]
        for j in range(d_query.shape[1]):
            d_anchor[1, j] = d_query[1, j] * abs(relation[1, j])
            d_relation[1, j] = d_query[1, j] * anchor[1, j] * np.copysign(_ONE, relation[1, j])
        for j in range(d_query.shape[1]):
            d_relation[2, j] = d_query[2, j] * np.copysign(_ONE, relation[2, j])


Geometry = TransEKernel | RotatEKernel | HAKEKernel


@register_jitable(**_OPTIONS)
def _inverse_modulus(x: np.float32, y: np.float32) -> np.float32:
    return _ONE / np.sqrt(x * x + y * y + _TINY)


@register_jitable(**_OPTIONS)
def _wrapped(turns: np.float32) -> np.float32:
    return turns - np.rint(turns)


def _compile_method(name: str) -> None:
    """Let compiled code call a geometry's method. Only the geometry in use is compiled."""

    @overload_method(types.BaseNamedTuple, name, jit_options=_OPTIONS | {"forceinline": True})
    @wraps(getattr(TransEKernel, name))
    def _(geometry: Any, *arguments: Any) -> Any:
        return getattr(geometry.instance_class, name, None)


for _name in ("aim", "distance", "pull", "trace"):
    _compile_method(_name)


@njit(cache=True, nogil=True, **_OPTIONS)
def distances(
    geometry: Geometry,
    entities: Floats,
    relations: Floats,
    asked: Int32s,
    queries: Floats,
    found: Floats,
) -> None:
    """Fill `found` with the distance of every entity from each (anchor, relation) of `asked`."""
    for i in range(len(asked)):
        geometry.aim(entities[asked[i, 0]], relations[asked[i, 1]], queries[i])
    for entity in range(len(entities)):
        for i in range(len(asked)):
            found[i, entity] = geometry.distance(queries[i], entities[entity])


class Loss(NamedTuple):
    """The self-adversarial loss (Sun et al., 2019).

    −log σ(γ − δ⁺) − Σᵢ pᵢ log σ(δᵢ − γ), where p = softmax(−αδ) is held constant.

    The self-adversarial loss of Sun et al. (2019). Most pᵢ are near zero, so the sum's gradient is
    estimated from a few rivals drawn by p, and the rest cost only their distance.
    """

    margin: float
    """γ."""
    temperature: float
    """α."""
    draws: int


class Gradient(NamedTuple):
    """Slopes for some rows of a table. A slot whose row is −1 is unused."""

    rows: Int32s
    slopes: Floats


@njit(cache=True, nogil=True, **_OPTIONS)
def differentiate(
    geometry: Geometry,
    loss: Loss,
    entities: Floats,
    relations: Floats,
    examples: Int32s,
    answers: Int32s,
    first: int,
    last: int,
    offsets: Floats,
    of_entities: Gradient,
    of_relations: Gradient,
    scratch: tuple[Floats, Floats, Floats],
) -> None:
    """The loss's gradient on some examples, all against the rivals `entities[first:last]`.

    An example is an anchor, a relation, an answer, and the range of `answers` that lists every
    known answer to that query, in order. Its offset, in [0, 1), decides which rivals are drawn.
    `of_entities` has a slot for each anchor, then each answer, then each rival.
    """
    query, d_query, odds = scratch
    rows, slopes = of_entities
    size, rivals = len(examples), entities[first:last]
    odds = odds[: len(rivals)]
    for slot in range(len(rows)):
        rows[slot] = -1
    for i in range(size):
        anchor, relation, answer = examples[i, 0], examples[i, 1], examples[i, 2]
        rows[i], rows[size + i], of_relations.rows[i] = anchor, answer, relation
        _clear(d_query)
        _clear(slopes[size + i])
        geometry.aim(entities[anchor], relations[relation], query)
        weight = _sigmoid(geometry.distance(query, entities[answer]) - loss.margin)
        geometry.pull(query, entities[answer], weight, d_query, slopes[size + i])

        for k in range(len(rivals)):
            odds[k] = geometry.distance(query, rivals[k])
        _excuse(odds, answers[examples[i, 3] : examples[i, 4]], first)
        stride = np.float32(loss.draws) / _soften(odds, loss.temperature)
        # Systematic sampling: a rival is drawn each time the running sum passes a whole number.
        reached = offsets[i]
        for k in range(len(rivals)):
            reached += odds[k] * stride
            if reached >= _ONE:
                times, slot = np.floor(reached), 2 * size + k
                reached -= times
                if rows[slot] < 0:
                    rows[slot] = first + k
                    _clear(slopes[slot])
                weight = _sigmoid(loss.margin - geometry.distance(query, rivals[k]))
                weight *= -times / np.float32(loss.draws)
                geometry.pull(query, rivals[k], weight, d_query, slopes[slot])

        geometry.trace(
            entities[anchor], relations[relation], d_query, slopes[i], of_relations.slopes[i]
        )


@njit(cache=True, nogil=True, **_OPTIONS)
def descend(
    table: Floats, history: Floats, rates: Floats, gradient: Gradient, lane: int, lanes: int
) -> None:
    """Adagrad, with one sum of squares for each part of each row.

    A lane takes every `lanes`-th row, so threads never meet and their number changes nothing.
    """
    rows, slopes = gradient
    for slot in range(len(rows)):
        row = rows[slot]
        if row < 0 or row % lanes != lane:
            continue
        for part in range(table.shape[1]):
            squares = _ZERO
            for j in range(table.shape[2]):
                squares += slopes[slot, part, j] * slopes[slot, part, j]
            history[row, part] += squares / table.shape[2]
            rate = rates[part] / np.sqrt(history[row, part] + _TINY)
            for j in range(table.shape[2]):
                table[row, part, j] -= rate * slopes[slot, part, j]


@register_jitable(**_OPTIONS)
def _excuse(distances: Floats, known: Int32s, first: int) -> None:
    """Put the true answers out of reach, so that none is a rival. `distances` start at `first`."""
    low, high = 0, len(known)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if known[middle] < first else (low, middle)
    while low < len(known) and known[low] < first + len(distances):
        distances[known[low] - first] = _FAR
        low += 1


@register_jitable(**_OPTIONS)
def _soften(distances: Floats, temperature: float) -> np.float32:
    """Turn each δ into exp(−α(δ − min δ)) and give the sum, by (1 + x/64)⁶⁴, which vectorises."""
    nearest, total, slope = np.sqrt(_FAR), _TINY, np.float32(temperature / 64)
    for k in range(len(distances)):
        nearest = min(nearest, distances[k])
    for k in range(len(distances)):
        power = max(_ONE + (nearest - distances[k]) * slope, _ZERO)
        for _ in range(6):
            power *= power
        distances[k] = power
        total += power
    return np.float32(total)


@register_jitable(**_OPTIONS)
def _sigmoid(x: float) -> np.float32:
    return np.float32(1 / (1 + np.exp(min(-x, 30.0))))


@register_jitable(**_OPTIONS)
def _clear(parts: Floats) -> None:
    for part in range(parts.shape[0]):
        for j in range(parts.shape[1]):
            parts[part, j] = _ZERO
