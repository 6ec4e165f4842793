"""Transformers read from a folder: a cross-encoder, and a model that writes."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from safetensors import SafetensorError
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

from sunlit.errors import BadInput
from sunlit.language.answerers.protocol import TooLong
from sunlit.language.answerers.quantisation import quantise
from sunlit.weights.tensors import device

T = TypeVar("T")

_BATCH = 16
_PADDING = 1.25
LONGEST_PAIR = 384

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def writes(folder: Path) -> bool:
    """Whether a folder holds a model that generates text, rather than one that scores it."""
    config = _load(transformers.AutoConfig, folder)
    kinds = "".join(config.architectures or ())
    return "Classification" not in kinds and (config.is_encoder_decoder or _is_causal(kinds))


class CrossEncoder:
    """Scores how well a text answers a question."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = _load(transformers.AutoTokenizer, folder)
        self.model = _weights(transformers.AutoModelForSequenceClassification, folder, num_labels=1)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        questions, texts = map(list, zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": LONGEST_PAIR}
        inputs = self.tokenizer(questions, texts, return_tensors="pt", **options)
        logits: torch.Tensor = self.model(**inputs.to(self.model.device)).logits[:, 0]
        return logits

    @torch.inference_mode()
    def __call__(self, pairs: list[tuple[str, str]]) -> list[float]:
        return _by_length(pairs, lambda pair: len("".join(pair)), lambda b: self.logits(b).tolist())


class Writer:
    """Continues a prompt greedily, with an encoder-decoder or a chat model."""

    def __init__(self, folder: Path, longest_reply: int) -> None:
        config = _load(transformers.AutoConfig, folder)
        if getattr(config, "dense_act_fn", "") == "gelu_new":
            # The same function, in one pass over memory instead of eight.
            config.dense_act_fn = "gelu_pytorch_tanh"
        self._causal = not config.is_encoder_decoder
        kind = "AutoModelForCausalLM" if self._causal else "AutoModelForSeq2SeqLM"
        self._model = _weights(getattr(transformers, kind), folder, config=config)
        # Only encoder-decoders have been checked to keep their answers when rounded.
        if device().type == "cpu" and not self._causal:
            quantise(self._model)
        side = "left" if self._causal else "right"
        self._tokenizer = _load(transformers.AutoTokenizer, folder, padding_side=side)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._longest_reply = longest_reply

    def complete(self, prompt: str) -> str:
        # T5's positions are relative, so it has no limit but memory.
        room = getattr(self._model.config, "max_position_embeddings", 4096)
        if len(self._encoded([prompt]).input_ids[0]) + self._longest_reply > room:
            raise TooLong
        return self._continued([prompt])[0]

    def __call__(self, prompts: list[str]) -> list[str]:
        # Writing a token costs much the same for one prompt as for many, whatever their lengths.
        return _by_length(prompts, len, self._continued, padding=inf)

    def _encoded(self, prompts: list[str]) -> Any:
        options = {"padding": True, "return_tensors": "pt", "return_dict": True}
        if self._tokenizer.chat_template:
            chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
            return self._tokenizer.apply_chat_template(chats, add_generation_prompt=True, **options)
        return self._tokenizer(prompts, padding=True, return_tensors="pt")

    @torch.inference_mode()
    def _continued(self, prompts: list[str]) -> list[str]:
        inputs = self._encoded(prompts).to(self._model.device)
        if not self._causal:
            # Reading is most of the work, so none of it is spent on padding.
            rows = zip(inputs.input_ids, inputs.attention_mask.bool(), strict=True)
            read = [self._model.get_encoder()(ids[None, kept])[0][0] for ids, kept in rows]
            inputs["encoder_outputs"] = BaseModelOutput(pad_sequence(read, batch_first=True))
        written = self._model.generate(
            **inputs, max_new_tokens=self._longest_reply, do_sample=False, num_beams=1
        )
        start = inputs.input_ids.shape[1] if self._causal else 0
        texts = self._tokenizer.batch_decode(written[:, start:], skip_special_tokens=True)
        return [text.strip() for text in texts]


def _is_causal(kinds: str) -> bool:
    return "CausalLM" in kinds or "LMHead" in kinds


def _load(kind: Any, folder: Path, **options: Any) -> Any:
    try:
        return kind.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, **options
        )
    except (OSError, ValueError, RuntimeError, SafetensorError):
        raise BadInput(
            f"{folder} holds no whole model of the kind needed, with safetensors weights."
        ) from None


def _weights(kind: Any, folder: Path, **options: Any) -> Any:
    dtype = torch.float32 if device().type == "cpu" else "auto"
    return _load(kind, folder, use_safetensors=True, dtype=dtype, **options).to(device()).eval()


def _by_length(
    inputs: list[T],
    length: Callable[[T], int],
    run: Callable[[list[T]], list[Any]],
    padding: float = _PADDING,
) -> list[Any]:
    """`run` over batches of much the same length, so that little is spent on padding."""

    def batches() -> Iterator[list[T]]:
        batch: list[T] = []
        for each in sorted(inputs, key=length):
            if batch and (len(batch) == _BATCH or length(each) > padding * length(batch[0])):
                yield batch
                batch = []
            batch.append(each)
        yield batch

    outputs = {x: y for batch in batches() for x, y in zip(batch, run(batch), strict=True)}
    return [outputs[each] for each in inputs]
