"""The extractor `hrl`. Import this only after `require_extra`.

Takanobu, Zhang, Liu and Huang, "A Hierarchical Framework for Relation Extraction with
Reinforcement Learning" (2019).
"""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from sunlit.language.names.taggers import tag
from sunlit.language.names.tagging import Tagged
from sunlit.language.relations.hrl.episodes import Credit, Episode, Sentence, credited, taught
from sunlit.language.relations.hrl.policies import Policies
from sunlit.language.relations.mentions import LabelledPassage, RelationMention, relations_in
from sunlit.progress import Progress
from sunlit.records import Span
from sunlit.weights import Arrays
from sunlit.weights.tensors import arrays_of, restore
from sunlit.workers import batched

_BATCH, _ROLLOUTS, _AT_ONCE = 16, 5, 512
_PRETRAINING_RATE, _REINFORCE_RATE = 4e-3, 1e-4


@dataclass(frozen=True, slots=True)
class HierarchicalExtractor:
    relations: tuple[str, ...]
    apart: bool
    """Whether each relation is sought in an episode of its own.

    It is when the passages were labelled for only some relations each, since they then never
    show how one relation follows another.
    """
    policies: Policies

    def extract(self, tagged: Tagged, sentences: Sequence[Span]) -> list[RelationMention]:
        episodes = (
            Episode(sentence, allowed)
            for sentence in Sentence.each_of(tagged, sentences)
            for allowed in self._groups(self.relations)
        )
        found = set()
        with torch.inference_mode():
            for batch in batched(episodes, _AT_ONCE):
                for played in self.policies.play(self.policies.read(batch), batch, explore=False):
                    found |= {
                        fact._replace(relation=self.relations[option.relation - 1])
                        for option in played.options
                        if (fact := played.fact(option))
                    }
        return sorted(found)

    @classmethod
    def train(
        cls,
        passages: Sequence[LabelledPassage],
        seed: int,
        progress: Progress,
        width: int = 96,
        epochs: int = 10,
        reinforce: int = 2,
    ) -> Self:
        """Supervised pretraining for `epochs`, and then REINFORCE."""
        relations = relations_in(passages)
        partial = sum(not each.annotated.issuperset(relations) for each in passages)
        torch.manual_seed(seed)
        model = cls(relations, 2 * partial > len(passages), Policies(len(relations), width))
        model._fit(passages, _imitation, "Pretraining", epochs, _PRETRAINING_RATE, seed, progress)
        return model.reinforced(passages, seed, progress, reinforce)

    def reinforced(
        self, passages: Sequence[LabelledPassage], seed: int, progress: Progress, epochs: int = 2
    ) -> Self:
        """A copy that has also learnt from its own attempts."""
        model = replace(self, policies=deepcopy(self.policies))
        if epochs:
            model._fit(passages, _reinforce, "REINFORCE", epochs, _REINFORCE_RATE, seed, progress)
        return model

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        arrays = {name: each.astype(np.float16) for name, each in arrays_of(self.policies).items()}
        about = {"relations": self.relations, "apart": self.apart, "width": self.policies.width}
        return about, arrays

    @classmethod
    def restore(cls, about: dict[str, Any], arrays: Arrays) -> Self:
        policies = Policies(len(about["relations"]), about["width"]).eval()
        restore(policies, arrays)
        return cls(tuple(about["relations"]), about["apart"], policies)

    def _groups(self, relations: Iterable[str]) -> list[tuple[int, ...]]:
        """The actions that each episode over one sentence may take."""
        actions = tuple(n for n, name in enumerate(self.relations, start=1) if name in relations)
        return [(action,) for action in actions] if self.apart else [actions]

    def _lessons(self, passage: LabelledPassage) -> list[Episode]:
        episodes = []
        for sentence in Sentence.each_of(tag(passage.text), [Span(0, len(passage.text))]):
            facts = [(h, self.relations.index(name) + 1, t) for h, name, t in passage.facts]
            for allowed in self._groups(passage.annotated):
                options = taught(sentence, [fact for fact in facts if fact[1] in allowed])
                episodes.append(Episode(sentence, allowed, options))
        return episodes

    def _fit(
        self,
        passages: Sequence[LabelledPassage],
        loss: Callable[[Policies, list[Episode]], Tensor],
        task: str,
        epochs: int,
        rate: float,
        seed: int,
        progress: Progress,
    ) -> None:
        torch.manual_seed(seed)
        random, parameters = Random(seed), list(self.policies.parameters())
        lessons = [episode for passage in passages for episode in self._lessons(passage)]
        optimiser = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
        self.policies.train()
        for epoch in range(epochs):
            # A batch takes as many rounds as its fullest episode, and as many steps as its longest.
            lessons.sort(key=lambda e: (len(e.options) // 3, len(e.sentence) + random.gauss(0, 5)))
            batches = list(batched(lessons, _BATCH))
            for number, batch in enumerate(random.sample(batches, len(batches))):
                done, total = epoch * len(batches) + number, epochs * len(batches)
                progress(task, done, total)
                share = (done + 0.5) / total
                optimiser.param_groups[0]["lr"] = rate * min(share / 0.05, 1 - share)
                optimiser.zero_grad()
                loss(self.policies, batch).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(parameters, 5)
                optimiser.step()
        self.policies.eval()
        # As they will be stored, so that a saved model does just what this one does.
        restore(self.policies, self.stored()[1])


def _imitation(policies: Policies, lessons: list[Episode]) -> Tensor:
    ones = [Credit(np.ones(len(each.sentence)), np.ones(len(each.options))) for each in lessons]
    return policies.loss(policies.read(lessons), lessons, ones)


def _reinforce(policies: Policies, lessons: list[Episode]) -> Tensor:
    attempts = [lesson for lesson in lessons for _ in range(_ROLLOUTS)]
    read = policies.read(attempts).for_sampling()
    played = policies.play(read, attempts, explore=True)
    groups = zip(lessons, batched(played, _ROLLOUTS), strict=True)
    return policies.loss(read, played, [each for group in groups for each in credited(*group)])
