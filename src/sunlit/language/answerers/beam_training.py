"""Training `beam`'s cross-encoder on questions whose supporting paragraphs are known.

The loss is the sum over both hops of −log softmax(gold), among a gold paragraph and the others
that might have been chosen, and then among the gold chain and the most promising wrong ones.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import torch
from transformers import get_linear_schedule_with_warmup

from sunlit.errors import BadInput
from sunlit.language.answerers.beam import Context
from sunlit.language.answerers.examples import LabelledQuestion
from sunlit.language.answerers.memo import Memo
from sunlit.language.answerers.pretrained import CrossEncoder
from sunlit.language.answerers.retrieval import excerpts
from sunlit.progress import Progress, quietly
from sunlit.weights import hub

_RATE, _WARM_UP, _BATCH = 2e-5, 0.1, 8
_RIVALS = 3

Choice = list[tuple[str, str]]
"""Pairs of question and text, of which the first is the right one."""


def train_scorer(
    examples: Sequence[LabelledQuestion],
    out: Path,
    *,
    start: str | None = None,
    epochs: int = 2,
    seed: int = 0,
    progress: Progress = quietly,
) -> list[float]:
    """Fine-tune `start` into the folder `out`, and give each epoch's mean loss."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty. Name a new folder for the model.")
    torch.manual_seed(seed)
    scorer = CrossEncoder(hub.locate(start or hub.CHAIN_SCORER))
    lessons = []
    for done, example in enumerate(examples):
        progress("Finding hard rivals", done, len(examples))
        lessons += [choices] if (choices := _choices(example, scorer)) else []
    if not lessons:
        raise BadInput("No question has both supporting paragraphs and others to tell them from.")
    steps = epochs * -(-len(lessons) // _BATCH)
    optimiser = torch.optim.AdamW(scorer.model.train().parameters(), _RATE)
    schedule = get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)
    shuffler, means = random.Random(seed), []
    for epoch in range(epochs):
        shuffler.shuffle(lessons)
        losses = []
        for done, choices in enumerate(lessons, start=1):
            loss = -torch.stack([scorer.logits(c).log_softmax(0)[0] for c in choices]).sum()
            torch.autograd.backward(loss / _BATCH)
            losses.append(loss.item())
            if done % _BATCH == 0 or done == len(lessons):
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
            progress(f"Epoch {epoch + 1} of {epochs}", done, len(lessons))
        means.append(fmean(losses))
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".") as folder:
        scorer.model.save_pretrained(draft := Path(folder, "model"))
        scorer.tokenizer.save_pretrained(draft)
        draft.replace(out)
    return means


def _choices(example: LabelledQuestion, scorer: CrossEncoder) -> list[Choice]:
    """Each hop's choice, as the search would meet it with the scorer that training starts from."""
    context = Context(example.question, excerpts(example.enquiry()), Memo(scorer))
    read, alone = context.excerpts, context.alone
    ranked = sorted(range(len(read)), key=lambda number: -alone[number])
    gold = [n for n in ranked if read[n].spots[0].paragraph in example.gold]
    others = [n for n in ranked if n not in gold][:_RIVALS]
    if not (gold and others):
        return []
    hops = [[read[number].text for number in [gold[0], *others]]]
    if len(gold) > 1:
        chains = context.candidates([(number,) for number in ranked], _RIVALS + len(gold) ** 2)
        wrong = [chain for chain in chains if not {*chain} <= {*gold}][:_RIVALS]
        hops.append([context.digest(chain) for chain in [tuple(gold[:2]), *wrong]])
    return [[(example.question, text) for text in texts] for texts in hops]
