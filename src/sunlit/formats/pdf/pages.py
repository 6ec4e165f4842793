"""Turning the pages of a PDF into a record's body and its layout."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from sunlit.arrays import Mask
from sunlit.errors import Unreadable
from sunlit.formats import ocr, programs
from sunlit.formats.items import BLACKED_OUT, Draft
from sunlit.formats.lettering import Lettering
from sunlit.formats.pdf import annotations, visibility
from sunlit.formats.pdf.characters import Characters
from sunlit.formats.pdf.surface import Surface, centres, crop, within
from sunlit.records import Layout, Page
from sunlit.wording import some
from sunlit.workers.confinement import progress

MOST_PAGES = 20_000

_FULL_PAGE = 400
"""A page-sized picture with fewer characters on it has a stamp, not a text layer."""
_WORTH_READING, _SCAN = 0.1, 0.6
"""Shares of a page: pictures that cover so much are transcribed, or are the page itself."""
_PLACEHOLDER = re.compile(r"(?i)redact\w*|privileged?|confidential|sealed|withheld|[\W_]")


@dataclass(slots=True)
class _Sheet:
    number: int
    size: tuple[float, float]
    lettering: Lettering
    changed: bool
    scan: bool = False
    """Whether the page's words are in its pixels, so that it is unread without them."""
    problem: str = ""


def lay_out(document: pdfium.PdfDocument, data: bytes, draft: Draft) -> None:
    """Read `document`, which was opened from `data`, into the draft's pages."""
    if len(document) > MOST_PAGES:
        raise Unreadable(f"It has more than {MOST_PAGES:,} pages. Split it.")
    sheets: list[_Sheet] = []
    scans = _survey(document, draft, sheets)
    if first := next(scans, None):
        from sunlit.workers.cores import overlap

        list(overlap(_transcribe, chain([first], scans)))
    problems, pages, start = defaultdict(list), [], 0
    for sheet in sheets:
        problems[sheet.problem].append(str(sheet.number))
        pages.append(Page(start, start + len(sheet.lettering.text), *sheet.size))
        start = pages[-1].end + 2
    draft.gaps += [f"{_pages(numbers)}: {why}" for why, numbers in problems.items() if why]
    if any(sheet.changed for sheet in sheets):
        document.save(saved := io.BytesIO(), flags=pdfium.raw.FPDF_REMOVE_SECURITY)
        data = saved.getvalue()
    body = "\n\n".join(sheet.lettering.text for sheet in sheets)
    boxes = bytes(16).join(sheet.lettering.packed() for sheet in sheets)
    draft.paginate(body, pages, Layout(data, boxes))


def _survey(
    document: pdfium.PdfDocument, draft: Draft, sheets: list[_Sheet]
) -> Iterator[tuple[_Sheet, Image.Image]]:
    """Add a sheet for each page, and give those that have a picture still to be read."""
    for index in range(len(document)):
        progress()
        surface = Surface(document[index])
        changed = annotations.lift(surface, draft)
        characters = Characters(surface)
        unseen = visibility.unseen(surface, characters)
        _hide(characters, unseen, draft)
        seen = ~unseen.any & (not (garbled := characters.garbled))
        size = round(surface.width, 2), round(surface.height, 2)
        sheet = _Sheet(index + 1, size, characters.lettering(seen), changed or bool(unseen.traces))
        sheets.append(sheet)
        if unseen.traces:
            _cover(document, index, unseen)
        share = 1 if garbled else _unread_share(surface, characters, seen)
        # A crest alone on a document's page is no scan, but a picture that is all there is may be.
        least = _SCAN if sheet.lettering else _WORTH_READING * (len(document) > 1)
        sheet.scan = 0 < share >= least and len(sheet.lettering.text) < _FULL_PAGE
        worth = share >= _WORTH_READING or (share and not sheet.lettering)
        wanted = sheet.scan or (worth and programs.tesseract())
        picture = _picture(surface, garbled) if wanted else None
        surface.page.close()
        if picture:
            yield sheet, picture


def _hide(characters: Characters, unseen: visibility.Unseen, draft: Draft) -> None:
    kinds = {
        "Text under a box": unseen.blacked_out,
        "Text not displayed": unseen.otherwise,
        "Text off the page": unseen.off_page,
    }
    for label, chosen in kinds.items():
        if chosen.any():
            draft.hidden(label, text := characters.lettering(chosen).text)
            # Redaction tools leave fillers such as XXXX under their boxes.
            if chosen is unseen.blacked_out and len(set(_PLACEHOLDER.sub("", text))) > 1:
                draft.warnings.append(BLACKED_OUT)


def _cover(document: pdfium.PdfDocument, index: int, unseen: visibility.Unseen) -> None:
    # On a fresh copy of the page: pdfium would write out again each object that was switched off.
    surface = Surface(document[index])
    for box, shade in unseen.traces:
        surface.paint(box, shade)
    surface.page.gen_content()
    surface.page.close()


def _unread_share(surface: Surface, characters: Characters, seen: Mask) -> float:
    """How much of the page may show words that are not in its text."""
    drawn = seen & ~characters.spaces
    letters, drawings = np.count_nonzero(drawn), np.count_nonzero(~surface.texts)
    if letters < _FULL_PAGE / 2 and drawings > _FULL_PAGE:
        return 1  # Letters can be drawn as outlines.
    if not (unread := surface.pictures if letters else ~surface.texts).any():
        return 0
    grid = np.zeros((64, 64), np.uint8)
    middles, on_pictures = centres(characters.boxes[drawn]), np.zeros(letters, np.bool_)
    for box in surface.objects.boxes[unread]:
        crop(grid, box.tolist())[:] = 1
        on_pictures |= within(middles, box)
    share, covering = float(grid.mean()), np.count_nonzero(on_pictures)
    if covering and surface.inkless[characters.owners[drawn][on_pictures]].sum() > 20:
        return 0
    return share if covering < _FULL_PAGE * share else 0


def _picture(surface: Surface, with_text: bool) -> Image.Image | None:
    """The page as tesseract should see it, unless it is blank."""
    with surface.without(surface.texts & (not with_text)):
        picture = Image.fromarray(surface.render(ocr.DPI / 72))
    rough = np.asarray(picture.reduce(4))
    marks = np.count_nonzero(np.abs(rough - np.median(rough)) > 2 * visibility.FAINT)
    return picture if marks > 30 else None


def _transcribe(scan: tuple[_Sheet, Image.Image]) -> None:
    sheet, picture = scan
    try:
        transcript = ocr.transcribe(picture)
    except Unreadable as error:
        sheet.problem = f"a picture was not read. {error}" if sheet.scan else ""
        return
    if transcript.legible or sheet.scan:
        pieces = filter(None, [sheet.lettering, transcript.lettering])
        sheet.lettering = Lettering.join(pieces, "\n\n")
    if sheet.scan and not transcript.legible:
        sheet.problem = "little or none of a picture could be read. Look at it."


def _pages(numbers: list[str]) -> str:
    return f"Page{'s' * (len(numbers) > 1)} {some(numbers, 8)}"
