"""Training a model on a team's labelled files, and writing it where a workspace can choose it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sunlit.errors import BadInput, choose, require_extra
from sunlit.language.names import taggers
from sunlit.language.relations import extractors
from sunlit.progress import Progress, quietly
from sunlit.studies.corpora import read_examples, read_passages
from sunlit.studies.text_mosaic_questions import read_questions


@dataclass(frozen=True, slots=True)
class TrainedTagger:
    model: Path
    texts: int


@dataclass(frozen=True, slots=True)
class TrainedExtractor:
    model: Path
    passages: int
    relations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TrainedAnswerer:
    model: Path
    questions: int
    losses: Sequence[float]
    """One for each epoch."""


def train_tagger(
    data: Sequence[Path],
    out: Path,
    *,
    hold_out: str | None,
    epochs: int,
    seed: int,
    progress: Progress = quietly,
) -> TrainedTagger:
    """Train the tagger on all but the fold `hold_out`."""
    require_extra("neural", "torch", "Training the tagger")
    from sunlit.language.names.training import train

    _require_free(out)
    examples = [each for path in data for each in read_examples(path, hold_out)]
    taggers.save(out, train(examples, epochs, seed, lambda n: progress("Training", n, epochs)))
    return TrainedTagger(out, len(examples))


def train_extractor(
    name: str,
    data: Sequence[Path],
    out: Path,
    *,
    hold_out: str | None,
    seed: int,
    progress: Progress = quietly,
    **options: int,
) -> TrainedExtractor:
    """Train the named extractor on all but the fold `hold_out`, with its own `options`."""
    _require_free(out)
    kind = choose(extractors.EXTRACTORS, name, "extractor")()
    given = [each for path in data for each in read_passages(path)]
    passages = [each for each in given if each.fold != hold_out]
    if hold_out is not None and len(passages) == len(given):
        raise BadInput(f"No passage is in fold {hold_out!r}, so none can be held out.")
    extractors.save(out, name, model := kind.train(passages, seed, progress, **options))
    return TrainedExtractor(out, len(passages), model.relations)


def train_beam(
    questions: Path,
    out: Path,
    *,
    start: str | None,
    limit: int | None,
    epochs: int,
    seed: int,
    progress: Progress = quietly,
) -> TrainedAnswerer:
    """Fine-tune `beam`'s cross-encoder, or the one named by `start`."""
    require_extra("neural", "transformers", "Training beam")
    examples = read_questions(questions)[:limit]
    from sunlit.language.answerers.beam_training import train_scorer

    losses = train_scorer(examples, out, start=start, epochs=epochs, seed=seed, progress=progress)
    return TrainedAnswerer(out, len(examples), losses)


def train_rnn(
    questions: Path,
    out: Path,
    *,
    limit: int | None,
    epochs: int,
    seed: int,
    progress: Progress = quietly,
) -> TrainedAnswerer:
    """Train the answerer `rnn` from scratch."""
    require_extra("neural", "torch", "Training rnn")
    examples = read_questions(questions)[:limit]
    from sunlit.language.answerers import rnn_training

    losses = rnn_training.train_rnn(examples, out, epochs=epochs, seed=seed, progress=progress)
    return TrainedAnswerer(out, len(examples), losses)


def _require_free(out: Path) -> None:
    """Refuse to write over anything but a model, in case OUT was forgotten after the data."""
    if out.is_dir() or (out.exists() and out.suffix != ".npz"):
        raise BadInput(f"{out} exists, and is not a model. Name a new file, such as model.npz.")
