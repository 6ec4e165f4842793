"""The workbench."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, command
from sunlit.cli.output import say
from sunlit.errors import NotFound
from sunlit.web.site import PORT, Site

_TEAM = "For a team"


@command("Start")
def serve(
    case: CaseArgument,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = PORT,
    new: Annotated[bool, typer.Option("--new", help="Start an empty workspace.")] = False,
    scheme: Annotated[
        str | None, typer.Option(help="With --new: uk-foia (the default), us-foia or a file.")
    ] = None,
    actor: Actor = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on.", rich_help_panel=_TEAM)
    ] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option(help="The https address that people use.", rich_help_panel=_TEAM)
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A TLS certificate, as PEM.", rich_help_panel=_TEAM)
    ] = None,
    key: Annotated[
        Path | None, typer.Option(help="Its private key, as PEM.", rich_help_panel=_TEAM)
    ] = None,
    proxy: Annotated[
        str | None,
        typer.Option(metavar="IP", help="A proxy that provides TLS.", rich_help_panel=_TEAM),
    ] = None,
) -> None:
    """Start the workbench, in which people review in their browsers."""
    from sunlit.workspace import Workspace

    site = Site(host, port, url, certificate, key, proxy)
    if new:
        with Workspace(case) as workspace:
            workspace.create(scheme)
    elif not case.exists():
        raise NotFound(f"There is no workspace at {case}. Add --new to start an empty one.")
    run_workbench(case, site, actor)


def run_workbench(case: Path, site: Site | None = None, actor: str | None = None) -> None:
    """Serve until interrupted; by default, on any free port of this machine alone."""
    from sunlit.web import server
    from sunlit.workspace import Workspace

    site = site or Site(port=0)

    def announce(address: str) -> None:
        say("The workbench is at:" if site.shared else "Open this link. It signs you in, once:")
        say(f"  {address}", "bold cyan")
        say("Everything is saved as you go. Press Ctrl-C to stop.", "dim")

    # A service manager's request to stop must also end the workers and clear the uploads.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Workspace(case, actor=actor) as workspace:
        server.serve(workspace, site, announce)
