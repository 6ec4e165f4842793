"""Measuring a link predictor."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study
from sunlit.cli.output import print_report, progress
from sunlit.errors import BadInput, choose


@command(group=study, name="links")
def links(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Holds train.txt, valid.txt and test.txt.")
    ],
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="An embedding: transe, rotate, hake, tucker, interacte or sacn. "
            "Or a predictor: rulen, grail, focused-grail or nbfnet.",
        ),
    ] = "rotate",
    inductive: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Test a predictor on this graph of other entities."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the triples.")] = None,
    size: Annotated[
        int | None, typer.Option(min=1, max=4096, help="An embedding's dimension.")
    ] = None,
    validate: Annotated[
        bool, typer.Option("--validate", help="Score an embedding on valid.txt, to tune it.")
    ] = False,
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Train on a graph, and rank its held-out heads and tails."""
    from sunlit.graph.embeddings import EMBEDDINGS
    from sunlit.graph.predictors import PREDICTORS
    from sunlit.studies.inductive import InductiveStudy, study_inductive
    from sunlit.studies.links import LinkStudy, study_links

    name = model.strip().lower()
    choose(dict.fromkeys([*EMBEDDINGS, *PREDICTORS]), model, "model")
    if name in EMBEDDINGS and inductive:
        raise BadInput(
            f"{name} cannot score entities that it was not trained on. "
            f"With --inductive, choose from: {', '.join(PREDICTORS)}."
        )
    if name in PREDICTORS and (size or validate):
        raise BadInput("--size and --validate apply only to embeddings.")
    result: LinkStudy | InductiveStudy
    with progress() as tell:
        if name in PREDICTORS:
            result = study_inductive(
                folder, inductive or folder, name, seed=seed, epochs=epochs, progress=tell
            )
        else:
            result = study_links(
                folder, name, size=size, epochs=epochs, validate=validate, seed=seed, progress=tell
            )
    print_report(result, result.report(), out, json)
