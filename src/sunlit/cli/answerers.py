"""Fetching, training and studying the models that answer questions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study, train
from sunlit.cli.output import next_step, print_json, print_report, progress, say
from sunlit.wording import count

if TYPE_CHECKING:
    from sunlit.studies.training import TrainedAnswerer

Questions = Annotated[
    Path, typer.Argument(metavar="QUESTIONS", help="In HotpotQA's layout, as JSON or JSON Lines.")
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")]
Epochs = Annotated[int, typer.Option(min=1, help="Passes over the questions.")]


@command("Research")
def fetch(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="beam, or OWNER/MODEL[@COMMIT] on Hugging Face.")
    ],
    json: Json = False,
) -> None:
    """Download a pretrained model. No other command downloads anything."""
    from sunlit.weights import hub

    result = hub.fetch(model)
    if json:
        return print_json(result)
    for name, folder in result.models.items():
        say(f"{name}, at revision {result.revisions[name]}, is in {folder}.")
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
    from sunlit.studies.text_mosaic_report import report

    with progress() as tell:
        result = study_text_mosaic(
            questions,
            models.split(","),
            limit=limit,
            seed=seed,
            endpoint=endpoint,
            allow_remote=allow_remote,
            progress=tell,
        )
    print_report(result, report(result), out, json)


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
    from sunlit.studies import training

    with progress() as tell:
        result = training.train_beam(
            questions, out, start=start, limit=limit, epochs=epochs, seed=seed, progress=tell
        )
    _print_trained("beam", result, json)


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
    from sunlit.studies import training

    with progress() as tell:
        result = training.train_rnn(
            questions, out, limit=limit, epochs=epochs, seed=seed, progress=tell
        )
    _print_trained("rnn", result, json)


def _print_trained(kind: str, result: "TrainedAnswerer", json: bool) -> None:
    if json:
        return print_json(result)
    out = result.model
    say(f"Trained on {count(result.questions, 'question')}, and wrote {out}.")
    say(f"The loss at each epoch: {', '.join(f'{loss:.2f}' for loss in result.losses)}.")
    return next_step("score it", "study", "text-mosaic", "OTHERS", "--models", f"{kind}:{out}")
