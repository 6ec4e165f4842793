"""The encoder, the upper policy that chooses relations, and the lower one that tags their ends."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from sunlit.language import vectors
from sunlit.language.relations.hrl.episodes import (
    OUTSIDE,
    ROLES,
    TAGS,
    UNRELATED,
    Credit,
    Episode,
    Option,
)

_ROLE_WIDTH = 24
_REACH = 24
_NULL_WEIGHT, _UNRELATED_WEIGHT = 0.3, 0.7


class Read(NamedTuple):
    """A batch of episodes' sentences, as each policy sees them."""

    upper: Tensor
    lower: Tensor
    lengths: Tensor
    barred: Tensor
    """Added to the upper policy's scores: minus infinity for a relation that is not allowed."""

    def for_sampling(self) -> "Read":
        """The batch with a null's odds restored, which pretraining had weighted down.

        Otherwise rollouts choose far too often, and REINFORCE answers by silencing the policy.
        """
        barred = self.barred.clone()
        barred[:, 0] = -np.log(_NULL_WEIGHT)
        return self._replace(barred=barred)


class Policies(nn.Module):
    """HRL-RE's encoder and two policies.

    Upper: sₜ = tanh(W[hₜ, last relation, sₜ₋₁]). Lower: the same of [hₜ, last tag, launch].
    """

    def __init__(self, relations: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.roles = nn.Embedding(ROLES, _ROLE_WIDTH)
        self.forwards = nn.LSTM(vectors.WIDTH + _ROLE_WIDTH, width, batch_first=True)
        self.backwards = nn.LSTM(vectors.WIDTH + _ROLE_WIDTH, width, batch_first=True)
        self.tokens = nn.Linear(2 * width + _ROLE_WIDTH, 2 * width)
        self.last_relation = nn.Embedding(relations + 1, width)
        self.upper = nn.RNN(width, width, batch_first=True)
        self.choice = nn.Linear(width, relations + 1)
        self.launch = nn.Linear(width, width)
        self.launched = nn.Embedding(relations + 1, width)
        self.distance = nn.Embedding(2 * _REACH + 1, width)
        self.last_tag = nn.Embedding(TAGS, width)
        self.lower = nn.RNN(width, width, batch_first=True)
        self.tagging = nn.Embedding(relations + 1, (width + 1) * TAGS)
        self.back = nn.Linear(width, width)
        for table in (self.last_relation, self.launched, self.distance, self.last_tag):
            nn.init.normal_(table.weight, std=0.3)
        nn.init.normal_(self.tagging.weight, std=0.05)

    def read(self, episodes: Sequence[Episode]) -> Read:
        """Encode the episodes' sentences, each once however many share it."""
        sentences = {id(each.sentence): each.sentence for each in episodes}
        lengths = torch.tensor([len(each) for each in sentences.values()])
        roles = self.roles(_padded([each.roles for each in sentences.values()]))
        words = _padded([each.vectors for each in sentences.values()]) * vectors.WIDTH**0.5 / 2
        inputs = torch.cat([functional.dropout(words, 0.3, self.training), roles], 2)
        # Reversed within its own length, a sentence reads the same whatever it is padded to.
        rows = torch.arange(len(lengths))[:, None]
        mirror = (lengths[:, None] - 1 - torch.arange(inputs.shape[1])).clamp(min=0)
        both = [self.forwards(inputs)[0], self.backwards(inputs[rows, mirror])[0][rows, mirror]]
        states = functional.dropout(torch.cat(both, 2), 0.2, self.training)
        numbers = dict(zip(sentences, count()))
        owners = torch.tensor([numbers[id(each.sentence)] for each in episodes])
        upper, lower = self.tokens(torch.cat([states, roles], 2))[owners].chunk(2, 2)
        barred = np.full((len(episodes), self.choice.out_features), -np.inf, np.float32)
        for row, episode in zip(barred, episodes, strict=True):
            row[[0, *episode.allowed]] = 0
        return Read(upper, lower, lengths[owners], torch.from_numpy(barred))

    @torch.no_grad()
    def play(self, read: Read, episodes: Sequence[Episode], *, explore: bool) -> list[Episode]:
        """Play episodes out.

        Each round takes each to its next option, since a null changes nothing.
        """

        def act(scores: Tensor) -> Tensor:
            if explore:  # The Gumbel trick: the highest noisy score is a draw from the softmax.
                scores = scores - torch.empty_like(scores).exponential_().log()
            return scores.argmax(-1)

        chosen: list[list[Option]] = [[] for _ in episodes]
        rows, position, relation, state = self._outset(read)
        while len(rows):
            states, scores, places = self._choose(read, rows, position + 1, relation, state)
            actions = act(scores) * (places < read.lengths[rows, None])
            fired, step = (actions > 0).max(1)
            if not fired.any():
                break
            at = fired.nonzero()[:, 0], step[fired]
            rows, position, relation, state = rows[fired], places[at], actions[at], states[at]
            inputs = self._launch(read, rows, position, relation, state)
            tags, trail = self._tag(inputs, relation, state, act)
            state = self._handed_back(trail, read.lengths[rows])
            options = map(Option, position.tolist(), relation.tolist(), tags.numpy())
            for row, option in zip(rows.tolist(), options, strict=True):
                chosen[row].append(option._replace(tags=option.tags[: len(episodes[row].sentence)]))
        return [replace(e, options=tuple(c)) for e, c in zip(episodes, chosen, strict=True)]

    def loss(self, read: Read, episodes: Sequence[Episode], credits: Sequence[Credit]) -> Tensor:
        """The policy-gradient loss.

        −Σ credit × log π(action), over what each episode did. With credits of 1, imitation.
        """
        actions = torch.zeros(read.upper.shape[:2], dtype=torch.long)
        for row, episode in enumerate(episodes):
            for option in episode.options:
                actions[row, option.position] = option.relation
        upper = _padded([each.upper for each in credits]) * torch.where(
            actions > 0, 1, _NULL_WEIGHT
        )
        weights = torch.ones(TAGS)
        weights[OUTSIDE], weights[UNRELATED:] = _NULL_WEIGHT, _UNRELATED_WEIGHT
        total = torch.zeros(())
        rows, position, relation, state = self._outset(read)
        for turn in count():
            states, scores, places = self._choose(read, rows, position + 1, relation, state)
            coming = [episodes[row].options[turn : turn + 1] for row in rows.tolist()]
            fired = torch.tensor(list(map(bool, coming)))
            options = [each[0] for each in coming if each]
            until = read.lengths[rows] - 1
            until[fired] = torch.tensor([each.position for each in options], dtype=torch.long)
            at = rows[:, None], places.clamp(max=actions.shape[1] - 1)
            counted = places <= until[:, None]
            total = total + _surprise(scores, actions[at] * counted, upper[at] * counted)
            if not options:
                break
            state = states[fired.nonzero()[:, 0], (until - position - 1)[fired]]
            rows, position = rows[fired], until[fired]
            relation, tags = actions[rows, position], _padded([each.tags for each in options])
            previous = self.last_tag(functional.pad(tags[:, :-1], (1, 0), value=OUTSIDE))
            inputs = self._launch(read, rows, position, relation, state) + previous
            trail = self.lower(inputs, state[None])[0]
            outputs = self.tagging(relation).view(len(rows), -1, TAGS)
            scores = torch.baddbmm(outputs[:, -1:], trail, outputs[:, :-1])
            credit = torch.tensor([credits[row].lower[turn] for row in rows.tolist()])
            inside = torch.arange(tags.shape[1]) < read.lengths[rows, None]
            total = total + _surprise(scores, tags, credit[:, None] * weights[tags] * inside)
            state = self._handed_back(trail, read.lengths[rows])
        return total / len(episodes)

    def _outset(self, read: Read) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each episode's row, and its position, last relation and state before it starts."""
        rows = torch.arange(len(read.lengths))
        state = torch.zeros(len(rows), self.width)
        return rows, torch.full_like(rows, -1), torch.zeros_like(rows), state

    def _choose(
        self, read: Read, rows: Tensor, start: Tensor, relation: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The upper policy's states and scores from `start` on, were it never to choose again."""
        places = start[:, None] + torch.arange(max(1, int((read.lengths[rows] - start).max())))
        tokens = read.upper[rows[:, None], places.clamp(max=read.upper.shape[1] - 1)]
        states = self.upper(tokens + self.last_relation(relation)[:, None], state[None])[0]
        return states, self.choice(states) + read.barred[rows, None], places

    def _launch(
        self, read: Read, rows: Tensor, position: Tensor, relation: Tensor, state: Tensor
    ) -> Tensor:
        """The lower policy's input at each token, but for its own last tag."""
        length = int(read.lengths[rows].max())
        distances = (torch.arange(length) - position[:, None]).clamp(-_REACH, _REACH) + _REACH
        context = self.launch(state) + self.launched(relation)
        inputs: Tensor = read.lower[rows, :length] + context[:, None] + self.distance(distances)
        return inputs

    def _tag(
        self, inputs: Tensor, relation: Tensor, state: Tensor, act: Callable[[Tensor], Tensor]
    ) -> tuple[Tensor, Tensor]:
        """The lower policy's tags and states. Its cell is written out, as `RNN` is slow to call."""
        inward, recurrent, *biases = self.lower.parameters()
        tokens = functional.linear(inputs, inward, biases[0] + biases[1])
        after, around = functional.linear(self.last_tag.weight, inward), recurrent.T.contiguous()
        outputs = self.tagging(relation).view(len(relation), -1, TAGS)
        weights, bias = outputs[:, :-1].transpose(1, 2).contiguous(), outputs[:, -1]
        tags, trail = [torch.full_like(relation, OUTSIDE)], [state]
        for token in tokens.unbind(1):
            trail.append(torch.addmm(token + after[tags[-1]], trail[-1], around).tanh_())
            tags.append(act((weights * trail[-1][:, None]).sum(2) + bias))
        return torch.stack(tags[1:], 1), torch.stack(trail[1:], 1)

    def _handed_back(self, trail: Tensor, lengths: Tensor) -> Tensor:
        return torch.tanh(self.back(trail[torch.arange(len(trail)), lengths - 1]))


def _surprise(scores: Tensor, actions: Tensor, credit: Tensor) -> Tensor:
    return -(scores.log_softmax(2).gather(2, actions[..., None])[..., 0] * credit).sum()


def _padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, arrays)), batch_first=True)
