"""The folder for the team: what was withheld, why, and by whom."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from sunlit import fonts, reports
from sunlit.records import Entry, Scheme
from sunlit.release import closures, documents, sheets
from sunlit.release.contents import Contents
from sunlit.release.copies import applied, public_number
from sunlit.release.folders import private_folder
from sunlit.release.listings import NumberedListing
from sunlit.release.package import Production
from sunlit.wording import count, some

_FONTS = "missing-fonts.csv"
_VAUGHN = (
    *("Pages", "Record", "Date", "Type", "Description", "Withheld", "Exemption"),
    *("Justification", "Foreseeable harm", "Segregability"),
)


def write(folder: Path, contents: Contents, planned: Production) -> list[str]:
    """Write the folder, and give any note for whoever builds the release."""
    private_folder(folder)
    index = list(_vaughn(contents, planned.listed))
    files = {
        "decisions.csv": sheets.as_csv(_decisions(contents.entries)),
        "redactions.csv": sheets.as_csv(_deletions(contents.entries)),
        "vaughn-index.csv": sheets.as_csv([_VAUGHN, *index]),
        "vaughn-index.html": _vaughn_report(index).html().encode(),
    }
    notes = []
    if lacking := planned.lacking_a_font:
        rows = ((public_number(entry.number), entry.ref) for entry in lacking)
        files[_FONTS] = sheets.as_csv([("record", "ref"), *rows])
        notes.append(
            f"No font here has some letters of {some([entry.ref for entry in lacking], 20)}, so "
            f"the PDFs cannot show them (internal/{_FONTS}). {fonts.REMEDY}, ingest any Office "
            "files among these again, and build the release again."
        )
    for name, data in {**files, **contents.reports}.items():
        (folder / name).write_bytes(data)
    (marked := folder / "marked-up").mkdir()
    redacted = (entry for entry in contents.entries if entry.opened and applied(entry))
    jobs = ((entry, contents.layouts.get(entry.version)) for entry in redacted)
    list(contents.spread(partial(_mark_up, marked, contents.scheme), jobs, into=marked))
    return notes


def _mark_up(folder: Path, scheme: Scheme, job: tuple[Entry, documents.LayoutFiles | None]) -> None:
    entry, source = job
    documents.write_marked_up(folder / f"{public_number(entry.number)}.pdf", entry, source, scheme)


def _decisions(entries: Iterable[Entry]) -> Iterator[Sequence[object]]:
    yield "record", "ref", "sha256", "outcome", "codes", "years", "reason", "by", "at"
    for entry in entries:
        if made := entry.decision:
            record = public_number(entry.number), entry.ref, entry.original
            grounds = made.outcome, ";".join(made.codes), made.years, made.reason
            yield *record, *grounds, made.by, made.at.isoformat(timespec="seconds")


def _deletions(entries: Iterable[Entry]) -> Iterator[Sequence[object]]:
    yield "record", "ref", "start", "end", "box on page", "codes", "reason", "text"
    for entry in entries:
        for each in entry.deletions if entry.opened else ():
            place = (None, None, each.box.page + 1) if each.box else (each.start, each.end, None)
            grounds = ";".join(each.codes), each.reason
            text = entry.record.text[each.start : each.end]
            yield public_number(entry.number), entry.ref, *place, *grounds, text


def _vaughn(contents: Contents, listed: Mapping[int, NumberedListing]) -> Iterator[Sequence[str]]:
    """A row for each exemption claimed in each record, and for what is withheld without one."""
    for entry in contents.entries:
        if not (decision := entry.decision):
            continue
        bates, deletions = listed[entry.number].bates, applied(entry)
        made = closures.own_date(entry, decision)
        record = (
            str(bates),
            public_number(entry.number),
            made.isoformat() if made else "Undated",
            entry.record.format,
            decision.description,
        )
        grounds = [decision] if entry.withheld else deletions
        for code, places in Counter(c for each in grounds for c in each.codes or [""]).items():
            extent = "In full" if entry.withheld else f"In part: {count(places, 'deletion')}"
            rest = "" if entry.withheld else "The rest of the record is released."
            exemption = code and f"{code}: {contents.scheme[code].title}"
            yield *record, extent, exemption, closures.reasons(entry, code), "", rest


def _vaughn_report(rows: Sequence[Sequence[str]]) -> reports.Report:
    filled = [[cell or "To be completed" for cell in row] for row in rows]
    return reports.Report(
        "Vaughn index (draft)",
        [
            "This draft gives the reviewers' own reasons, and the dates of withheld records. "
            "Counsel must complete it, and check it, before it is filed.",
            reports.Table(count(len(rows), "withholding"), _VAUGHN, filled),
        ],
    )
