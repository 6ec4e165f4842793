"""HotpotQA's baseline network (Yang et al., EMNLP 2018), after Clark and Gardner (2018).

Word vectors and a character CNN feed a BiGRU. The context attends to the question and then to
itself, and chained BiGRU heads predict supporting sentences, the answer's start and end, and
whether the answer is a span, yes or no.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sunlit import weights
from sunlit.language import vectors
from sunlit.language.answerers.corpus import TITLE, Spot
from sunlit.language.answerers.memo import Memo
from sunlit.language.answerers.protocol import Enquiry, Reply
from sunlit.language.answerers.retrieval import Excerpt, excerpts, lines_read
from sunlit.weights import tensors
from sunlit.workers import batched

KIND = "rnn/1"
ANSWER_KINDS = ("span", "yes", "no")
LONGEST_SPAN = 16

_TOKEN = re.compile(r"\w+|[^\w\s]")
_LONGEST_CONTEXT = 2250
_LETTERS, _ALPHABET = 16, 256
_HIDDEN = 80
_SUPPORT_FROM = 0.3
_NEVER = -1e30

_Asked = tuple[str, tuple[Excerpt, ...]]


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


@dataclass(frozen=True, slots=True)
class TokenisedContext:
    """A question and its context, in tokens."""

    question: list[str]
    text: str
    found: list[re.Match[str]]
    sentences: dict[Spot, tuple[int, int]]
    """The first and last token of each."""

    @classmethod
    def of(cls, question: str, read: Sequence[Excerpt]) -> Self:
        text, sentences = "", {}
        found: list[re.Match[str]] = []
        for excerpt in read:
            for spot, line in zip(excerpt.spots, excerpt.lines, strict=True):
                first, start = len(found), len(text)
                text += f"«{line}» " if spot.line == TITLE else f"{line} "
                found += list(_TOKEN.finditer(text, start))[: _LONGEST_CONTEXT - first]
                if spot.line != TITLE and len(found) > first:
                    sentences[spot] = first, len(found) - 1
        return cls(tokens(question) or ["?"], text, found, sentences)

    @property
    def words(self) -> list[str]:
        return [match[0] for match in self.found]


class Logits(NamedTuple):
    support: Tensor
    start: Tensor
    end: Tensor
    kind: Tensor


class _BiGRU(nn.Module):
    """A bidirectional GRU that reads each sequence from its own end, so padding changes nothing.

    Packed sequences would do the same, but their gradient takes quadratic time on a CPU.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.GRU(width, _HIDDEN, batch_first=True)
        self.backwards = nn.GRU(width, _HIDDEN, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)[..., None]
        behind = self.backwards(inputs.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.forwards(inputs)[0], behind], -1)


class _Attention(nn.Module):
    """Bi-attention: with s = w₁·x + w₂·m + w₃·(x∘m), each x becomes ReLU(W[x, a, x∘a, a∘b]).

    a is the memory weighted by softmax(s); b is the input weighted by softmax(maxₘ s).
    """

    def __init__(self, width: int = 2 * _HIDDEN) -> None:
        super().__init__()
        self.own, self.other = nn.Linear(width, 1, bias=False), nn.Linear(width, 1, bias=False)
        self.scale = nn.Parameter(torch.empty(width).uniform_(width**-0.5, 1))
        self.out = nn.Linear(4 * width, _HIDDEN)

    def forward(self, inputs: Tensor, mask: Tensor, memory: Tensor, known: Tensor) -> Tensor:
        scores = self.own(inputs) + self.other(memory).mT + (inputs * self.scale) @ memory.mT
        scores = scores.masked_fill(~known[:, None], _NEVER)
        attended = scores.softmax(-1) @ memory
        summary = scores.amax(-1).masked_fill(~mask, _NEVER).softmax(-1)[:, None] @ inputs
        joined = torch.cat([inputs, attended, inputs * attended, attended * summary], -1)
        return torch.relu(self.out(joined))


class RnnNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(_ALPHABET, 8, padding_idx=0)
        self.spelling = nn.Conv1d(8, 100, 5)
        self.encoder = _BiGRU(vectors.WIDTH + 100)
        self.to_question, self.to_self = _Attention(), _Attention()
        self.rereader, self.for_support = _BiGRU(_HIDDEN), _BiGRU(_HIDDEN)
        self.heads = nn.ModuleList(_BiGRU(3 * _HIDDEN) for _ in range(3))
        self.support, self.start, self.end = (nn.Linear(2 * _HIDDEN, 1) for _ in range(3))
        self.kind = nn.Linear(2 * _HIDDEN, len(ANSWER_KINDS))

    def forward(self, passages: Sequence[TokenisedContext]) -> list[Logits]:
        question, asked = self._encoded([passage.question for passage in passages])
        context, mask = self._encoded([passage.words for passage in passages])
        base = self.to_question(context, mask, question, asked)
        again = self.rereader(base, mask)
        base = base + self.to_self(again, mask, again, mask)
        states = [self.for_support(base, mask)]
        for head in self.heads:
            states.append(head(torch.cat([base, states[-1]], -1), mask))
        return [
            self._logits(passage, *(each[row, : len(passage.found)] for each in states))
            for row, passage in enumerate(passages)
        ]

    def _logits(
        self, passage: TokenisedContext, support: Tensor, start: Tensor, end: Tensor, kind: Tensor
    ) -> Logits:
        # A sentence is the forward state at its end with the backward state at its start.
        firsts, lasts = ([ends[side] for ends in passage.sentences.values()] for side in (0, 1))
        sentences = torch.cat([support[lasts, :_HIDDEN], support[firsts, _HIDDEN:]], -1)
        return Logits(
            self.support(sentences)[:, 0],
            self.start(start)[:, 0],
            self.end(end)[:, 0],
            self.kind(kind.amax(0)),
        )

    def _encoded(self, texts: list[list[str]]) -> tuple[Tensor, Tensor]:
        """Encode a batch's words.

        Each distinct one is embedded once, however often it is repeated.
        """
        device = self.kind.weight.device
        numbers = {w: n for n, w in enumerate(dict.fromkeys(w for text in texts for w in text))}
        codes = [[ord(c) % _ALPHABET for c in w[:_LETTERS].ljust(_LETTERS, "\0")] for w in numbers]
        spelt = self.spelling(self.letters(torch.tensor(codes, device=device)).mT).amax(-1)
        meant = torch.from_numpy(vectors.embed(numbers)).to(device) * 5
        rows = [torch.tensor([numbers[word] for word in text], device=device) for text in texts]
        padded = pad_sequence(rows, batch_first=True, padding_value=-1)
        mask = padded >= 0
        embedded = nn.functional.embedding(padded.clamp(0), torch.cat([meant, spelt], -1))
        return self.encoder(embedded, mask), mask


class Rnn:
    def __init__(self, network: RnnNetwork) -> None:
        self._network, self._replies = network, Memo(self._reply_to_all)

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors.restore(network := RnnNetwork(), weights.load(path, KIND)[1])
        return cls(network.to(tensors.device()))

    def answer(self, enquiries: Sequence[Enquiry]) -> list[Reply]:
        asked = [(each.question, tuple(excerpts(each))) for each in enquiries]
        replies = iter(self._replies([each for each in asked if each[1]]))
        return [next(replies) if read else Reply("") for _, read in asked]

    @torch.inference_mode()
    def _reply_to_all(self, asked: list[_Asked]) -> list[Reply]:
        passages = [TokenisedContext.of(*each) for each in asked]
        outputs = (each for batch in batched(passages, 8) for each in self._network(batch))
        return [
            _reply(passage, logits, lines_read(read))
            for passage, logits, (_, read) in zip(passages, outputs, asked, strict=True)
        ]


def _reply(passage: TokenisedContext, logits: Logits, read: tuple[Spot, ...]) -> Reply:
    chances = dict(zip(passage.sentences, logits.support.sigmoid().tolist(), strict=True))
    likely = (spot for spot in read if chances.get(spot, 0) > _SUPPORT_FROM)
    support = tuple(sorted(likely, key=chances.__getitem__, reverse=True))
    if kind := int(logits.kind.argmax()):
        return Reply(ANSWER_KINDS[kind], support, read)
    ends = nn.functional.pad(logits.end, (0, LONGEST_SPAN - 1), value=_NEVER)
    spans = logits.start[:, None] + ends.unfold(0, LONGEST_SPAN, 1)
    first, length = divmod(int(spans.argmax()), LONGEST_SPAN)
    text = passage.text[passage.found[first].start() : passage.found[first + length].end()]
    return Reply(text, support, read)
