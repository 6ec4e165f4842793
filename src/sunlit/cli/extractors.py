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
from sunlit.errors import BadInput, require_extra
from sunlit.wording import count

Data = Annotated[list[Path], typer.Argument(metavar="DATA...", help="Files of labelled text.")]
Out = Annotated[Path, typer.Argument(metavar="OUT", help="The model file to write.")]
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
    data: Data, out: Out, hold_out: HoldOut = None, seed: Seed = 0, json: Json = False
) -> None:
    """Train the default relation extractor on labelled passages."""
    _train_extractor("default", data, out, hold_out, seed, json)


@command(group=train, name="hrl")
def train_hrl(
    data: Data,
    out: Out,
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
    out: Out,
    hold_out: HoldOut = None,
    epochs: Annotated[int, typer.Option(min=1)] = 20,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Rebuild the tagger that finds names and identifying details."""
    require_extra("neural", "torch", "Training the tagger")
    from sunlit import weights
    from sunlit.language.names import network, training
    from sunlit.studies.corpora import read_examples

    _require_free(out)
    examples = [each for path in data for each in read_examples(path, hold_out)]
    with progress() as report:
        arrays = training.train(examples, epochs, seed, lambda n: report("Training", n, epochs))
    weights.save(out, network.KIND, {}, arrays)
    if json:
        return print_json({"model": out, "texts": len(examples)})
    return say(f"Trained on {count(len(examples), 'text')}, and wrote {out}.")


def _train_extractor(
    name: str,
    data: list[Path],
    out: Path,
    hold_out: str | None,
    seed: int,
    json: bool,
    **options: int,
) -> None:
    from sunlit.language.relations.extractors import EXTRACTORS, save
    from sunlit.studies.corpora import read_passages

    _require_free(out)
    kind = EXTRACTORS[name]()
    given = [each for path in data for each in read_passages(path)]
    passages = [each for each in given if each.fold != hold_out]
    if hold_out is not None and len(passages) == len(given):
        raise BadInput(f"No passage is in fold {hold_out!r}, so none can be held out.")
    with progress() as report:
        model = kind.train(passages, seed, report, **options)
    save(out, name, model)
    if json:
        return print_json({"model": out, "passages": len(passages), "relations": model.relations})
    learnt = count(len(model.relations), "relation")
    say(f"Learnt {learnt} from {count(len(passages), 'passage')}, and wrote {out}.")
    return next_step("use it in a workspace", "extractor", "CASE", out)


def _require_free(out: Path) -> None:
    """If OUT is forgotten, the last file of data must not take its place."""
    if out.is_dir() or (out.exists() and out.suffix != ".npz"):
        raise BadInput(f"{out} exists, and is not a model. Name a new file, such as model.npz.")
