"""Training the tagger. Import this only after `require_extra`."""

from collections.abc import Callable, Sequence
from itertools import chain
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sunlit.errors import BadInput
from sunlit.language import vectors
from sunlit.language.names.augmentation import Disguises
from sunlit.language.names.examples import UNKNOWN, LabelledText, LabelledToken, labelled
from sunlit.language.names.network import DILATIONS, OUTSIDE, PIECE_COLUMNS, STRETCH, WIDTH
from sunlit.language.names.spelling import TRAIT, TRAITS, spellings
from sunlit.language.tokens import BREAK
from sunlit.weights import Arrays
from sunlit.weights.tensors import arrays_of
from sunlit.workers import batched

_BATCH = 10
_HIDDEN = 32


class TrainableNetwork(nn.Module):
    """`TaggerNetwork` in torch, with dropout and gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces = nn.Linear(len(PIECE_COLUMNS) * vectors.WIDTH, WIDTH, bias=False)
        self.traits = nn.Embedding(TRAITS, WIDTH)
        self.layers = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, 3, padding=step, dilation=step) for step in DILATIONS
        )
        self.tags = nn.Linear(WIDTH, OUTSIDE + 2)
        self.own = nn.Linear(WIDTH, _HIDDEN)
        self.summary = nn.Linear(WIDTH, _HIDDEN)
        self.identifying = nn.Linear(_HIDDEN, 1)
        nn.init.zeros_(self.traits.weight)
        nn.init.normal_(self.pieces.weight, std=0.1)
        self._directions = torch.tensor(vectors.directions())
        self._directions[0] = 0

    def forward(self, spelt: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """Class and opening scores, and the odds of identifying, for `words` (texts × tokens)."""
        parts = [
            functional.embedding_bag(spelt[:, columns], self._directions, mode="sum")
            for columns in PIECE_COLUMNS
        ]
        traits = spelt[:, TRAIT]
        kept = self._dropped(torch.ones(traits.shape), 0.15)
        embedded = self.pieces(torch.cat(parts, 1)) + functional.embedding_bag(
            traits, self.traits.weight, mode="sum", per_sample_weights=kept
        )
        # Now and then a word is hidden altogether, so that its context alone must tell.
        embedded = embedded * self._dropped(torch.ones(len(spelt), 1), 0.04)
        states = functional.embedding(words, self._dropped(embedded, 0.2)).transpose(1, 2)
        for layer in self.layers:
            kept = self._dropped(torch.ones(len(states), WIDTH, 1), 0.1)
            states = states + layer(states).relu() * kept
        states = states.transpose(1, 2)
        hidden = self.own(states) + self.summary(states.mean(1, keepdim=True))
        return self.tags(states), self.identifying(hidden.relu())[..., 0]

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        return functional.dropout(values, share, self.training)


def train(
    examples: Sequence[LabelledText], epochs: int, seed: int, progress: Callable[[int], None]
) -> Arrays:
    """The weights of a tagger. `progress` is told how many epochs are done."""
    texts = [labelled(example) for example in examples]
    if not any(token.type not in (OUTSIDE, UNKNOWN) for text in texts for token in text):
        raise BadInput("The examples mark no names, so there is nothing to learn from.")
    torch.manual_seed(seed)
    random, model = Random(seed), TrainableNetwork()
    disguised = Disguises(texts, random)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    for epoch in range(epochs):
        batches = list(batched(_stretches(texts, disguised, random), _BATCH))
        for number, batch in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = 6e-3 * min(done / 0.05, 1 - done)
            optimiser.zero_grad()
            _loss(model, batch).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        progress(epoch + 1)
    return {name: array.astype(np.float16) for name, array in arrays_of(model).items()}


def _stretches(
    texts: Sequence[list[LabelledToken]], disguised: Disguises, random: Random
) -> list[list[LabelledToken]]:
    """Texts run together and cut to one length. Those that say what identifies stay together."""
    order = random.sample(texts, len(texts))
    order.sort(
        key=lambda text: (bool(text) and text[0].identifying != UNKNOWN, len(text) > 2 * STRETCH)
    )
    gap = LabelledToken(BREAK)
    parts = (disguised(part) for text in order for part in batched([*text, gap], STRETCH))
    stretches = list(batched(chain.from_iterable(parts), STRETCH))
    stretches[-1] += [gap] * (STRETCH - len(stretches[-1]))
    random.shuffle(stretches)
    return stretches


def _loss(model: TrainableNetwork, batch: list[list[LabelledToken]]) -> Tensor:
    words, *labels = zip(*chain.from_iterable(batch), strict=True)
    places = {word: place for place, word in enumerate(dict.fromkeys(words))}
    positions = torch.tensor([places[word] for word in words]).view(len(batch), -1)
    types, opens, identifying = torch.from_numpy(np.array(labels, np.int64))
    tags, odds = model(torch.tensor(spellings(places)), positions)
    tags = tags.flatten(0, 1)
    loss = functional.cross_entropy(tags[:, :-1], types, ignore_index=UNKNOWN, reduction="sum")
    for scores, targets in ((tags[:, -1], opens), (odds.flatten(), identifying)):
        loss = loss + functional.binary_cross_entropy_with_logits(
            scores, targets.float(), weight=(targets != UNKNOWN).float(), reduction="sum"
        )
    return loss / len(types)
