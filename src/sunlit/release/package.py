"""Writing the three folders of a release."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path, PurePath

from sunlit.records import Entry, Scheme
from sunlit.release import pdf, sheets, verify
from sunlit.release.copies import Copy, copies, public_number
from sunlit.release.folders import private_folder
from sunlit.workers import spread


@dataclass(frozen=True, slots=True)
class Contents:
    """All that a release is made from."""

    entries: Sequence[Entry]
    scheme: Scheme
    original: Callable[[str], Path]
    """Where the bytes with a given hash are kept."""
    reports: dict[str, bytes]
    """Further files for `internal`, by name."""
    schedule_date: date | None = None


def write_public(folder: Path, contents: Contents) -> Iterator[None]:
    """Write and verify each public file. Yields as each record is finished."""
    (records := folder / "records").mkdir(parents=True)
    written = [
        _write(
            folder / "schedule.csv",
            sheets.as_csv(sheets.schedule(contents.entries, contents.scheme)),
        )
    ]
    for paths in spread(partial(_write_copy, records), copies(contents.entries, contents.scheme)):
        written += paths
        yield
    verify.verify_listing(folder, written)


def write_archive(folder: Path, contents: Contents) -> None:
    (originals := private_folder(folder) / "originals").mkdir()
    for entry in contents.entries:
        if entry.decision and entry.original:
            suffix = PurePath(entry.name).suffix
            name = public_number(entry.number) + (
                suffix if suffix[1:].isalnum() and len(suffix) < 9 else ""
            )
            shutil.copyfile(contents.original(entry.original), originals / name)
    (folder / "closures.csv").write_bytes(sheets.as_csv(_closures(contents)))


def write_internal(folder: Path, contents: Contents) -> None:
    private_folder(folder)
    reports = {"redactions.csv": sheets.as_csv(sheets.deletions(contents.entries))}
    for name, report in (reports | contents.reports).items():
        (folder / name).write_bytes(report)


def _closures(contents: Contents) -> Iterable[Sequence[object]]:
    header, *rows = sheets.decisions(contents.entries)
    return [(*header, "schedule date"), *((*row, contents.schedule_date) for row in rows)]


def _write_copy(folder: Path, copy: Copy) -> list[Path]:
    (document := folder / f"{copy.number}.pdf").write_bytes(pdf.render(copy))
    verify.verify_pdf(document, copy)
    return [document, _write(folder / f"{copy.number}.txt", f"{copy.text}\n".encode())]


def _write(path: Path, approved: bytes) -> Path:
    path.write_bytes(approved)
    verify.verify_bytes(path, approved)
    return path
