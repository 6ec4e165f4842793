"""Verifying a finished release again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, select

from sunlit.errors import BadInput
from sunlit.records import merged
from sunlit.release import folders
from sunlit.release.copies import public_number
from sunlit.release.faults import Fault
from sunlit.workers import spread
from sunlit.workspace.case import Case, PathLike
from sunlit.workspace.production_tables import productions
from sunlit.workspace.proposal import propose
from sunlit.workspace.tables import redactions, released


@dataclass(frozen=True, slots=True)
class Verified:
    ok: bool
    files: int
    """How many public files were read back."""
    faults: tuple[Fault, ...]


def verify(case: Case, out: PathLike) -> Verified:
    """Read a release back, and compare it with what was approved then and is withheld now."""
    from sunlit.release import bag, manifest, verify

    public = folders.public_folder(Path(out))
    with case.reading() as connection:
        production = _likeliest(connection, public)
        outdated = list(_outdated(case, connection, production))
    approved = list(manifest.read(production.manifest))
    checks = spread(partial(verify.file_faults, public), approved)
    faults = list(chain.from_iterable(case.track(checks, "Reading files back", len(approved))))
    strays = verify.strays(public, (each.file for each in approved))
    faults += [Fault(name, "is no part of the release") for name in strays]
    if (archive := Path(out, "archive")).is_dir():
        faults += bag.faults(archive)
    return Verified(not faults + outdated, len(approved), (*faults, *outdated))


def _likeliest(connection: Connection, public: Path) -> Row[*tuple[Any, ...]]:
    """The release that the folder is, or else the one that it differs from least."""
    from sunlit.release import manifest, site

    found = set(folders.digests(public).items())
    best, fewest = None, 0
    for row in connection.execute(select(productions).order_by(productions.c.id.desc())):
        approved = {(each.file, each.sha256) for each in manifest.read(row.manifest)}
        is_related = any(file != site.SCRIPT for file, _ in found & approved)
        if is_related and (best is None or len(found ^ approved) < fewest):
            best, fewest = row, len(found ^ approved)
        if best and not fewest:
            break
    if best is None:
        raise BadInput(f"{public} is not a release of this workspace.")
    return best


def _outdated(
    case: Case, connection: Connection, production: Row[*tuple[Any, ...]]
) -> Iterator[Fault]:
    now = {entry.number: entry for entry in propose(case, connection).entries}
    later = set(
        connection.scalars(select(redactions.c.id).where(redactions.c.event > production.event))
    )
    for row in connection.execute(select(released).where(released.c.release == production.release)):
        entry = now[row.record]
        shown = merged(entry.shown())
        has_shrunk = (
            entry.version == row.version and merged([*shown, *map(tuple, row.shown)]) != shown
        )
        is_covered = any(
            each.redaction in later and (each.box or entry.version != row.version)
            for each in entry.deletions
        )
        if entry.withheld or has_shrunk or is_covered:
            yield Fault(
                f"records/{public_number(entry.number)}.pdf",
                "shows what has been withheld since this release was built",
            )
