"""Reading a public folder back, with other parsers than wrote it.

The conflict check has cleared the approved text. What is left to show is that the files hold that
text and nothing else, which also catches leaks that no search would think of.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import zip_longest
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pypdfium2

from sunlit.language.folding import skeleton
from sunlit.records import Box, Entry, Span
from sunlit.release import pages, syntax
from sunlit.release.areas import Areas
from sunlit.release.copies import Copy
from sunlit.release.documents import Printout, title
from sunlit.release.faults import Fault, require_none
from sunlit.release.listings import CUT, Listing
from sunlit.release.pdf import PRODUCER

_BLOCK = 8
_RINGING = 110
"""JPEG lightens black by less than this beside an edge, and not at all in a block of its own."""
_UNREAD = 0.05
"""A parser passes over a letter that is printed on top of the same letter."""


class Expected(NamedTuple):
    """What reading a PDF back must show."""

    title: str
    pages: int
    pictures: int
    letters: dict[str, int]
    """Counted rather than kept in order, since a parser reorders columns and some scripts."""
    black: tuple[Box, ...]

    @classmethod
    def of(cls, document: Printout, black: Iterable[Box]) -> Self:
        copy = document.copy
        own = copy.pieces[: len(copy.pieces) - len(copy.unpaged)]
        texts = [piece for piece in own if isinstance(piece, str)] + list(map(str, copy.unpaged))
        texts += [text for page in range(document.pages) for text in document.stamp(page)]
        letters = dict(_letters(" ".join(texts)))
        return cls(title(copy.number), document.pages, copy.own_pages, letters, tuple(black))


class Approved(NamedTuple):
    """A public file as it was verified."""

    file: str
    sha256: str
    pdf: Expected | None = None


def copy_faults(entry: Entry, copy: Copy, listing: Listing) -> Iterator[Fault]:
    """Whether what the files are made from is what the reviewer approved."""
    approved = [entry.record.text[start:end] for start, end in entry.shown()]
    if [piece for piece in copy.pieces if isinstance(piece, str)] != approved:
        yield Fault(f"the copy of record {copy.number}", "is not the approved text")
    text, said = copy.text, (listing.title, listing.sender, listing.to, listing.cc)
    if not all(field.removesuffix(CUT) in text for field in said):
        yield Fault(f"the listing of record {copy.number}", "is not drawn from the approved text")


def black_areas(entry: Entry, areas: Areas) -> list[Box]:
    """Each drawn box, and the place of every word on a page that is not approved."""
    shown, drawn = entry.shown(), [each.box for each in entry.deletions if each.box]
    is_shown = np.zeros(len(entry.record.text) + 1, bool)
    for start, end in shown:
        is_shown[start:end] = True
    if any(is_shown[start:end].any() for box in drawn for start, end in areas.under(box)):
        problem = "has text under a box that does not withhold it: draw the box again"
        require_none([Fault(repr(entry.ref), problem)])
    edges = np.flatnonzero(np.diff(~is_shown, prepend=False, append=False)).reshape(-1, 2)
    return drawn + [word.box for gap in edges.tolist() for word in areas.words(Span(*gap))]


def file_faults(public: Path, approved: Approved) -> list[Fault]:
    if not (path := public / approved.file).is_file():
        return [Fault(approved.file, "is missing")]
    data = path.read_bytes()
    problems = list(_pdf_problems(data, approved.pdf)) if approved.pdf else []
    if sha256(data).hexdigest() != approved.sha256:
        problems.append("differs from what was approved")
    return [Fault(approved.file, problem) for problem in dict.fromkeys(problems)]


def table_faults(
    file: str, found: Iterable[list[str]], approved: Iterable[list[str]]
) -> Iterator[Fault]:
    if any(one != other for one, other in zip_longest(found, approved)):
        yield Fault(file, "does not hold exactly the approved rows")


def strays(public: Path, approved: Iterable[str]) -> list[str]:
    """The files and folders that should not be there. A name alone can give something away."""
    files = set(approved)
    known = files | {file.rpartition("/")[0] for file in files}
    names = (path.relative_to(public).as_posix() for path in public.rglob("*"))
    return sorted(name for name in names if name not in known)


def _pdf_problems(data: bytes, expected: Expected) -> Iterator[str]:
    try:
        with pages.opened(data) as document:
            yield from list(_problems(document, expected))
    except pypdfium2.PdfiumError:
        yield "cannot be read back"
    if not syntax.is_accounted_for(data):
        yield "holds bytes that are no part of its pages"
    if data.count(b"/Subtype/Image/") > expected.pictures:
        yield "holds a picture that was not approved"


def _problems(document: pypdfium2.PdfDocument, expected: Expected) -> Iterator[str]:
    described = document.get_metadata_dict(skip_empty=True)
    if described != {"Title": expected.title, "Producer": PRODUCER}:
        yield "holds metadata"
    if document.count_attachments() or any(document.get_toc()):
        yield "holds attachments or bookmarks"
    if len(document) != expected.pages:
        yield "has pages too many or too few"
    black = defaultdict(list)
    for box in expected.black:
        black[box.page].append(box)
    found: Counter[str] = Counter()
    for number, page in enumerate(document):
        found.update(_letters(page.get_textpage().get_text_range()))
        if pypdfium2.raw.FPDFPage_GetAnnotCount(page):
            yield "holds annotations"
        if black[number] and not _is_burnt(page, black[number]):
            yield f"has pixels on page {number + 1} that should be black"
        page.close()
    approved = Counter(expected.letters)
    if found - approved:
        yield "holds text that was not approved"
    elif (approved - found).total() > _UNREAD * approved.total():
        yield "lacks approved text"


def _letters(text: str) -> Counter[str]:
    return Counter(skeleton(unicodedata.normalize("NFKD", text)))


def _is_burnt(page: pypdfium2.PdfPage, boxes: list[Box]) -> bool:
    """Whether the picture itself is black in an area.

    A box laid on top of it counts for nothing.
    """
    pictures = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    if len(pictures) != 1:
        return False
    bitmap = pictures[0].get_bitmap()
    pixels = np.atleast_3d(bitmap.to_numpy())[..., :3]
    rows, columns, _ = pixels.shape
    allowed = _RINGING if "DCTDecode" in pictures[0].get_filters() else 0
    for _, *sides in boxes:
        left, top, right, bottom = np.multiply(sides, [columns, rows, columns, rows])
        area = pixels[floor(top) : ceil(bottom), floor(left) : ceil(right)]
        core = area[_BLOCK:-_BLOCK, _BLOCK:-_BLOCK]
        if area.max(initial=0) > allowed or core.max(initial=0) > 2:
            return False
    return True
