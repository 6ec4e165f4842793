"""The tour."""

import sys
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import command
from sunlit.cli.output import next_step, print_report, say
from sunlit.cli.server import run_workbench


@command("Start")
def demo(
    case: Annotated[
        Path | None, typer.Argument(metavar="[CASE]", help="A new folder; by default, sunlit-demo.")
    ] = None,
    no_serve: Annotated[
        bool, typer.Option("--no-serve", help="Do not start the workbench.")
    ] = False,
) -> None:
    """Run the whole loop on a built-in fictional collection."""
    from sunlit.demo.tour import RELEASE, tour

    names = chain(["sunlit-demo"], (f"sunlit-demo-{number}" for number in count(2)))
    case = case or next(path for path in map(Path, names) if not path.exists())
    steps = tour(case)
    first = next(steps)
    say("The Department for Harbours and Islands, and everyone in it, is fictional.\n", "yellow")
    for step in chain([first], steps):
        print_report(step, step, None, json=False)
    say(f"The release is in {case / RELEASE / 'public'}.")
    if no_serve or not sys.stdout.isatty():
        next_step("review the rest in your browser", "serve", case)
    else:
        run_workbench(case)
