"""Ordering the work."""

from typing import Annotated

import typer

from sunlit.cli.app import CaseArgument, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, shorten, table
from sunlit.wording import count

PANEL = "Plan"


@command(PANEL)
def queue(
    case: CaseArgument,
    hours: Annotated[float | None, typer.Option(help="Only what fits in this many hours.")] = None,
    json: Json = False,
) -> None:
    """List the undecided records, in the order that opens the most per hour."""
    with opened(case) as workspace:
        result = workspace.queue(hours)
    if json:
        return print_json(result)
    rows = (
        (
            r.ref,
            shorten(r.title, 40),
            f"{r.sensitivity:.0%}",
            "flagged" * r.flagged,
            f"{r.seconds / 60:.1f}",
        )
        for r in result.records
    )
    table(["Record", "Title", "Sensitive>", "", "Minutes>"], rows, SCREENFUL)
    say(f"{count(len(result.records), 'record')} to review. The order rests on: {result.basis}")
    if result.records:
        next_step("read the first", "show", case, result.records[0].ref)
    return None
