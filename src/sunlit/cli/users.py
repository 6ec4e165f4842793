"""Accounts for the workbench, and their sessions and tokens."""

import sys
from typing import Annotated

import typer

from sunlit.cli.administration import PANEL
from sunlit.cli.app import Actor, CaseArgument, Json, app, command, opened
from sunlit.cli.output import next_step, print_json, say, table
from sunlit.wording import count

user = typer.Typer(no_args_is_help=True, help="Manage who may sign in to the workbench.")
app.add_typer(user, name="user", rich_help_panel=PANEL)

AccountName = Annotated[str, typer.Argument(metavar="NAME", help="The account.")]
_ROLE = "reviewer, approver or administrator."


@command(group=user)
def add(
    case: CaseArgument,
    name: AccountName,
    role: Annotated[str, typer.Option(help=_ROLE)] = "reviewer",
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Make an account. Its password is asked for, or read from standard input."""
    with opened(case, actor) as workspace:
        before = workspace.team().accounts
    password = _new_password()
    with opened(case, actor) as workspace:
        result = workspace.add_user(name, password, role)
    if json:
        return print_json(result)
    say(f"Added {result.name} as {result.role}.")
    if len(before) == 1:
        say("With two accounts, second review applies, unless `sunlit configure` turns it off.")
    return next_step("start the workbench", "serve", case)


@command(group=user, name="list")
def list_users(case: CaseArgument, json: Json = False) -> None:
    """List the accounts."""
    with opened(case) as workspace:
        result = workspace.team()
    if json:
        return print_json(result)
    if not result.accounts:
        say("There are no accounts.")
        return next_step("make one", "user", "add", case, "NAME")
    rows = ((a.name, a.role, "active" if a.active else "suspended") for a in result.accounts)
    return table(["Name", "Role", "State"], rows)


@command(group=user, name="set")
def set_user(
    case: CaseArgument,
    name: AccountName,
    role: Annotated[str | None, typer.Option(help=_ROLE)] = None,
    active: Annotated[
        bool | None, typer.Option("--active/--suspended", help="Whether it may sign in.")
    ] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new one.")] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Change an account's role or password, or suspend it."""
    new = _new_password() if password else None
    with opened(case, actor) as workspace:
        result = workspace.change_user(name, role=role, active=active, password=new)
    if json:
        return print_json(result)
    return say(f"{result.name}: {result.role}, {'active' if result.active else 'suspended'}.")


@command(group=user)
def token(
    case: CaseArgument,
    name: AccountName,
    label: Annotated[str, typer.Option(help="What it is for.")] = "command line",
    days: Annotated[int, typer.Option(help="How long it lasts.")] = 90,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Print a new token, with which a script uses the HTTP API as this account."""
    with opened(case, actor) as workspace:
        result = workspace.issue_token(label, name=name, days=days)
    return print_json(result) if json else say(result.secret)


@command(group=user)
def sessions(case: CaseArgument, json: Json = False) -> None:
    """List the sessions and tokens in force."""
    with opened(case) as workspace:
        result = workspace.credentials_in_force()
    if json:
        return print_json(result)
    rows = (
        (each.id, each.name, each.kind, each.label, f"{each.expires:%Y-%m-%d %H:%M} UTC")
        for each in result.credentials
    )
    table(["Id", "Account", "Kind", "From or for", "Until"], rows)
    return say(f"{len(result.credentials):,} in force.", "dim")


@command(group=user)
def revoke(
    case: CaseArgument,
    which: Annotated[str, typer.Argument(metavar="ID|NAME", help="One, or all of an account's.")],
    actor: Actor = None,
    json: Json = False,
) -> None:
    """End sessions and tokens at once."""
    with opened(case, actor) as workspace:
        result = workspace.revoke(which)
    if json:
        return print_json(result)
    return say(f"Ended {count(result.revoked, 'session or token', 'sessions and tokens')}.")


def _new_password() -> str:
    """Never an argument, which others on the machine could see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
