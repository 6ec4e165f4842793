"""Ordering the work, and forecasting it."""

from typing import TYPE_CHECKING, Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, ReportFolder, Seed, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, print_report, say, shorten, table
from sunlit.wording import count, percent

if TYPE_CHECKING:
    from sunlit.workspace import Queue, Queued

PANEL = "Plan"

OrderOption = Annotated[
    str,
    typer.Option(metavar="NAME", help="openness, time, shortest, chronological, random or risk."),
]


@command(PANEL)
def queue(
    case: CaseArgument,
    hours: Annotated[float | None, typer.Option(help="Only what fits in this many hours.")] = None,
    order: OrderOption = "openness",
    limit: Annotated[int | None, typer.Option(min=0, help="List only the first so many.")] = None,
    seed: Seed = 0,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """List the undecided records, in the order that opens the most per hour."""
    limit = SCREENFUL if limit is None and not json else limit
    with opened(case, actor) as workspace:
        result = workspace.queue(hours, order, seed=seed, limit=limit)
    if json:
        return print_json(result)
    if not result.undecided:
        say("Every record has been decided.")
        return next_step("see whether anything blocks a release", "conflicts", case)
    if not result.planned:
        say(f"The first record in this order is expected to need more than {hours:g} hours.")
        return next_step("see what each record needs", "queue", case, "--order", result.order)
    table(["Record", "Title", "Sensitive>", "Minutes>", ""], map(_row, result.records))
    if more := result.planned - len(result.records):
        say(f"… and {more:,} more; --limit or --json lists them.", "dim")
    _summarise(result, hours)
    if result.records:
        next_step("read the first", "show", case, result.records[0].ref)
    return None


@command(PANEL)
def forecast(
    case: CaseArgument,
    hours: Annotated[
        float | None, typer.Option(help="The budget; by default, a quarter of the backlog.")
    ] = None,
    order: OrderOption = "openness",
    seed: Seed = 0,
    out: ReportFolder = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Say what some hours of review will open, and how long the whole backlog needs."""
    with opened(case, actor) as workspace:
        result = workspace.forecast(hours, order, seed=seed)
    print_report(result, result.report(), out, json)
    if not json:
        budget = "--hours", f"{result.hours:g}", "--order", result.order
        next_step("list the records that fit", "queue", case, *budget)


def _row(record: "Queued") -> tuple[str, ...]:
    notes = f"due {record.due}" if record.due else "", "flagged" * record.flagged, record.note
    figures = percent(record.sensitivity), f"{record.seconds / 60:.1f}"
    return record.ref, shorten(record.title, 32), *figures, ", ".join(filter(None, notes))


def _summarise(result: "Queue", hours: float | None) -> None:
    ahead, undecided = result.forecast, count(result.undecided, "undecided record")
    if hours is None:
        say(f"\nExpect {ahead.hours.shown_hours()} hours to review {undecided}.")
    else:
        say(f"\nOf {undecided}, expect to review {ahead.reviewed.shown()} in the time.")
    say(f"Expect to open {ahead.opened.shown()} in full. These are 80% ranges.")
    say(f"Sensitivity: {result.basis}", "dim")
    say(f"Times: {result.time_basis}", "dim")
