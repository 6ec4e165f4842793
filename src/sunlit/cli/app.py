"""The application, and the arguments that commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ParamSpec

import typer

from sunlit import __version__
from sunlit.cli.output import fail, progress
from sunlit.errors import StorageError, SunlitError

if TYPE_CHECKING:
    from sunlit.workspace import Workspace

P = ParamSpec("P")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

study = typer.Typer(no_args_is_help=True, help="Run the papers' experiments on your own data.")
train = typer.Typer(no_args_is_help=True, help="Train a model on your own data.")
app.add_typer(study, name="study", rich_help_panel="Research")
app.add_typer(train, name="train", rich_help_panel="Research")

PANELS = ("Start", "Bring in", "Plan", "Review", "Mosaic", "Release", "Look after", "Research")
"""The sections of `--help`, in the order of the work."""

CaseArgument = Annotated[Path, typer.Argument(metavar="CASE", help="The workspace folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Actor = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Who the audit log names; by default, your login."),
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")
]
ClusterOption = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Send the work to this Dask scheduler."),
]
ReportFolder = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="Write an HTML report here.")
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sunlit {__version__}")
        raise typer.Exit


@app.callback()
def _sunlit(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Sensitivity review: find what is sensitive, order the work, release without leaks.

    Start with `sunlit demo`.
    """


def command(
    panel: str | None = None, *, name: str | None = None, group: typer.Typer = app
) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Register a command, whose errors become one message and an exit status."""

    def register(function: Callable[P, None]) -> Callable[P, None]:
        @wraps(function)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
            try:
                function(*args, **kwargs)
            except SunlitError as error:
                fail(error)
            except BrokenPipeError:
                raise
            except OSError as error:
                where = f" ({error.filename})" if error.filename else ""
                fail(StorageError(f"{error.strerror or error}{where}."))

        return group.command(name, rich_help_panel=panel)(guarded)

    return register


@contextmanager
def opened(
    case: Path, actor: str | None = None, cluster: str | None = None
) -> Iterator["Workspace"]:
    """The workspace, with a progress bar for as long as it is in use."""
    from sunlit.workspace import Workspace

    with (
        progress() as report,
        Workspace(case, actor=actor, progress=report, cluster=cluster) as workspace,
    ):
        yield workspace
