"""Measuring a link predictor."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study
from sunlit.cli.output import print_report, progress


@command(group=study, name="links")
def study_links(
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
    from sunlit.studies import links

    with progress() as report:
        result = links.study_links(
            folder, model, size=size, epochs=epochs, validate=validate, seed=seed, progress=report
        )
    print_report(result, result.report(), out, json)
