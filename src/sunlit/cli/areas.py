"""Redacting by area."""

import re
from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.decisions import CodeOption, Reason, Ref
from sunlit.cli.output import next_step, print_json, say
from sunlit.cli.records import PANEL
from sunlit.errors import BadInput
from sunlit.wording import count

_RANGE = re.compile(r"\s*(\d{1,5})\s*(?:-\s*(\d{1,5})\s*)?")


@command(PANEL)
def cover(
    case: CaseArgument,
    ref: Ref,
    *,
    pages: Annotated[str, typer.Option("--page", "--pages", help="From 1, as 3 or 1,4-6.")],
    box: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(
            metavar="LEFT TOP RIGHT BOTTOM",
            help="Only this area of each page, in fractions from 0 to 1.",
        ),
    ] = None,
    code: CodeOption,
    reason: Reason = "",
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Withhold whole pages, or a box on a page: a signature, a photograph, handwriting."""
    chosen = sorted({page for each in pages.split(",") for page in _pages(each)})
    with opened(case, actor) as workspace:
        result = workspace.cover(ref, chosen, code, box=box, reason=reason)
    if json:
        return print_json(result)
    what = f"{'the box, with its text, on ' if box else ''}{count(len(chosen), 'page')}"
    say(f"Redaction {result.id} withholds {what}." if result.id else f"Already withheld: {what}.")
    return next_step("read what is left", "show", case, ref)


def _pages(typed: str) -> range:
    found = _RANGE.fullmatch(typed)
    if not found or not (pages := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise BadInput("Give pages as numbers and ranges, such as 3 or 1,4-6.")
    return pages
