"""Converting documents with LibreOffice, which may neither follow links nor run macros."""

import os
import signal
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sunlit.errors import Unreadable
from sunlit.formats import programs
from sunlit.workers.confinement import progress

_SECONDS = 500
_USERS_FONTS = ("~/.fonts", "~/.local/share/fonts")
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "BlockUntrustedRefererLinks": "true",
        "DisableActiveContent": "true",
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
    },
    "Office.Calc/Content/Update": {"Link": "1"},  # Never. Writer numbers the choices otherwise.
    "Office.Writer/Content/Update": {"Link": "0"},
    # A proxy whose name cannot be parsed stops any request that the settings above let by.
    "Inet/Settings": {"ooInetProxyType": "2"}
    | {f"ooInet{scheme}ProxyName": "[" for scheme in ("HTTP", "HTTPS", "FTP")},
    "Office.Common/Filter/PDF/Export": {
        "ExportBookmarks": "false",
        "ExportFormFields": "false",
        "ExportNotes": "false",
        "UseTaggedPDF": "false",
    },
    "Office.Common/Save/Document": {"CreateBackup": "false"},
    "Office.Recovery/RecoveryInfo": {"Enabled": "false"},
}


def convert(data: bytes, source: str, target: str) -> bytes:
    """Convert a document between formats named by suffix. Call this only in a confined process."""
    if not (path := programs.libreoffice()):
        raise Unreadable("This format needs LibreOffice. Install it, and ingest the file again.")
    with TemporaryDirectory() as folder:
        (document := Path(folder, f"document.{source}")).write_bytes(data)
        result, office = Path(folder, "out", f"document.{target}"), _office(path)
        # Twice if it died, which may have been the fault of an earlier document.
        for _ in range(2):
            progress()
            office.run("--convert-to", target, "--outdir", str(result.parent), str(document))
            if result.exists():
                return result.read_bytes()
            if office.running:
                break
    raise Unreadable("LibreOffice cannot open it. It is damaged or locked.")


class _Office:
    """A LibreOffice that is kept running, since starting takes longer than most conversions.

    A second LibreOffice with the same profile hands its command to the first, and waits.
    """

    def __init__(self, path: str) -> None:
        self._profile = Path(mkdtemp())
        self._command = [path, f"-env:UserInstallation={self._profile.as_uri()}"]
        self._command += ["--headless", "--norestore", "--nolockcheck"]
        # So that it reads none of the user's settings, and lays pages out alike in every country.
        self._environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "TZ": "UTC"}
        self._environment |= dict.fromkeys(["HOME", "TMPDIR"], str(self._profile))
        self._resident: subprocess.Popen[bytes] | None = None
        (fonts := self._profile / ".fonts").mkdir()
        for number, own in enumerate(_USERS_FONTS):
            (fonts / str(number)).symlink_to(os.path.expanduser(own))
        (self._profile / "user").mkdir()
        (self._profile / "user" / "registrymodifications.xcu").write_text(_registry())

    def run(self, *arguments: str) -> None:
        ready = self._profile / "pid"
        if not self.running:
            ready.unlink(missing_ok=True)
            # An open document stops it from quitting after the first command.
            (blank := self._profile / "blank.rtf").write_text(r"{\rtf1}")
            self._resident = self._start("--view", str(blank), f"--pidfile={ready}")
            while self.running and not ready.exists():
                time.sleep(0.02)
        command = self._start(*arguments)
        try:
            command.wait(_SECONDS)
        except subprocess.TimeoutExpired:
            command.kill()
            os.kill(int(ready.read_text()), signal.SIGKILL)
            raise Unreadable(f"LibreOffice took more than {_SECONDS} seconds over it.") from None

    @property
    def running(self) -> bool:
        return self._resident is not None and self._resident.poll() is None

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*self._command, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env=self._environment,
        )


_office = cache(_Office)


def _registry() -> str:
    items = (
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for path, values in _SETTINGS.items()
        for name, value in values.items()
    )
    namespace = "http://openoffice.org/2001/registry"
    return f'<oor:items xmlns:oor="{namespace}">{"".join(items)}</oor:items>'
