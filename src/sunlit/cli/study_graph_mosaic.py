"""The mosaicing experiment on a knowledge graph."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Json, ReportFolder, Seed, command, study
from sunlit.cli.mosaic import Below
from sunlit.cli.output import print_report, progress


@command(group=study, name="graph-mosaic")
def graph_mosaic(
    triples: Annotated[Path, typer.Argument(help="Head, relation and tail, separated by tabs.")],
    models: Annotated[
        str, typer.Option(metavar="A,B", help="Of rulen, grail, focused-grail and nbfnet.")
    ] = "rulen",
    secrets: Annotated[str, typer.Option(help="random or preferential.")] = "random",
    count: Annotated[int, typer.Option(min=1, help="How many secrets.")] = 150,
    epochs: Annotated[int | None, typer.Option(min=1, help="For the neural models.")] = None,
    below: Below = None,
    names: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Each entity's id, then its name.")
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep trained models here, for another run.")
    ] = None,
    seed: Seed = 0,
    out: ReportFolder = None,
    json: Json = False,
) -> None:
    """Hide some triples as secrets, and measure how each model infers and protects them."""
    from sunlit.errors import NotFound
    from sunlit.formats.tables import grids
    from sunlit.formats.triples import read_triples
    from sunlit.studies.graph_mosaic import study_graph_mosaic
    from sunlit.studies.graph_mosaic_report import report

    if names and not names.is_file():
        raise NotFound(f"There is no file at {names}.")
    rows = [cells for grid in (grids(names) if names else ()) for _, cells in grid]
    with progress() as watch:
        result = study_graph_mosaic(
            read_triples(triples),
            [name for name in models.split(",") if name.strip()],
            secrets=secrets,
            count=count,
            seed=seed,
            epochs=epochs,
            below=below,
            names={cells[0]: cells[1] for cells in rows if len(cells) > 1},
            folder=keep,
            progress=watch,
        )
    print_report(result, report(result), out, json)
