"""Taking files in: finding them, reading them in parallel, and recording them batch by batch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from time import monotonic
from uuid import uuid4

from sqlalchemy import or_

from sunlit.errors import BadInput, Unreadable
from sunlit.formats import Found, Item, Reading, split, unpack
from sunlit.formats.files import walk
from sunlit.formats.items import LARGEST, TOO_LARGE
from sunlit.formats.rows import read_rows
from sunlit.records import Record
from sunlit.release.folders import NOT_PUBLIC, flush_to_disk
from sunlit.workers import load
from sunlit.workers.confinement import reason_for
from sunlit.workspace.index import words
from sunlit.workspace.intake.receipts import Arrival, Ingested, receive
from sunlit.workspace.store.case import Case, PathLike, Role, listed
from sunlit.workspace.store.catalogue import READABLE, among, catalogue
from sunlit.workspace.store.database import is_workspace
from sunlit.workspace.store.originals import Originals
from sunlit.workspace.store.tables import readings, records
from sunlit.workspace.store.versions import store

_BATCH, _BATCH_BYTES, _BATCH_SECONDS = 1000, 64 * 2**20, 5


@dataclass(frozen=True, slots=True)
class _Job:
    path: str
    """The ref that it should have."""
    item: Item
    text: str | None = None
    """Set where there is nothing to parse."""


def ingest(
    case: Case,
    *paths: PathLike | Iterable[PathLike],
    public: bool = False,
    rows: bool = False,
    scheme: PathLike | None = None,
) -> Ingested:
    """Add files and folders for review, or with `public` as what is already known.

    With `rows`, each file is a table whose rows (`ref`, `text`) are the records. What has been
    received before is passed over, so running this again finishes an interrupted ingest.
    """
    case.require(Role.APPROVER)
    files = _files([Path(path) for path in listed(*paths)], public)
    if rows:
        table = [row for _, path in files for row in read_rows(path)]
        jobs: Iterable[_Job] = (_Job(ref, Item("", text.encode()), text) for ref, text in table)
        jobs = case.track(jobs, "Reading rows", len(table))
    else:
        jobs = _jobs(case, files, public)
    case.create(scheme)
    total = Ingested()
    read = partial(_read, case.originals, public, uuid4().hex)
    arrivals = case.spread(read, _unseen(case, jobs, public), _size, into=case.originals.folder)
    for batch in _batches(arrivals):
        flush_to_disk()
        with case.change("ingest", Role.APPROVER) as change:
            total += receive(case, change, batch, public)
    words.catch_up(case)
    return total


def _files(paths: list[Path], public: bool) -> list[tuple[str, Path]]:
    def is_passed_over(folder: Path) -> bool:
        if public and (folder / NOT_PUBLIC).exists():
            raise BadInput(f"{folder} holds withheld material, and cannot be ingested as public.")
        return is_workspace(folder)

    for path in paths:
        if any(map(is_passed_over, [path.resolve(), *path.resolve().parents])):
            raise BadInput(f"{path} is part of a workspace. Name the files that you received.")
    files = [file for path in paths for file in walk(path, is_passed_over)]
    if not files:
        raise BadInput("There are no files to ingest. Name a file, or a folder that holds some.")
    return files


def _jobs(case: Case, files: list[tuple[str, Path]], public: bool) -> Iterator[_Job]:
    query = catalogue(records.c.path, readings.c.unreadable, records.c.public)
    with case.reading() as connection:
        rows = among(connection, query, records.c.path, (ref for ref, _ in files))
        refused = {row.path for row in rows if row.unreadable and row.public == public}
    for ref, path in case.track(files, "Reading files", len(files)):
        name = ref.rpartition("/")[2]
        try:
            if not path.is_file():
                raise Unreadable("It is a broken link or a device, not a file.")
            if (members := split(path)) is None:
                yield _Job(ref, _whole(name, path))
                continue
            yield from (_Job(f"{ref}#{member.name}", member) for member in members)
            if ref in refused:
                yield _Job(ref, _whole(name, path), "[Its contents are records of their own.]")
        except Exception as error:
            yield _Job(ref, _refused(name, path, error))


def _whole(name: str, path: Path) -> Item:
    if path.stat().st_size > LARGEST:
        return Item(name, b"", refusal=TOO_LARGE)
    return Item(name, path.read_bytes())


def _refused(name: str, path: Path, error: Exception) -> Item:
    """An unreadable item, with its bytes if they can be had, so that the original is kept."""
    if isinstance(error, OSError) and error.strerror:
        return Item(name, b"", refusal=f"It cannot be opened: {error.strerror}.")
    return Item(name, _whole(name, path).data if path.is_file() else b"", refusal=reason_for(error))


def _unseen(case: Case, jobs: Iterable[_Job], public: bool) -> Iterator[_Job]:
    """Leave out what is already here with its whole family read in full."""
    # The path is the only condition, or SQLite would choose an index that holds every record.
    known = catalogue(readings.c.original, *records.c["path", "family", "public", "parent"])
    wanting = catalogue(records.c.family).where(or_(~READABLE, readings.c.partial))
    remaining = iter(jobs)
    while batch := load(remaining, _BATCH // 10 + 1, _BATCH_BYTES, _size):
        with case.reading() as connection:
            found = among(connection, known, records.c.path, (job.path for job in batch))
            rows = [row for row in found if row.public == public and row.parent is None]
            again = among(connection, wanting, records.c.family, (row.family for row in rows))
            families = {row.family for row in again}
        done = {(row.path, row.original) for row in rows if row.family not in families}
        for job in batch:
            if not done or (job.path, sha256(job.item.data).hexdigest()) not in done:
                yield job


def _size(job: _Job) -> int:
    return len(job.item.data)


def _read(originals: Originals, public: bool, occasion: str, job: _Job) -> list[Arrival]:
    def arrival(path: str, found: Found) -> Arrival:
        reading = found.reading or Reading(Record.of(""))
        data = None if found.item.refusal and not found.item.data else found.item.data
        stored = store(
            originals,
            data,
            reading.record,
            public=public,
            layout=reading.layout,
            unreadable=found.reason,
        )
        members = tuple(arrival("#".join(member.path), member) for member in found.members)
        return Arrival(path, found.item.name, stored, members)

    if job.text is None:
        items = unpack(job.item, occasion)
    else:
        items = [Found((), job.item, Reading(Record.of(job.text)))]
    return [arrival("#".join([job.path, *found.path[1:]]), found) for found in items]


def _batches(arrivals: Iterable[list[Arrival]]) -> Iterator[list[Arrival]]:
    """Arrivals in batches that are quick to commit, and of which a crash loses little."""
    batch: list[Arrival] = []
    since = monotonic()
    for some in arrivals:
        batch += some
        if len(batch) >= _BATCH or monotonic() - since > _BATCH_SECONDS:
            yield batch
            batch, since = [], monotonic()
    if batch:
        yield batch
