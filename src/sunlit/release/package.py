"""Writing the folder that anyone may have, and verifying each file as it is written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import chain, tee
from pathlib import Path
from typing import NamedTuple

from sunlit import fonts
from sunlit.errors import Leak
from sunlit.records import Box, Entry
from sunlit.release import bates, documents, sheets, site, verify
from sunlit.release.canvas import Canvas
from sunlit.release.contents import Contents
from sunlit.release.copies import Copy, attachments_by_parent, copy_of
from sunlit.release.documents import PAGES_AT_ONCE, Burner, Mapper, Printout
from sunlit.release.faults import require_none
from sunlit.release.folders import digest_of
from sunlit.release.listings import Listing, NumberedListing, released_listing, withheld_listing
from sunlit.release.pages import PublicPage
from sunlit.release.verify import Approved, Expected
from sunlit.workers import batched

_LONG = 4 * PAGES_AT_ONCE
"""A record with more pages of its own is shared among the cores."""


@dataclass(frozen=True, slots=True)
class Production:
    """The listing and the page numbers of each decided record, by its number, in page order."""

    listed: dict[int, NumberedListing]
    fresh: dict[str, bates.Issue]
    lacking_a_font: list[Entry]
    """The records with letters that their PDFs spell out, or show as empty boxes."""


class _Job(NamedTuple):
    listed: NumberedListing
    document: Printout
    black: list[Box]


class _Written(NamedTuple):
    listed: NumberedListing
    files: list[Approved]
    words: str


def plan(contents: Contents, prefix: str, issued: Mapping[str, bates.Issue]) -> Production:
    families: dict[int | None, int] = {}
    for entry in contents.entries:
        families[entry.number] = families.get(entry.parent, entry.number)
    decided = [entry for entry in contents.entries if entry.decision]
    drafts, counted = tee(_drafts(decided, contents))
    page_counts = contents.spread(documents.pages_of, (copy for _, copy, _ in counted))
    listings, counts, lacking = {}, [], []
    for (entry, copy, listing), pages in zip(drafts, page_counts, strict=True):
        looks = entry.version, entry.shown(), [each.box for each in entry.deletions if each.box]
        content = sha256(f"{looks if entry.opened else ''}{copy.text}".encode()).hexdigest()
        counts.append(bates.PageCount(entry.number, families[entry.number], pages, content))
        listings[entry.number] = listing
        has_boxes = entry.opened and fonts.DRAWN_WITHOUT in entry.record.gaps
        if has_boxes or fonts.lacks_a_font("".join(map(str, copy.unpaged))):
            lacking.append(entry)
    numbering = bates.number(counts, prefix, issued)
    # A released record says what it is attached to. Withheld records say nothing of each other.
    known = {families[entry.number] for entry in decided if entry.opened}
    listed = {}
    for number, own in sorted(numbering.records.items(), key=lambda each: each[1].first):
        family = numbering.families[number]
        is_told = family != own and families[number] in known
        listed[number] = NumberedListing(listings[number], own, family if is_told else None)
    return Production(listed, numbering.fresh, lacking)


def write(
    folder: Path, contents: Contents, planned: Production, report: Callable[[int, int], None]
) -> Iterator[Approved]:
    """Write the public folder, giving each file once verified. `report` is told the pages done."""
    done, total = 0, sum(each.bates.pages for each in planned.listed.values())

    def advance(pages: int) -> None:
        nonlocal done
        report(done := done + pages, total)

    folder.mkdir()
    files = {}
    for approved in _files(folder, contents, planned, advance):
        files[approved.file] = approved.sha256
        yield approved
    # A file may have been verified on another machine, and some time ago.
    for file, digest in files.items():
        require_none(verify.file_faults(folder, Approved(file, digest)))
    if strays := verify.strays(folder, files):
        raise Leak(
            f"Verification failed: the public folder has {len(strays):,} files too many. "
            "Nothing was released."
        )


def _files(
    folder: Path, contents: Contents, planned: Production, advance: Callable[[int], None]
) -> Iterator[Approved]:
    parts: list[str] = []
    for batch in batched(_records(folder, contents, planned, advance), site.RECORDS_IN_A_PART):
        yield from chain.from_iterable(each.files for each in batch)
        parts.append(site.part_name(len(parts) + 1))
        yield _put(folder, parts[-1], site.part((each.listed, each.words) for each in batch))
    records = list(planned.listed.values())
    yield _put_table(folder, "schedule.csv", sheets.CSV, sheets.schedule(records))
    yield _put_table(folder, "production.dat", sheets.DAT, sheets.concordance(records))
    yield _put_table(folder, "production.opt", sheets.OPT, sheets.opticon(records))
    if contents.facts:
        yield _put_table(folder, "facts.tsv", sheets.TSV, contents.facts)
    yield _put(folder, site.SCRIPT, site.script())
    for file, html, rows in site.pages(records, parts, len(contents.facts)):
        yield _put(folder, file, html)
        require_none(verify.table_faults(file, site.read_cells(html), rows))


def _drafts(entries: Iterable[Entry], contents: Contents) -> Iterator[tuple[Entry, Copy, Listing]]:
    attachments = attachments_by_parent(contents.entries)
    for entry in entries:
        if entry.opened:
            copy = copy_of(entry, attachments[entry.number], contents.scheme)
            listing = released_listing(entry, copy, contents.scheme)
            require_none(verify.copy_faults(entry, copy, listing))
        else:
            listing = withheld_listing(entry, contents.scheme)
            copy = documents.slip_sheet(listing.number, listing.exemptions, listing.description)
        yield entry, copy, listing


def _records(
    folder: Path, contents: Contents, planned: Production, advance: Callable[[int], None]
) -> Iterator[_Written]:
    def sharing(burn: Burner, batches: Iterable[list[PublicPage]]) -> Iterator[list[Canvas]]:
        for canvases in contents.spread(burn, batches):
            yield canvases
            advance(len(canvases))

    short: list[Entry] = []
    long: list[Entry] = []
    for entry in contents.entries:
        if entry.decision:
            (long if entry.opened and len(entry.record.pages) > _LONG else short).append(entry)
    jobs = _jobs(short, contents, planned)
    for written in contents.spread(partial(_write_record, folder), jobs, into=folder):
        yield written
        advance(written.listed.bates.pages)
    for job in _jobs(long, contents, planned):
        yield _write_record(folder, job, sharing)
        advance(job.document.pages - len(job.document.own_pages))


def _jobs(entries: Iterable[Entry], contents: Contents, planned: Production) -> Iterator[_Job]:
    for entry, copy, _ in _drafts(entries, contents):
        listed = planned.listed[entry.number]
        numbers = listed.bates
        if copy.own_pages:
            source = contents.layouts[entry.version]
            areas = source.areas(entry)
            own_pages = tuple(documents.public_pages(entry, areas, contents.scheme))
            document = Printout(copy, numbers.pages, numbers, source.pdf, own_pages)
            yield _Job(listed, document, verify.black_areas(entry, areas))
        else:
            yield _Job(listed, Printout(copy, numbers.pages, numbers), [])


def _write_record(folder: Path, job: _Job, mapper: Mapper = map) -> _Written:
    listed, document, black = job
    listing = listed.listing
    (path := folder / listing.pdf).parent.mkdir(exist_ok=True)
    files, words = [], ""
    if listing.released:
        documents.write_copy(path, document, mapper)
        text = f"{document.copy.text}\n"
        files.append(_put(folder, listing.text, text.encode()))
        words = site.searchable(text)
    else:
        documents.write_slip_sheet(path, document)
    files.append(Approved(listing.pdf, digest_of(path), Expected.of(document, black)))
    require_none(verify.file_faults(folder, files[-1]))
    return _Written(listed, files, words)


def _put(folder: Path, file: str, data: bytes) -> Approved:
    (path := folder / file).parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return Approved(file, sha256(data).hexdigest())


def _put_table(folder: Path, file: str, dialect: sheets.Dialect, table: sheets.Rows) -> Approved:
    rows = list(table)
    found = dialect.load(data := dialect.dump(rows))
    require_none(verify.table_faults(file, found, map(dialect.cells, rows)))
    return _put(folder, file, data)
