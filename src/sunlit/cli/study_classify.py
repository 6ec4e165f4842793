"""Comparing sensitivity classifiers."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study
from sunlit.cli.output import print_report, progress
from sunlit.cli.scores import CLASSIFIERS


@command(group=study, name="classify")
def study_classify(
    records: Annotated[
        Path, typer.Argument(help="A folder, a mailbox, or a table of ref and text.")
    ],
    labels: Annotated[
        Path, typer.Argument(help="A table of ref and sensitive. A fold column fixes the folds.")
    ],
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help=f"all, or any of: {CLASSIFIERS} Without it: default, tc, tc-enrich and RotatE's.",
        ),
    ] = None,
    pretrain: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Pretrain the embeddings on this folder's train.txt."),
    ] = None,
    correspondents: Annotated[
        bool, typer.Option(help="Whether classifiers may read the From, To and Cc headers.")
    ] = True,
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Cross-validate classifiers on labelled records, as the RelDiff paper does."""
    from sunlit.studies import classify
    from sunlit.studies.classify_report import report

    with progress() as tell:
        result = classify.study_classify(
            records,
            labels,
            classify.USUAL if models is None else models.split(","),
            pretrain=pretrain,
            correspondents=correspondents,
            seed=seed,
            progress=tell,
        )
    print_report(result, report(result), out, json)
