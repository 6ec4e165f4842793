"""Deadlines."""

from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, table
from sunlit.wording import count

PANEL = "Plan"


@command(PANEL)
def deadline(
    case: CaseArgument,
    due: Annotated[str, typer.Argument(metavar="DATE", help="As 2024-03-01, or none to clear it.")],
    refs: Annotated[list[str], typer.Argument(metavar="REF...")],
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Say by when records must be decided, which brings them to the front of the queue."""
    with opened(case, actor) as workspace:
        result = workspace.deadline(None if due.lower() == "none" else due, refs)
    if json:
        return print_json(result)
    named = count(result.scheduled, "record")
    say(f"{named} due by {result.due}." if result.due else f"No deadline now for {named}.")
    return next_step("see the hours that the deadlines need", "forecast", case)


@command(PANEL)
def deadlines(case: CaseArgument, json: Json = False) -> None:
    """List the undecided records that have a deadline."""
    with opened(case) as workspace:
        result = workspace.deadlines()
    if json:
        return print_json(result)
    rows = ((each.ref, str(each.due), "overdue" * each.overdue) for each in result.records)
    table(["Record", "Due", ""], rows, SCREENFUL)
    say(f"{count(len(result.records), 'undecided record')} with a deadline.")
    return next_step("see the hours that the deadlines need", "forecast", case)
