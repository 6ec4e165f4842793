"""Redacting and deciding."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, say, table
from sunlit.cli.records import PANEL, OptionalRefs
from sunlit.records import Outcome
from sunlit.wording import count, some

if TYPE_CHECKING:
    from sunlit.workspace import Reopened

Ref = Annotated[str, typer.Argument(metavar="REF", help="The record.")]
OptionalRef = Annotated[str | None, typer.Argument(metavar="[REF]", help="The record.")]
CodeOption = Annotated[
    list[str], typer.Option("--code", metavar="CODE", help="The exemption. May be repeated.")
]
Reason = Annotated[str, typer.Option(help="Why, for the team's record. It is never released.")]


@command(PANEL)
def redact(
    case: CaseArgument,
    ref: OptionalRef = None,
    *,
    text: Annotated[str, typer.Option(help="Matched as whole words, in any case or wrapping.")],
    code: CodeOption,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="In all records, and those added later.")
    ] = False,
    reason: Reason = "",
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Withhold each occurrence of some text in a record, or in all records."""
    with opened(case, actor) as workspace:
        result = workspace.redact(ref, text, code, everywhere=everywhere, reason=reason)
    if json:
        return print_json(result)
    places = f"{count(result.redactions, 'place')} in {count(result.records, 'record')}"
    say(
        f"Redaction {result.id} withholds {places}."
        if result.id
        else f"Already withheld: {places}."
    )
    if result.partial:
        say("These longer words hold the text, and are not withheld:", "yellow")
        words = Counter(each.text for each in result.partial).most_common()
        first = {each.text: each.ref for each in reversed(result.partial)}
        table(
            ["Word", "Times>", "First in"],
            ((word, f"{n:,}", first[word]) for word, n in words),
            SCREENFUL,
        )
    if ref:
        return next_step("open what is left", "decide", case, "open", ref)
    return next_step("carry on reviewing", "queue", case)


@command(PANEL)
def unredact(
    case: CaseArgument,
    redaction: Annotated[int, typer.Argument(help="Its number, as `show` lists it.", max=2**31)],
    ref: OptionalRef = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Lift a redaction, in one record or wherever it applies."""
    with opened(case, actor) as workspace:
        result = workspace.unredact(redaction, ref)
    return (
        print_json(result)
        if json
        else _print_reopened(case, f"Lifted redaction {redaction}.", result)
    )


@command(PANEL)
def include(
    case: CaseArgument,
    ref: Ref,
    part: Annotated[str, typer.Argument(help="The hidden part's label, as `show` gives it.")],
    undo: Annotated[bool, typer.Option("--undo", help="Leave it out again.")] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Let a hidden part of a record go out with it."""
    with opened(case, actor) as workspace:
        result = workspace.include(ref, part, included=not undo)
    done = "It is left out." if undo else "It goes out if the record is opened."
    return print_json(result) if json else _print_reopened(case, done, result)


@command(PANEL)
def decide(
    case: CaseArgument,
    outcome: Annotated[
        Outcome,
        typer.Argument(
            metavar="OUTCOME", case_sensitive=False, help="open, close, retain or consult."
        ),
    ],
    refs: OptionalRefs = None,
    all: Annotated[bool, typer.Option("--all", help="Every undecided record.")] = False,
    code: CodeOption = [],  # noqa: B006
    reason: Reason = "",
    description: Annotated[
        str, typer.Option(help="What the public schedule says of the record.")
    ] = "",
    years: Annotated[int | None, typer.Option(help="The closure period.")] = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Open records less their redactions, or withhold them."""
    with opened(case, actor) as workspace:
        result = workspace.decide(
            outcome,
            refs or [],
            all=all,
            code=code,
            reason=reason,
            description=description,
            years=years,
        )
    if json:
        return print_json(result)
    say(f"{count(result.decided, 'record')} {outcome.past}.")
    if result.wants_reason:
        say(
            f"{some(result.wants_reason)} calls for a recorded reason: decide again with --reason.",
            "yellow",
        )
    if result.passed_over:
        say(f"Passed over {len(result.passed_over):,}, for a person to decide by name:")
        table(
            ["Record", "Why"], ((each.ref, each.reason) for each in result.passed_over), SCREENFUL
        )
        return next_step("read the first", "show", case, result.passed_over[0].ref)
    if all:
        return next_step("see if anything blocks a release", "conflicts", case)
    return next_step("carry on reviewing", "queue", case)


@command(PANEL)
def undecide(
    case: CaseArgument,
    refs: Annotated[list[str], typer.Argument(metavar="REF...", help="The records.")],
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Take decisions back, and return the records to the queue."""
    with opened(case, actor) as workspace:
        result = workspace.undecide(refs)
    if json:
        return print_json(result)
    say(f"Took back {count(result.decided, 'decision')}.")
    return next_step("carry on reviewing", "queue", case)


@command(PANEL)
def codes(case: CaseArgument, json: Json = False) -> None:
    """List the exemption codes of the workspace's scheme."""
    with opened(case) as workspace:
        scheme = workspace.codes()
    if json:
        return print_json(scheme)
    rows = (
        (each.code, each.title, each.label, "yes" * each.needs_reason) for each in scheme.exemptions
    )
    table(["Code", "Covers", "In public", "Needs a reason"], rows)
    return say(f"To change them, edit {case / 'scheme.toml'}.", "dim")


def _print_reopened(case: Path, done: str, result: "Reopened") -> None:
    say(done)
    if result.reopened:
        say(f"More would now go out than was opened, so decide again: {some(result.reopened)}.")
        next_step("read it", "show", case, result.reopened[0])
