"""Showing answers. Whatever is printed is plain text: a record is never taken for markup."""

import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sunlit import reports
from sunlit.errors import SunlitError
from sunlit.progress import Progress, quietly
from sunlit.results import as_json

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

SCREENFUL = 25


def print_json(result: object) -> None:
    print(json.dumps(as_json(result)))


def say(text: str | Text = "", style: str = "") -> None:
    out.print(text, style=style, soft_wrap=True)


def next_step(purpose: str, *command: object) -> None:
    """The last line of an answer, with a command that can be pasted."""
    say(Text.assemble(("Next, ", "dim"), (f"{purpose}: ", "dim"), (invocation(*command), "cyan")))


def invocation(*command: object) -> str:
    return shlex.join(["sunlit", *map(str, command)])


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], most: int | None = None
) -> None:
    """A heading that ends in `>` marks a column of figures. Beyond `most`, rows are counted."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, header_style="bold")
    for heading in headings:
        figures = heading.endswith(">")
        grid.add_column(
            heading.rstrip(">"), justify="right" if figures else "left", overflow="fold"
        )
    listed = list(rows)
    for row in listed[:most]:
        grid.add_row(*row)
    if listed:
        out.print(grid)
    if most is not None and len(listed) > most:
        say(f"… and {len(listed) - most:,} more; --json lists them all.", "dim")


def print_report(result: object, report: reports.Report, folder: Path | None, json: bool) -> None:
    """The result as JSON or the report as text, and with a `folder`, the report as a page too."""
    if json:
        print_json(result)
    else:
        for block in [reports.Heading(report.title), *report.blocks]:
            match block:
                case str():
                    out.print(block, end="\n\n")
                case reports.Heading():
                    say(f"{block.text}\n", "bold")
                case reports.Table():
                    say(block.caption, "italic")
                    table(block.headings, block.rows)
                    say()
    if folder:
        err.print(f"The report, with its figures: {report.write(folder)}", soft_wrap=True)


def shorten(text: str, width: int) -> str:
    line = " ".join(text[: 4 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def fail(error: SunlitError) -> NoReturn:
    err.print(Text.assemble(("Error: ", "bold red"), str(error)), soft_wrap=True)
    raise typer.Exit(error.exit_code)


@contextmanager
def progress() -> Iterator[Progress]:
    """One bar on standard error, for whatever is being done now. Off a terminal, none."""
    if not err.is_terminal:
        yield quietly
        return
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bars

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Bars(*columns, console=err, transient=True, redirect_stdout=False) as bars:

        def report(task: str, done: int, total: int | None) -> None:
            if not bars.tasks or bars.tasks[0].description != task:
                for finished in bars.task_ids:
                    bars.remove_task(finished)
                bars.add_task(task, total=total)
            bars.update(bars.task_ids[0], completed=done)

        yield report
