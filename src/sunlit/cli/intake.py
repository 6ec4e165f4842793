"""Bringing in records, and what is already known of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, ClusterOption, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, shorten, table
from sunlit.wording import count, some

if TYPE_CHECKING:
    from sunlit.workspace import Refused, Relative

PANEL = "Bring in"


@command(PANEL)
def ingest(
    case: CaseArgument,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    public: Annotated[bool, typer.Option("--public", help="These are public already.")] = False,
    rows: Annotated[
        bool, typer.Option("--rows", help="Each row (ref, text) of a table is a record.")
    ] = False,
    scheme: Annotated[
        str | None, typer.Option(help="uk-foia (the default), us-foia or a TOML file.")
    ] = None,
    cluster: ClusterOption = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Add records to review. Makes the workspace if it is missing."""
    with opened(case, actor, cluster) as workspace:
        result = workspace.ingest(paths, public=public, rows=rows, scheme=scheme)
    if json:
        return print_json(result)
    if result.received:
        say(
            f"Received {count(result.received, 'item')}: {result.readable:,} readable, "
            f"{result.duplicate:,} duplicate, {len(result.unreadable):,} unreadable."
        )
    else:
        say("Nothing new: all of this had been received already.")
    list_refused("Unreadable", result.unreadable)
    list_refused("Read in part", result.partly_read)
    if result.read_again:
        say(f"Read better this time, and to be decided again: {some(result.read_again)}.")
    return next_step("score the records", "assess", case)


@command(PANEL)
def label(
    case: CaseArgument,
    table: Annotated[
        Path,
        typer.Argument(help="Columns ref and sensitive; optionally code, reviewer, at, seconds."),
    ],
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Import earlier judgements to learn from. They release nothing."""
    with opened(case, actor) as workspace:
        result = workspace.label(table)
    if json:
        return print_json(result)
    say(f"Labelled {count(result.labelled, 'record')}, {result.sensitive:,} of them sensitive.")
    return next_step("learn from them", "assess", case)


@command("Review")
def related(
    case: CaseArgument,
    ref: Annotated[str, typer.Argument(metavar="REF", help="The record.")],
    json: Json = False,
) -> None:
    """List a record's thread and near-duplicates, to decide them alike."""
    with opened(case) as workspace:
        result = workspace.related(ref)
    if json:
        return print_json(result)
    table(["In its thread", "Date", "Title", "Status"], map(_row, result.thread))
    near = ((*_row(each), f"{each.similarity:.0%}") for each in result.near_duplicates)
    table(["Nearly the same", "Date", "Title", "Status", "Alike>"], near)
    relatives = [*result.near_duplicates, *result.thread]
    if not relatives:
        say("No other record is in its thread, or nearly the same.")
    elif waiting := dict.fromkeys(each.ref for each in relatives if not each.outcome):
        next_step("read those that are undecided", "show", case, *list(waiting)[:5])
    return None


def _row(each: "Relative") -> tuple[str, ...]:
    status = each.outcome.past if each.outcome else "undecided"
    return each.ref, f"{each.date:%Y-%m-%d}" if each.date else "", shorten(each.title, 40), status


def list_refused(heading: str, items: Sequence["Refused"]) -> None:
    table([heading, "Why"], ((item.ref, item.reason) for item in items), SCREENFUL)
