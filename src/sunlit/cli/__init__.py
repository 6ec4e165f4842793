"""The command line. A command parses its arguments, calls what is below, and shows the answer.

Commands import what they call inside their bodies, so that `--help` answers at once.
"""

import io
import os
import sys
from importlib import import_module

from sunlit.cli.app import PANELS, app
from sunlit.workers import ONE_THREAD

_MODULES = [
    f"{__name__}.{name}"
    for name in (
        *("demo", "server", "doctor", "records", "decisions", "areas", "suggestions", "scores"),
        *("intake", "queue", "deadlines", "second_review", "mosaic", "releases", "administration"),
        *("audit_log", "users", "models", "answerers", "study_classify", "study_effort"),
        *("study_graph_mosaic", "study_links"),
    )
]
"""The modules that register commands, in the order that `--help` lists them within a panel."""

for _module in _MODULES:
    import_module(_module)
app.registered_commands.sort(
    key=lambda command: (
        PANELS.index(str(command.rich_help_panel)),
        _MODULES.index(command.callback.__module__),
    )
)


def main() -> None:
    os.environ.update(ONE_THREAD | os.environ)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A record may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="sunlit")
