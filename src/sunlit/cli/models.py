"""Training, studying and choosing the models that find names and relations."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import (
    Actor,
    CaseArgument,
    Json,
    ReportFolder,
    Seed,
    command,
    opened,
    study,
    train,
)
from sunlit.cli.output import next_step, print_json, print_report, progress, say
from sunlit.wording import count

Data = Annotated[list[Path], typer.Argument(metavar="DATA...", help="Files of labelled text.")]
ModelFile = Annotated[Path, typer.Argument(metavar="OUT", help="The model file to write.")]
HoldOut = Annotated[
    str | None, typer.Option(metavar="FOLD", help="Leave this fold out, to score on it later.")
]


@command("Plan")
def extractor(
    case: CaseArgument,
    model: Annotated[
        str | None, typer.Argument(help="default, hrl, or a file that `train` wrote.")
    ] = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Choose what extracts relations, or see what does."""
    with opened(case, actor) as workspace:
        result = workspace.extractor(model)
    if json:
        return print_json(result)
    say(f"The extractor is {result.extractor}. It knows: {', '.join(result.relations)}.")
    return next_step("score the records with it", "assess", case) if model else None


@command(group=study, name="relations")
def study_relations(
    passages: Annotated[Path, typer.Argument(help="Labelled passages, as JSON Lines.")],
    extractor: Annotated[
        str, typer.Option(metavar="NAME", help="default, hrl, or a file that `train` wrote.")
    ] = "default",
    train: Annotated[
        bool, typer.Option("--train", help="Train it afresh on the other folds first.")
    ] = False,
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Score a relation extractor on the last fold of labelled passages."""
    from sunlit.studies import relations

    with progress() as report:
        result = relations.study_relations(
            passages, extractor, train=train, seed=seed, progress=report
        )
    print_report(result, result.report(), out, json)


@command(group=train, name="default")
def train_default(
    data: Data, out: ModelFile, hold_out: HoldOut = None, seed: Seed = 0, json: Json = False
) -> None:
    """Train the default relation extractor on labelled passages."""
    _train_extractor("default", data, out, hold_out, seed, json)


@command(group=train, name="hrl")
def train_hrl(
    data: Data,
    out: ModelFile,
    hold_out: HoldOut = None,
    width: Annotated[int, typer.Option(min=4, max=1024, help="The paper's is 300.")] = 96,
    epochs: Annotated[int, typer.Option(min=1, help="Of supervised pretraining.")] = 10,
    reinforce: Annotated[int, typer.Option(min=0, help="Epochs of REINFORCE.")] = 2,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train the relation extractor HRL-RE on labelled passages."""
    options = {"width": width, "epochs": epochs, "reinforce": reinforce}
    _train_extractor("hrl", data, out, hold_out, seed, json, **options)


@command(group=train, name="names")
def train_names(
    data: Data,
    out: ModelFile,
    hold_out: HoldOut = None,
    epochs: Annotated[int, typer.Option(min=1)] = 20,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train the tagger that finds names and identifying details."""
    from sunlit.studies.training import train_tagger

    with progress() as tell:
        result = train_tagger(data, out, hold_out=hold_out, epochs=epochs, seed=seed, progress=tell)
    if json:
        return print_json(result)
    say(f"Trained on {count(result.texts, 'text')}, and wrote {out}.")
    return next_step("use it in a workspace", "configure", "CASE", f"tagger={out}")


def _train_extractor(
    name: str,
    data: list[Path],
    out: Path,
    hold_out: str | None,
    seed: int,
    json: bool,
    **options: int,
) -> None:
    from sunlit.studies.training import train_extractor

    with progress() as tell:
        result = train_extractor(
            name, data, out, hold_out=hold_out, seed=seed, progress=tell, **options
        )
    if json:
        return print_json(result)
    learnt = count(len(result.relations), "relation")
    say(f"Learnt {learnt} from {count(result.passages, 'passage')}, and wrote {out}.")
    return next_step("use it in a workspace", "extractor", "CASE", out)
