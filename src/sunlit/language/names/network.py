"""The tagger's network, in numpy. `training` has the same one in torch."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from sunlit import weights
from sunlit.arrays import Floats, Mask
from sunlit.language.names import TYPES
from sunlit.language.names.spelling import COMMON_START, NAME_REST, NAME_START, TRAIT, spellings
from sunlit.language.tokens import Tokens, means
from sunlit.language.vectors import directions

KIND = "names 1"

OUTSIDE = len(TYPES)
"""The class of a token that is in no mention."""

WIDTH = 80
DILATIONS = (1, 2, 4, 1)
STRETCH = 160
"""The tokens of a stretch share one summary, which tells a life story from a court's ruling."""
PIECE_COLUMNS = (NAME_START, NAME_REST, COMMON_START)


class TokenScores(NamedTuple):
    """What the network makes of each token."""

    states: Floats
    classes: Floats
    """The probability of each of `TYPES`, and then of `OUTSIDE`."""
    opens: Mask
    """Whether it would be the first of its mention."""
    identifying: Floats
    """The probability that it helps to identify the person whom the text is about."""


class TaggerNetwork:
    """Residual dilated convolutions, x ← x + relu(W[x₋d, x, x₊d] + b), over summed embeddings.

    After Strubell et al., "Fast and Accurate Entity Recognition with Iterated Dilated
    Convolutions" (2017).
    """

    def __init__(self, arrays: weights.Arrays) -> None:
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        projections = self._arrays["pieces.weight"].reshape(WIDTH, len(PIECE_COLUMNS), -1)
        tables = [directions() @ projection.T for projection in projections.transpose(1, 0, 2)]
        for table in tables:
            table[0] = 0
        tables.append(self._arrays["traits.weight"])
        self._table = np.concatenate(tables)
        self._offsets = np.zeros(TRAIT.stop, np.int32)
        for number, columns in enumerate((*PIECE_COLUMNS, TRAIT)):
            self._offsets[columns] = number * len(directions())
        self._layers = [
            np.ascontiguousarray(self._arrays[f"layers.{number}.weight"].transpose(2, 1, 0))
            for number in range(len(DILATIONS))
        ]

    @classmethod
    def load(cls, path: Path) -> "TaggerNetwork":
        return cls(weights.load(path, KIND)[1])

    def read(self, tokens: Tokens, chosen: Mask) -> TokenScores:
        """The scores of the `chosen` tokens, read as if the others were not there."""
        rows = spellings(tokens.vocabulary) + self._offsets
        states = self._table.take(rows.T, axis=0).sum(axis=0).take(tokens.words[chosen], axis=0)
        for number, step in enumerate(DILATIONS):
            before, at, after = self._layers[number]
            change = states @ at
            change += self._arrays[f"layers.{number}.bias"]
            change[step:] += states[:-step] @ before
            change[:-step] += states[step:] @ after
            states += np.maximum(change, 0, out=change)
        scores = self._linear("tags", states).T.copy()
        classes = np.exp(scores[:-1] - scores[:-1].max(axis=0))
        classes /= classes.sum(axis=0)
        return TokenScores(states, classes.T, scores[-1] > 0, self._identifying(states))

    def _identifying(self, states: Floats) -> Floats:
        hidden = self._linear("own", states)
        stretches = max(1, round(len(states) / STRETCH))
        edges = np.arange(stretches + 1) * len(states) // stretches
        if len(states):
            summaries = means(states, edges[:-1], edges[1:])
            hidden += self._linear("summary", summaries).repeat(np.diff(edges), axis=0)
        odds = self._linear("identifying", np.maximum(hidden, 0, out=hidden))[:, 0]
        return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))

    def _linear(self, name: str, rows: Floats) -> Floats:
        return np.asarray(rows @ self._arrays[f"{name}.weight"].T + self._arrays[f"{name}.bias"])
