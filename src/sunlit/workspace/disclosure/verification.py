"""Verifying a finished release again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, select

from sunlit.errors import BadInput, MissingDependency
from sunlit.leaks.redacted_texts import sought_in_pictures
from sunlit.records import Entry, merged
from sunlit.release import folders
from sunlit.release.copies import public_number
from sunlit.release.faults import Fault
from sunlit.workers import spread
from sunlit.workspace.disclosure.outgoing import under_review
from sunlit.workspace.store.case import Case, PathLike
from sunlit.workspace.store.tables import productions, redactions, released

if TYPE_CHECKING:
    from sunlit.release.verify import Approved


@dataclass(frozen=True, slots=True)
class Verified:
    ok: bool
    files: int
    """How many public files were read back."""
    faults: tuple[Fault, ...]


def verify(case: Case, out: PathLike, *, ocr: bool = False) -> Verified:
    """Read a release back, and compare it with what was approved then and is withheld now.

    With `ocr`, tesseract also searches the picture of every page for redacted text.
    """
    from sunlit.formats import programs
    from sunlit.release import bag, manifest, verify

    if ocr and not programs.tesseract():
        raise MissingDependency("Reading the pages with OCR needs tesseract. Install it.")
    public = folders.public_folder(Path(out))
    with case.reading() as connection:
        production = _likeliest(connection, public)
        now = {entry.number: entry for entry in under_review(connection)}
        outdated = list(_outdated(connection, production, now))
        sought = sought_in_pictures(now.values()) if ocr else ()
    approved = list(manifest.read(production.manifest))
    checks = spread(partial(verify.file_faults, public), approved)
    faults = list(chain.from_iterable(case.track(checks, "Reading files back", len(approved))))
    strays = verify.strays(public, (each.file for each in approved))
    faults += [Fault(name, "is no part of the release") for name in strays]
    if sought and not faults:
        faults += _legible(case, public, approved, sought, now)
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
    connection: Connection, production: Row[*tuple[Any, ...]], now: dict[int, Entry]
) -> Iterator[Fault]:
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


def _legible(
    case: Case,
    public: Path,
    approved: list["Approved"],
    sought: tuple[str, ...],
    now: dict[int, Entry],
) -> Iterator[Fault]:
    from sunlit.release.legibility import legible_boxes

    pages = [
        (each.file, page) for each in approved if each.pdf for page in range(each.pdf.pictures)
    ]
    found = spread(partial(legible_boxes, sought), ((public / file, page) for file, page in pages))
    tracked = case.track(found, "Reading pages with OCR", len(pages))
    for boxes, (file, page) in zip(tracked, pages, strict=True):
        for box in boxes:
            place = f"--page {page + 1} --box {' '.join(f'{side:.3f}' for side in box[1:])}"
            ref = now[int(Path(file).stem)].ref
            yield Fault(file, f"shows redacted text in its picture: cover {ref!r} with {place}")
