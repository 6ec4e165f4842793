"""Looking after a workspace."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.intake import list_refused
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, table
from sunlit.errors import BLOCKED
from sunlit.records import Outcome
from sunlit.wording import count

PANEL = "Look after"

Database = Annotated[
    str | None,
    typer.Option(metavar="URL", help="An empty PostgreSQL database: postgresql://USER@HOST/NAME."),
]


@command("Start")
def create(
    case: CaseArgument,
    scheme: Annotated[
        str | None, typer.Option(help="uk-foia (the default), us-foia or a TOML file.")
    ] = None,
    database: Database = None,
    json: Json = False,
) -> None:
    """Make an empty workspace. Needed only for PostgreSQL, or to start from the browser."""
    with opened(case) as workspace:
        workspace.create(scheme, database=database)
        result = workspace.status()
    if json:
        return print_json(result)
    say(f"{case} is a workspace under {result.scheme}, with {count(result.records, 'record')}.")
    return next_step("add records", "ingest", case, "PATH")


@command(PANEL)
def status(case: CaseArgument, json: Json = False) -> None:
    """Count the records, and what has been done with them."""
    with opened(case) as workspace:
        result = workspace.status()
    if json:
        return print_json(result)
    undecided = result.records - result.decided
    counts = {
        "Under review": result.records,
        **{f"  {Outcome(outcome).past}": n for outcome, n in result.outcomes.items()},
        "  undecided": undecided,
        "    of which flagged": result.flagged,
        "Duplicates": result.duplicate,
        "Unreadable": len(result.unreadable),
        "Labelled": result.labelled,
        "Already public": result.public,
        "Places redacted": result.redactions,
        "Releases built": result.releases,
        "Releases published": result.published,
    }
    table([f"{case} ({result.scheme})", ">"], ((name, f"{n:,}") for name, n in counts.items()))
    say()
    list_refused("Unreadable", result.unreadable)
    if not undecided:
        return next_step("build the release", "release", case, "OUT")
    if result.assessed < result.records - len(result.unreadable):
        return next_step("score the new records", "assess", case)
    return next_step("see what to review first", "queue", case)


@command(PANEL)
def check(case: CaseArgument, json: Json = False) -> None:
    """Test the originals, the database and the audit chain."""
    with opened(case) as workspace:
        result = workspace.check()
    if json:
        print_json(result)
    elif result.ok:
        say(
            f"Checked {count(result.originals, 'original')} and {count(result.events, 'event')}: "
            "all as written."
        )
        say(
            f"To vouch for this history later, keep a copy of its newest hash: {result.head}", "dim"
        )
    else:
        table(["Problem"], ([problem] for problem in result.problems), SCREENFUL)
        say("Restore the workspace from a backup before you release anything.", "bold red")
    if not result.ok:
        raise typer.Exit(BLOCKED)


@command(PANEL)
def configure(
    case: CaseArgument,
    changes: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Show the workspace's settings, or change them."""
    pairs = (change.partition("=") for change in changes or [])
    with opened(case, actor) as workspace:
        result = workspace.configure(**{name.replace("-", "_"): value for name, _, value in pairs})
    if json:
        return print_json(result)
    rows = (
        (each.name, str(getattr(result, each.name)), each.metadata["help"])
        for each in fields(result)
    )
    return table(["Setting", "Value>", "Meaning"], rows)


@command(PANEL)
def backup(
    case: CaseArgument,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder.")],
    database: Database = None,
    json: Json = False,
) -> None:
    """Copy a workspace, even while it is in use. To restore a backup, copy it the same way."""
    with opened(case) as workspace:
        result = workspace.backup(out, database=database)
    if json:
        return print_json(result)
    say(
        f"Copied and checked {count(result.originals, 'original')} "
        f"and {count(result.events, 'event')}."
    )
    return next_step("see that it opens as a workspace", "status", out)
