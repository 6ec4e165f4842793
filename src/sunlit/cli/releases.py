"""Settling conflicts, and building and publishing a release."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from sunlit.cli.app import Actor, CaseArgument, ClusterOption, Json, command, opened
from sunlit.cli.decisions import CodeOption, Reason
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, table
from sunlit.errors import BLOCKED
from sunlit.wording import count

if TYPE_CHECKING:
    from sunlit.records import Blocker

PANEL = "Release"

BlockerIds = Annotated[
    list[str], typer.Argument(metavar="ID...", help="As `conflicts` lists them.")
]
ReleaseFolder = Annotated[Path, typer.Argument(metavar="OUT", help="The release's folder.")]


@command(PANEL)
def conflicts(case: CaseArgument, json: Json = False) -> None:
    """List what would block a release."""
    with opened(case) as workspace:
        result = workspace.conflicts()
    if json:
        return print_json(result)
    if not result.blocked:
        say("Checked what would go out against all that is withheld, and found nothing to settle.")
        return next_step("build the release", "release", case, "OUT")
    # In full: whoever accepts a passage lets every word of it out.
    for blocker in result.blocked:
        say(
            Text.assemble(
                (blocker.id, "bold"), "  ", (blocker.kind, "yellow"), "  ", blocker.reason
            )
        )
        say(f"    “{' '.join(blocker.passage.split())}”\n" if blocker.passage else "", "dim")
    say(f"To settle: {_tally(result.blocked)}.")
    next_step("either redact one", "withhold", case, result.blocked[0].id, "--code", "CODE")
    return next_step("or let it go out", "accept", case, result.blocked[0].id, "--reason", "WHY")


@command(PANEL)
def withhold(
    case: CaseArgument,
    ids: BlockerIds,
    code: CodeOption,
    reason: Reason = "",
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Settle conflicts by redacting the passage wherever it would go out."""
    with opened(case, actor) as workspace:
        result = workspace.withhold(ids, code=code, reason=reason)
    if json:
        return print_json(result)
    say(f"Withheld {count(result.redactions, 'place')} in {count(result.records, 'record')}.")
    return next_step("see what is left", "conflicts", case)


@command(PANEL)
def accept(
    case: CaseArgument, ids: BlockerIds, reason: Reason, actor: Actor = None, json: Json = False
) -> None:
    """Record that a conflict or a risk is meant."""
    with opened(case, actor) as workspace:
        result = workspace.accept(ids, reason=reason)
    if json:
        return print_json(result)
    say(f"Accepted {result.accepted:,}, which leaves {result.remaining:,} to settle.")
    if result.remaining:
        return next_step("see what is left", "conflicts", case)
    return next_step("build the release", "release", case, "OUT")


@command(PANEL)
def release(
    case: CaseArgument,
    out: ReleaseFolder,
    schedule_date: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE",
            formats=["%Y-%m-%d", "%d %B %Y", "%d %b %Y"],
            help="When the closures were approved, as 2024-03-01.",
        ),
    ] = None,
    bates_prefix: Annotated[
        str | None,
        typer.Option(metavar="PREFIX", help="By default, that of the last release."),
    ] = None,
    cluster: ClusterOption = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Build a release, verify it, and only then put it in place."""
    with opened(case, actor, cluster) as workspace:
        result = workspace.release(
            out, schedule_date=schedule_date and schedule_date.date(), bates_prefix=bates_prefix
        )
    if json:
        print_json(result)
    elif result.blocked:
        say(f"Blocked, and nothing was written. To settle: {_tally(result.blocked)}.", "bold red")
        table(["Id", "Kind", "Why"], ((b.id, b.kind, b.reason) for b in result.blocked), SCREENFUL)
        next_step("read and settle them", "conflicts", case)
    else:
        facts = f" and {count(result.facts, 'fact')}," if result.facts else ""
        say(
            f"Released {count(result.released, 'record')}{facts} and withheld {result.withheld:,}; "
            f"{result.undecided:,} undecided stayed out."
        )
        say("Every public file was read back, and holds the approved text and nothing else.")
        say(
            f"For anyone: {out / 'public'} (start at index.html)\n"
            f"For you alone: {out / 'archive'} and {out / 'internal'}"
        )
        for note in result.notes:
            say(note, "yellow")
        next_step("once it has been made public", "publish", case, out)
    if result.blocked:
        raise typer.Exit(BLOCKED)


@command(PANEL)
def verify(
    case: CaseArgument,
    out: ReleaseFolder,
    ocr: Annotated[
        bool,
        typer.Option("--ocr", help="Also search each page's picture for redacted text. Slow."),
    ] = False,
    json: Json = False,
) -> None:
    """Read a finished release back, and compare it with what was approved."""
    with opened(case) as workspace:
        result = workspace.verify(out, ocr=ocr)
    if json:
        print_json(result)
    elif result.ok:
        say(f"Read back {count(result.files, 'public file')}. Each is as it was approved.")
        if ocr:
            say("OCR found no redacted text in the pictures of their pages.")
        next_step("once it has been made public", "publish", case, out)
    else:
        say(f"Found {count(len(result.faults), 'fault')}. Do not publish this.", "bold red")
        table(["File", "Fault"], ((each.file, each.problem) for each in result.faults), SCREENFUL)
        next_step("build it afresh", "release", case, "OUT")
    if not result.ok:
        raise typer.Exit(BLOCKED)


@command(PANEL)
def publish(
    case: CaseArgument, out: ReleaseFolder, actor: Actor = None, json: Json = False
) -> None:
    """Record that a release has been made public."""
    with opened(case, actor) as workspace:
        result = workspace.publish(out)
    if json:
        return print_json(result)
    say(f"Recorded {count(result.published, 'record')} as public. Later checks count them.")
    return next_step("see what is left", "status", case)


def _tally(blocked: Sequence["Blocker"]) -> str:
    return ", ".join(
        f"{n:,} × {kind}" for kind, n in Counter(b.kind for b in blocked).most_common()
    )
