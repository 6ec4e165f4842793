"""A record's pages as the reviewer sees them, and as the public would."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, NotFound
from sunlit.records import Box, Entry, Span
from sunlit.release.attachments import hide_withheld_names
from sunlit.release.copies import Copy, Mark, copy_of
from sunlit.wording import count
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among, entries, entries_named
from sunlit.workspace.store.tables import readings, records

if TYPE_CHECKING:
    from sunlit.release.documents import LayoutFiles

_NARROWEST, _WIDEST = 16, 5000


@dataclass(frozen=True, slots=True)
class PreviewPiece:
    text: str
    kind: Literal["text", "mark", "note"]


@dataclass(frozen=True, slots=True)
class Preview:
    number: str
    pieces: tuple[PreviewPiece, ...]
    """Joined, they are the public text file."""
    pages: int
    """Of the public PDF."""


def page_image(case: Case, ref: str, page: int, *, width: int = 1200) -> bytes:
    """A PNG of one of the record's own pages, counted from 0, with nothing withheld."""
    from sunlit.release.pages import png

    with case.reading() as connection:
        [entry] = entries_named(connection, [ref], public=True)
        _require_page(ref, page, len(entry.record.pages))
        source = layout_files(case, connection, entry)
    return png(source.pdf, page, _checked(width))


def boxes_of(case: Case, ref: str, spans: Sequence[tuple[int, int]]) -> list[tuple[Box, ...]]:
    """Where each span stands, line by line. What is on no page has no boxes."""
    with case.reading() as connection:
        [entry] = entries_named(connection, [ref], public=True)
        if not entry.record.pages:
            return [() for _ in spans]
        areas = layout_files(case, connection, entry).areas(entry)
    return [tuple(line.box for line in areas.lines(Span(*span))) for span in spans]


def preview(case: Case, ref: str) -> Preview:
    """What the public would get if the record were opened as it stands."""
    from sunlit.release.documents import pages_of

    with case.reading() as connection:
        _, copy = _as_opened(case, connection, ref)
    pieces = (
        PreviewPiece(
            str(p), "text" if isinstance(p, str) else "mark" if isinstance(p, Mark) else "note"
        )
        for p in copy.pieces
    )
    return Preview(copy.number, tuple(pieces), pages_of(copy))


def preview_image(case: Case, ref: str, page: int, *, width: int = 1200) -> bytes:
    """A PNG of a page of the public PDF, which lacks only its Bates number."""
    from sunlit.release import documents, pages

    with case.reading() as connection:
        entry, copy = _as_opened(case, connection, ref)
        source = layout_files(case, connection, entry) if copy.own_pages else None
    _require_page(ref, page, total := documents.pages_of(copy))
    document = documents.Printout(copy, total)
    if source:
        own_pages = documents.public_pages(entry, source.areas(entry), case.scheme, words=False)
        document = documents.Printout(copy, total, None, source.pdf, tuple(own_pages))
    return pages.png(documents.one_page(document, page), 0, _checked(width))


def layouts_of(
    case: Case, connection: Connection, paged: Iterable[Entry]
) -> dict[str, "LayoutFiles"]:
    """Where the layouts of these records are kept, by version."""
    from sunlit.release.documents import LayoutFiles

    query = select(*readings.c["version", "pdf", "boxes"])
    rows = among(connection, query, readings.c.version, (entry.version for entry in paged))
    return {version: LayoutFiles(*map(case.originals.path, digests)) for version, *digests in rows}


def layout_files(case: Case, connection: Connection, entry: Entry) -> "LayoutFiles":
    return layouts_of(case, connection, [entry])[entry.version]


def _as_opened(case: Case, connection: Connection, ref: str) -> tuple[Entry, Copy]:
    [entry] = entries_named(connection, [ref])
    attached = entries(connection, records.c.parent == entry.number)
    entry, *attachments = hide_withheld_names([entry, *attached])
    return entry, copy_of(entry, attachments, case.scheme)


def _require_page(ref: str, page: int, pages: int) -> None:
    if not 0 <= page < pages:
        raise NotFound(f"There is no such page: {ref!r} has {count(pages, 'page')}.")


def _checked(width: int) -> int:
    if not _NARROWEST <= width <= _WIDEST:
        raise BadInput(f"A page's image is from {_NARROWEST} to {_WIDEST:,} pixels wide.")
    return width
