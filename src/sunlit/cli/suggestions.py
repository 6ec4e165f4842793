"""Acting on suggestions, and telling Sunlit what to suggest."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.output import next_step, print_json, say, table
from sunlit.cli.records import OptionalRefs
from sunlit.wording import count

PANEL = "Review"


@command(PANEL)
def watch(
    case: CaseArgument,
    terms: Annotated[list[str] | None, typer.Argument(metavar="TERM...")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="TABLE", help="A table with a column `term`.")
    ] = None,
    ignore: Annotated[bool, typer.Option("--ignore", help="Never suggest these.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take these off the lists.")] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Suggest these names or phrases wherever they stand. With none, list them."""
    from sunlit.formats.tables import read_table

    rows = read_table(source, ["term"]) if source else []
    given = [*(terms or ()), *(row["term"] for row in rows if row["term"])]
    with opened(case, actor) as workspace:
        result = workspace.watch(given, ignore=ignore, remove=remove)
    if json:
        return print_json(result)
    lists = {"always": result.terms, "never": result.ignored}
    table(["Term", "Suggested"], ((term, when) for when, each in lists.items() for term in each))
    return say(
        f"Watching {count(len(result.terms), 'term')}, and ignoring {len(result.ignored):,}."
    )


@command(PANEL)
def dismiss(
    case: CaseArgument,
    ref: Annotated[str, typer.Argument(help="The record.")],
    text: Annotated[str, typer.Option(help="The whole text of the suggestion.")],
    undo: Annotated[bool, typer.Option("--undo", help="List it again.")] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Stop suggesting a text in one record."""
    with opened(case, actor) as workspace:
        result = workspace.dismiss(ref, text, dismissed=not undo)
    if json:
        return print_json(result)
    return say(f"{'Restored' if undo else 'Dismissed'} {count(result.dismissed, 'suggestion')}.")


@command(PANEL)
def redact_suggested(
    case: CaseArgument,
    kind: Annotated[list[str], typer.Option(help="As `show` names it: email, phone, person…")],
    code: Annotated[list[str], typer.Option(help="The exemption.")],
    refs: OptionalRefs = None,
    all: Annotated[bool, typer.Option("--all", help="Every undecided record.")] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Withhold every suggestion of some kinds."""
    with opened(case, actor) as workspace:
        result = workspace.redact_suggested(refs or [], kinds=kind, code=code, all=all)
    if json:
        return print_json(result)
    say(f"Withheld {count(result.redactions, 'passage')} in {count(result.records, 'record')}.")
    return next_step("if that was a mistake", "unredact", case, result.id) if result.id else None
