"""Training the `rnn` answerer, by the sum of its heads' cross-entropies."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from sunlit import weights
from sunlit.errors import BadInput
from sunlit.language.answerers.examples import LabelledQuestion
from sunlit.language.answerers.retrieval import excerpts
from sunlit.language.answerers.rnn import (
    ANSWER_KINDS,
    KIND,
    Logits,
    RnnNetwork,
    TokenisedContext,
    tokens,
)
from sunlit.progress import Progress, quietly
from sunlit.weights import tensors
from sunlit.workers import batched

_RATE, _BATCH = 1e-3, 8
_HELD_OUT = 10


@dataclass(frozen=True, slots=True)
class _Lesson:
    passage: TokenisedContext
    kind: int
    span: tuple[int, int] | None
    support: list[float] | None

    def loss(self, logits: Logits) -> torch.Tensor:
        loss = -logits.kind.log_softmax(0)[self.kind]
        if self.span:
            loss = loss - logits.start.log_softmax(0)[self.span[0]]
            loss = loss - logits.end.log_softmax(0)[self.span[1]]
        if self.support:
            wanted = logits.support.new_tensor(self.support)
            loss = loss + binary_cross_entropy_with_logits(logits.support, wanted)
        return loss


def train_rnn(
    examples: Sequence[LabelledQuestion],
    out: Path,
    *,
    epochs: int = 8,
    seed: int = 0,
    progress: Progress = quietly,
) -> list[float]:
    """Write the network to the file `out`, and give the loss after each epoch.

    A tenth of the questions is held out to measure that loss. The rate is halved whenever it fails
    to fall, and the best epoch is the one kept. With under ten, the training questions stand in.
    """
    if out.exists():
        raise BadInput(f"{out} exists. Name a new file for the model.")
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    lessons = [lesson for example in examples if (lesson := _lesson(example))]
    if not lessons:
        raise BadInput("No question has yes, no or words of its own paragraphs as its answer.")
    shuffler.shuffle(lessons)
    kept = len(lessons) // _HELD_OUT
    batches, held_out = _batches(lessons[kept:]), _batches(lessons[:kept] or lessons)
    network = RnnNetwork().to(tensors.device())
    optimiser = torch.optim.Adam(network.parameters(), _RATE)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.5, patience=0)
    losses: list[float] = []
    for epoch in range(epochs):
        shuffler.shuffle(batches)
        for done, batch in enumerate(batches, start=1):
            optimiser.zero_grad()
            torch.autograd.backward(_losses(network, batch).mean())
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            progress(f"Epoch {epoch + 1} of {epochs}", done, len(batches))
        with torch.inference_mode():
            losses.append(torch.cat([_losses(network, batch) for batch in held_out]).mean().item())
        schedule.step(losses[-1])
        if losses[-1] == min(losses):
            weights.save(out, KIND, {"questions": len(lessons)}, tensors.arrays_of(network))
    return losses


def _batches(lessons: list[_Lesson]) -> list[list[_Lesson]]:
    return list(batched(sorted(lessons, key=lambda each: len(each.passage.found)), _BATCH))


def _losses(network: RnnNetwork, batch: list[_Lesson]) -> torch.Tensor:
    outputs = network([lesson.passage for lesson in batch])
    return torch.stack([each.loss(logits) for each, logits in zip(batch, outputs, strict=True)])


def _lesson(example: LabelledQuestion) -> _Lesson | None:
    """One question's training targets.

    The answer is marked where a supporting sentence has it, or failing that a gold paragraph.
    """
    passage = TokenisedContext.of(example.question, excerpts(example.enquiry()))
    support = [float(s in example.support) for s in passage.sentences] if example.support else None
    wanted, said = tokens(example.answer.lower()), [word.lower() for word in passage.words]
    if said and example.answer.lower() in ANSWER_KINDS[1:]:
        return _Lesson(passage, ANSWER_KINDS.index(example.answer.lower()), None, support)
    places = [
        (spot not in example.support, spot.paragraph not in example.gold, at)
        for spot, (first, last) in passage.sentences.items()
        for at in range(first, last + 1)
        if said[at : at + len(wanted)] == wanted
    ]
    if not places:
        return None
    *_, at = min(places)
    return _Lesson(passage, 0, (at, at + len(wanted) - 1), support)
