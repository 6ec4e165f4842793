"""Reading and exporting the audit log."""

from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.administration import PANEL
from sunlit.cli.app import Actor, CaseArgument, Json, command, opened
from sunlit.cli.output import SCREENFUL, print_json, say, table
from sunlit.errors import BadInput


@command(PANEL)
def audit(
    case: CaseArgument,
    by: Annotated[str, typer.Option(metavar="NAME", help="Only what this person did.")] = "",
    action: Annotated[str, typer.Option(help="Only this action, such as decide.")] = "",
    ref: Annotated[str, typer.Option(help="Only what names this record.")] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Export it all, as .csv or .jsonl.")
    ] = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Show who did what and when, newest first, or export the whole log."""
    if out:
        return _export(case, actor, out, filtered=bool(by or action or ref), json=json)
    with opened(case) as workspace:
        result = workspace.audit_trail(actor=by, action=action, ref=ref)
    if json:
        return print_json(result)
    rows = (
        (str(each.id), f"{each.at:%Y-%m-%d %H:%M}", each.actor, each.action, each.summary)
        for each in result.events
    )
    return table(["Event>", "When (UTC)", "Who", "Did", "Detail"], rows, SCREENFUL)


def _export(case: Path, actor: str | None, out: Path, *, filtered: bool, json: bool) -> None:
    from sunlit.files import write_whole

    if filtered:
        raise BadInput("An export holds the whole log, so that its chain can be checked.")
    if out.exists() or not out.parent.is_dir():
        raise BadInput(f"Name a new file in a folder that exists, which {out} is not.")
    with opened(case, actor) as workspace:
        write_whole(out, workspace.export_audit(out.suffix.lstrip(".")))
    return print_json({"file": out}) if json else say(f"The audit log is in {out}.")
