"""What a running workbench holds in memory. All of it can be lost without loss."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Self

from sunlit.web.site import Site
from sunlit.workspace import Workspace


class OwnerPass:
    """The one-time link and its session, which admit whoever can read the terminal."""

    def __init__(self, *, offered: bool) -> None:
        self.link = secrets.token_urlsafe(32) if offered else None
        self._session: str | None = None
        self._lock = Lock()

    def redeem(self, link: str) -> str | None:
        with self._lock:
            if not _same(link, self.link):
                return None
            self.link, self._session = None, secrets.token_urlsafe(32)
            return self._session

    def admits(self, session: str) -> bool:
        return _same(session, self._session)

    def revoke(self) -> None:
        self._session = None


class Workbench:
    """A server's state: the workspace, its background jobs and a folder for uploads."""

    def __init__(self, workspace: Workspace, site: Site) -> None:
        self.workspace, self.site = workspace, site
        self.owner = OwnerPass(offered=not site.shared)
        self._scratch = TemporaryDirectory(prefix="sunlit-passing-")
        self.scratch = Path(self._scratch.name)
        """A private folder for files on their way in or out."""
        self.jobs = workspace.jobs(self.scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.jobs.stop()
        self._scratch.cleanup()

    @property
    def address(self) -> str:
        link = f"/sign-in?link={self.owner.link}" if self.owner.link else "/"
        return self.site.origin + link


def _same(given: str, secret: str | None) -> bool:
    return secret is not None and secrets.compare_digest(given.encode(), secret.encode())
