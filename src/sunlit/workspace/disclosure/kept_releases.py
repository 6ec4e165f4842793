"""Releases that are kept in the workspace, for a team that works only in the browser."""

import shutil
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import exists, func, select

from sunlit.errors import Damaged, NotFound, choose
from sunlit.release.folders import fingerprint
from sunlit.workspace.disclosure.releases import Published, Released, publish, release
from sunlit.workspace.disclosure.verification import Verified, verify
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.tables import events, publications, released, releases

PARTS = {"public": Role.APPROVER, "archive": Role.ADMINISTRATOR, "internal": Role.ADMINISTRATOR}
"""The folders of a release, and who may take each away."""


@dataclass(frozen=True, slots=True)
class BuiltRelease:
    number: int
    at: datetime
    by: str
    released: int
    published: bool
    fingerprint: str
    kept: bool
    """False if it was written to a folder of someone's choosing."""


@dataclass(frozen=True, slots=True)
class Releases:
    releases: tuple[BuiltRelease, ...]
    """Newest first."""


@dataclass(frozen=True, slots=True)
class Built:
    """The result of building a release to keep in the workspace."""

    number: int | None
    """None if the release was blocked."""
    result: Released


def build_release(case: Case, *, schedule_date: date | None = None) -> Built:
    """Build and verify a release, and keep it in the workspace under its number."""
    case.require(Role.APPROVER)
    (folder := case.path / "releases").mkdir(0o700, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as draft:
        result = release(case, Path(draft, "release"), schedule_date=schedule_date)
        if result.folder is None:
            return Built(None, result)
        mine = fingerprint(result.folder / "public")
        number = next(
            b.number for b in built_releases(case).releases if b.fingerprint == mine and not b.kept
        )
        return Built(number, replace(result, folder=result.folder.rename(_home(case, number))))


def built_releases(case: Case) -> Releases:
    """Every release that has been built."""
    query = select(
        releases.c.id.label("number"),
        events.c.at,
        events.c.actor.label("by"),
        select(func.count()).where(released.c.release == releases.c.id).label("released"),
        exists().where(publications.c.release == releases.c.id).label("published"),
        releases.c.fingerprint,
    ).join_from(releases, events)
    with case.reading() as connection:
        rows = connection.execute(query.order_by(releases.c.id.desc()))
        return Releases(
            tuple(
                BuiltRelease(**row._asdict(), kept=_home(case, row.number).is_dir()) for row in rows
            )
        )


def kept_release(case: Case, number: int) -> BuiltRelease:
    case.require(Role.APPROVER)
    for each in built_releases(case).releases:
        if each.number == number and each.kept:
            return each
    raise NotFound(f"Release {number} is not kept in this workspace.")


def verify_kept(case: Case, number: int) -> Verified:
    return verify(case, _home(case, kept_release(case, number).number))


def publish_kept(case: Case, number: int) -> Published:
    return publish(case, _home(case, kept_release(case, number).number))


def pack_kept(case: Case, number: int, part: str, into: Path) -> Path:
    """Zip one folder of a kept release, so that nothing withheld shares a file with `public`."""
    role = choose(PARTS, part, "part of a release")
    case.require(role)
    folder, part = _home(case, number), part.strip().lower()
    if kept_release(case, number).fingerprint != fingerprint(folder / "public"):
        raise Damaged(f"Release {number} has been changed since it was verified. Build another.")
    case.progress("Packing", 0, None)
    packed = shutil.make_archive(str(into / f"release-{number}-{part}"), "zip", folder, part)
    with case.change("download", role) as change:
        change.detail = {"release": number, "part": part}
    return Path(packed)


def _home(case: Case, number: int) -> Path:
    return case.path / "releases" / str(number)
