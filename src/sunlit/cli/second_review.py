"""Second review."""

from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, table
from sunlit.cli.records import PANEL
from sunlit.wording import count

Refs = Annotated[list[str], typer.Argument(metavar="REF...", help="The records.")]


@command(PANEL)
def second_review(case: CaseArgument, json: Json = False) -> None:
    """List what awaits a second person's approval, and estimate the miss rate."""
    with opened(case) as workspace:
        result = workspace.second_review()
    if json:
        return print_json(result)
    if not result.required:
        return say("Second review needs two accounts, and the setting second_review.")
    rows = ((each.ref, each.by, f"It {each.why}.") for each in result.awaiting)
    table(["Record", "Decided by", "Why"], rows, SCREENFUL)
    say(
        f"{len(result.awaiting):,} awaiting approval, {result.approved:,} approved and "
        f"{result.sent_back:,} sent back."
    )
    if rate := result.miss_rate:
        say(
            f"Miss rate: {rate.rate:.1%} (95% interval {rate.low:.1%} to {rate.high:.1%}), from "
            f"{count(rate.checked, 'sampled record')}."
        )
    if result.awaiting:
        next_step("agree with one", "approve", case, result.awaiting[0].ref, "--as", "NAME")
    return None


@command(PANEL)
def approve(case: CaseArgument, refs: Refs, actor: Actor = None, json: Json = False) -> None:
    """Agree with someone else's decisions."""
    with opened(case, actor) as workspace:
        result = workspace.approve(refs)
    if json:
        return print_json(result)
    say(f"Approved {count(result.reviewed, 'record')}.")
    return next_step("see what is left", "second-review", case)


@command(PANEL)
def send_back(
    case: CaseArgument,
    refs: Refs,
    note: Annotated[str, typer.Option(help="What is wrong, for whoever reviews it next.")],
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Disagree with someone else's decisions, and return the records to the queue."""
    with opened(case, actor) as workspace:
        result = workspace.send_back(refs, note=note)
    if json:
        return print_json(result)
    say(f"Sent {count(result.reviewed, 'record')} back to the queue.")
    return next_step("see what is left", "second-review", case)
