"""Fetching, training and studying the models that answer questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study, train
from sunlit.cli.output import next_step, print_json, print_report, progress, say
from sunlit.errors import require_extra
from sunlit.wording import count

Questions = Annotated[
    Path, typer.Argument(metavar="QUESTIONS", help="In HotpotQA's layout, as JSON or JSON Lines.")
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")]
Epochs = Annotated[int, typer.Option(min=1, help="Passes over the questions.")]


@command("Research")
def fetch(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="beam, or OWNER/MODEL on Hugging Face.")
    ],
    json: Json = False,
) -> None:
    """Download a pretrained model. No other command downloads anything."""
    from sunlit.weights import hub

    result = hub.fetch(model)
    if json:
        return print_json(result)
    for name, folder in result.models.items():
        say(f"{name} is in {folder}.")
    if model in hub.BUNDLES:
        next_step("use it", "mosaic", "CASE", "--models", f"lexical,{model}")
    return None


@command(group=study, name="text-mosaic")
def text_mosaic(
    questions: Questions,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="lexical, beam, rnn:FILE, llm-1p:MODEL and so on.")
    ] = "lexical",
    limit: Limit = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of an llm answerer.")
    ] = None,
    allow_remote: Annotated[
        bool, typer.Option("--allow-remote", help="Let the text leave this machine for it.")
    ] = False,
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Measure which redactions stop each answerer, and whether they stop the others."""
    from sunlit.studies.text_mosaic import study_text_mosaic

    with progress() as report:
        result = study_text_mosaic(
            questions,
            models.split(","),
            limit=limit,
            seed=seed,
            endpoint=endpoint,
            allow_remote=allow_remote,
            progress=report,
        )
    print_report(result, result.report(), out, json)


@command(group=train, name="beam")
def train_beam(
    questions: Questions,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder for the model.")],
    start: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The encoder to start from, if not beam's.")
    ] = None,
    epochs: Epochs = 2,
    limit: Limit = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Fine-tune the cross-encoder with which beam scores chains of paragraphs."""
    require_extra("neural", "transformers", "Training beam")
    from sunlit.studies.text_mosaic_questions import read_questions

    examples = read_questions(questions)[:limit]
    from sunlit.language.answerers.beam_training import train_scorer

    with progress() as report:
        losses = train_scorer(examples, out, start=start, epochs=epochs, seed=seed, progress=report)
    _trained("beam", out, len(examples), losses, json)


@command(group=train, name="rnn")
def train_rnn(
    questions: Questions,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new file for the model.")],
    epochs: Epochs = 8,
    limit: Limit = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train HotpotQA's baseline network, the answerer rnn."""
    require_extra("neural", "torch", "Training rnn")
    from sunlit.studies.text_mosaic_questions import read_questions

    examples = read_questions(questions)[:limit]
    from sunlit.language.answerers import rnn_training

    with progress() as report:
        losses = rnn_training.train_rnn(examples, out, epochs=epochs, seed=seed, progress=report)
    _trained("rnn", out, len(examples), losses, json)


def _trained(kind: str, out: Path, questions: int, losses: Sequence[float], json: bool) -> None:
    if json:
        return print_json({"model": out, "questions": questions, "losses": losses})
    say(f"Trained on {count(questions, 'question')}, and wrote {out}.")
    say(f"The loss at each epoch: {', '.join(f'{loss:.2f}' for loss in losses)}.")
    return next_step("score it", "study", "text-mosaic", "OTHERS", "--models", f"{kind}:{out}")
