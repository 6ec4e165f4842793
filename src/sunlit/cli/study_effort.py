"""The studies of the openness paper."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study
from sunlit.cli.output import print_report, progress

RecordsArgument = Annotated[
    Path, typer.Argument(metavar="RECORDS", help="A folder of files, or a table of ref and text.")
]
ClassifierOption = Annotated[str, typer.Option(metavar="NAME", help="What predicts the label.")]


@command(group=study, name="time")
def time(
    records: RecordsArgument,
    log: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="A table of ref, sensitive, reviewer, at, seconds."),
    ],
    classifier: ClassifierOption = "default",
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Predict reviewing times from a log, with the paper's model and the default."""
    from sunlit.studies.time import study_time

    with progress() as report:
        report("Reading and training", 0, None)
        result = study_time(records, log, classifier=classifier, seed=seed)
    print_report(result, result.report(), out, json)


@command(group=study, name="openness")
def openness(
    records: RecordsArgument,
    labels: Annotated[
        Path, typer.Argument(metavar="LABELS", help="A table of ref, sensitive and any seconds.")
    ],
    samples: Annotated[int, typer.Option(min=1, help="Pools at each sensitive share.")] = 100,
    words_per_second: Annotated[
        float, typer.Option(help="For simulated times. The higher, the less length matters.")
    ] = 4.8,
    classifier: ClassifierOption = "default",
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Compare the orders by records opened per hour, from 10% to 90% sensitive."""
    from sunlit.studies.openness import study_openness

    with progress() as report:
        result = study_openness(
            records,
            labels,
            samples=samples,
            words_per_second=words_per_second,
            classifier=classifier,
            seed=seed,
            progress=report,
        )
    print_report(result, result.report(), out, json)
