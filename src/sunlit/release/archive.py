"""The bag for an archive: originals, redacted copies, and The National Archives' metadata."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sunlit.records import Decision, Entry
from sunlit.release import bag, closures, sheets
from sunlit.release.closures import ASSUMED_YEARS, Closure
from sunlit.release.contents import Contents
from sunlit.release.folders import private_folder
from sunlit.release.listings import Listing, NumberedListing
from sunlit.wording import count

TRANSFER, HELD_BACK = "transfer", "held-back"

_HEADINGS = (
    *("filepath", "filename", "date last modified", "date of the record", "description"),
    *("former reference", "closure status", "closure start date", "closure period"),
    *("foi exemption code", "foi schedule date", "is filename closed", "alternate filename"),
    *("is description closed", "alternate description", "language", "translated filename"),
    *("copyright", "copyright details", "related material", "restrictions on use"),
    *("evidence provided by", "note"),
)
ACCEPTED_CODES = {
    *("23", "24", "26", "27(1)", "27(2)", "28", "29", "30(1)", "30(2)", "31", "32", "33", "34"),
    *("36", "38", "39", "40(2)", "41", "42", "43(1)", "43(2)", "44"),
    *(f"35(1)({each})" for each in "abcd"),
    *(f"37(1)({each})" for each in ("a", "aa", "ab", "ac", "ad", "b")),
    *(f"EIR 12(5)({each})" for each in "abcdefg"),
}
_LONGEST_DESCRIPTION = 7999


class _File(NamedTuple):
    """A file in the bag.

    It is named by number, since a catalogue shows even a closed file's name.
    """

    path: PurePosixPath
    source: Path
    digest: str
    dated: date | None
    decision: Decision
    closure: Closure | None = None


def write(
    folder: Path,
    contents: Contents,
    listed: Mapping[int, NumberedListing],
    public: Path,
    digests: Mapping[str, str],
) -> list[str]:
    """Write the bag, and give a note of each thing that the metadata lacks or assumes."""
    private_folder(folder)
    found = closures.closures_of(contents.entries, contents.scheme)
    is_british = any(each.code in ACCEPTED_CODES for each in contents.scheme.exemptions)
    files: list[_File] = []
    for entry in contents.entries:
        if entry.number in listed:
            listing, closure = listed[entry.number].listing, found[entry.number]
            copy = public / listing.pdf, digests[listing.pdf]
            files += _files(entry, listing, closure, copy, contents, is_british)
    for file in files:
        (path := folder / "data" / file.path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.source, path)
        # The archive reads the date last modified from the file, and the metadata must match.
        os.utime(path, (datetime.combine(_modified(file), time(12), UTC).timestamp(),) * 2)
    schedule = closures.schedule(contents.entries, found, contents.schedule_date)
    (folder / "closure-schedule.csv").write_bytes(sheets.as_csv(schedule))
    (folder / "originals.csv").write_bytes(sheets.as_csv(_originals(contents, listed)))
    if is_british:
        (folder / "metadata.csv").write_bytes(sheets.as_csv(_metadata(files, contents)))
    bag.seal(folder, {f"data/{file.path}": file.digest for file in files})
    return list(_notes(files, contents)) if is_british else []


def _files(
    entry: Entry,
    listing: Listing,
    closure: Closure,
    copy: tuple[Path, str],
    contents: Contents,
    is_british: bool,
) -> Iterator[_File]:
    """The files to transfer or hold back for one record.

    The original is open only if all of it is. It is closed only on grounds that are accepted.
    """
    if not (decision := entry.decision):
        return
    accepted = closure.years.keys() <= ACCEPTED_CODES or not is_british
    has_grounds = accepted if closure.years else not closure.unseen
    goes = bool(entry.original) and has_grounds and not closure.kept
    if entry.original:
        suffix = PurePosixPath(entry.name).suffix.lower()
        suffix = suffix if re.fullmatch(r"\.[a-z0-9]{1,4}", suffix) else ""
        yield _File(
            PurePosixPath(TRANSFER if goes else HELD_BACK, listing.number + suffix),
            contents.original(entry.original),
            entry.original,
            closures.own_date(entry, decision),
            decision,
            closure if closure.years else None,
        )
    if entry.opened and (closure.years or not goes):
        name = f"{listing.number}_R.pdf" if goes else f"{listing.number}.pdf"
        dated = closures.own_date(entry, decision) if listing.date else None
        yield _File(PurePosixPath(TRANSFER, name), *copy, dated, decision)


def _modified(file: _File) -> date:
    return file.dated or file.decision.at.date()


def _metadata(files: list[_File], contents: Contents) -> sheets.Rows:
    rows: list[tuple[object, ...]] = [_HEADINGS]
    for file in files:
        if file.path.parts[0] != TRANSFER:
            continue
        row: dict[str, object] = {
            "filepath": file.path,
            "filename": file.path.name,
            "date last modified": _modified(file),
            "date of the record": file.dated,
            "description": file.decision.description[:_LONGEST_DESCRIPTION],
            "closure status": "Closed" if file.closure else "Open",
            "is filename closed": "No",
            "is description closed": "No",
            "language": "English",
            "copyright": "Crown",
        }
        if file.closure:
            row |= {
                "closure start date": _modified(file),
                "closure period": ";".join(map(str, file.closure.years.values())),
                "foi exemption code": ";".join(file.closure.years),
                "foi schedule date": contents.schedule_date,
            }
        rows.append(tuple(map(row.get, _HEADINGS)))
    return rows


def _originals(contents: Contents, listed: Mapping[int, NumberedListing]) -> sheets.Rows:
    decided = (entry for entry in contents.entries if entry.number in listed)
    rows = ((listed[each.number].listing.number, each.ref, each.original) for each in decided)
    return [("record", "ref", "sha256"), *rows]


def _notes(files: list[_File], contents: Contents) -> Iterator[str]:
    closed = [file for file in files if file.closure and file.path.parts[0] == TRANSFER]
    if closed and not contents.schedule_date:
        yield (
            f"The archive's metadata lacks the schedule date of {count(len(closed), 'closed file')}"
            ", which The National Archives requires. Once the closures are approved, release "
            "again with --schedule-date."
        )
    if assumed := sum(bool(file.closure and file.closure.assumed) for file in closed):
        yield (
            f"No closure period was given for {count(assumed, 'closed file')}, so the metadata "
            f"says {ASSUMED_YEARS} years. Decide with --years, or set years in scheme.toml."
        )
    if undated := sum(not file.dated for file in closed):
        yield f"For {count(undated, 'closed file')} with no date, closure runs from the decision."
    if held := Counter(file.path.parts[0] for file in files)[HELD_BACK]:
        yield (
            f"The archive's metadata leaves out {count(held, 'original')}, in data/{HELD_BACK}: "
            "each holds hidden, withheld or undecided matter that no accepted exemption covers. "
            "Where one is opened, its public copy is transferred instead."
        )
