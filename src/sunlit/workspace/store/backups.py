"""Backups. A backup is itself a workspace, so restoring one is copying it back."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, insert, select

from sunlit.errors import Damaged
from sunlit.release.folders import require_empty, staged
from sunlit.workers import batched
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.integrity import check
from sunlit.workspace.store.tables import metadata, readings


@dataclass(frozen=True, slots=True)
class BackedUp:
    folder: Path
    originals: int
    events: int
    head: str


def backup(case: Case, out: PathLike, *, database: str | None = None) -> BackedUp:
    """Copy the workspace as it stood at one moment, while others go on working, and check the copy.

    The copy keeps its database in its own folder, or in the empty PostgreSQL `database`.
    """
    case.require(Role.ADMINISTRATOR)
    folder = Path(out).absolute()
    require_empty(folder)
    witnessed = case.witnessed()
    with (
        case.reading() as source,
        staged(folder) as staging,
        Case(staging, progress=case.progress) as copy,
    ):
        copy.create(case.path / "scheme.toml", database=database)
        with copy.writing() as target:
            _copy_tables(case, source, target)
        if witnessed:
            copy.witness(witnessed)
        kept = {
            digest
            for row in source.execute(select(*readings.c["original", "pdf", "boxes"]))
            for digest in row
            if digest
        }
        for digest in case.track(kept, "Copying originals", len(kept)):
            if case.originals.path(digest).exists():
                copy.originals.path(digest).parent.mkdir(0o700, parents=True, exist_ok=True)
                shutil.copy(case.originals.path(digest), copy.originals.path(digest))
        for built in (case.path / "releases").glob("[0-9]*"):
            shutil.copytree(built, staging / "releases" / built.name)
        checked = check(copy)
        if not checked.ok:
            raise Damaged(f"No backup was made, as it would not be sound. {checked.problems[0]}")
    return BackedUp(folder, checked.originals, checked.events, checked.head)


def _copy_tables(case: Case, source: Connection, target: Connection) -> None:
    tables = metadata.sorted_tables
    for table in case.track(tables, "Copying the database", len(tables)):
        rows = source.execute(
            select(table).order_by(*table.primary_key), execution_options={"yield_per": 1000}
        )
        for batch in batched((row._asdict() for row in rows), 1000):
            target.execute(insert(table), batch)
