"""The command line. A command parses its arguments, calls what is below, and shows the answer.

Commands import what they call inside their bodies, so that `--help` answers at once.
"""

import io
import os
import sys
from importlib import import_module
from pkgutil import walk_packages

from sunlit.cli.app import PANELS, app
from sunlit.workers import ONE_THREAD

for _module in walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
app.registered_commands.sort(key=lambda command: PANELS.index(str(command.rich_help_panel)))


def main() -> None:
    os.environ.update(ONE_THREAD | os.environ)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A record may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="sunlit")
