"""The PDFs of a release: a record's copy, a slip sheet, and the marked-up copy for the team."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from sunlit.fonts import EM
from sunlit.records import Entry, Scheme
from sunlit.release import pdf, shaping
from sunlit.release.areas import Areas
from sunlit.release.bates import Bates
from sunlit.release.canvas import GREY, Canvas, Drawing, Text
from sunlit.release.copies import Copy, Mark, Note, Piece, public_number, stretches
from sunlit.release.pages import Cover, PublicPage, Word, burn
from sunlit.release.typeset import HEIGHT, MARGIN, WIDTH, Style, TextRun, page_count, typeset
from sunlit.workers import batched

Burner = Callable[[list[PublicPage]], list[Canvas]]
Mapper = Callable[[Burner, Iterable[list[PublicPage]]], Iterable[list[Canvas]]]
"""`map`, or something that does the same on every core."""

PAGES_AT_ONCE = 4

_STYLES = {str: Style.TEXT, Mark: Style.MARK, Note: Style.NOTE}
_STAMP_SIZE, _STAMP_RISE = 7.5, 12


class LayoutFiles(NamedTuple):
    """Where a paged record's layout is kept."""

    pdf: Path
    boxes: Path

    def areas(self, entry: Entry) -> Areas:
        return Areas(entry.record, self.boxes.read_bytes())


@dataclass(frozen=True, slots=True)
class Printout:
    """All that a record's public PDF is made from."""

    copy: Copy
    pages: int
    bates: Bates | None = None
    pdf: Path | None = None
    own_pages: tuple[PublicPage, ...] = ()
    """The record's own pages, which come first."""

    def stamp(self, page: int) -> tuple[str, str]:
        """What stands at the foot of a page, to the left and to the right."""
        left = f"Record {self.copy.number}, page {page + 1} of {self.pages}"
        covers = self.own_pages[page].covers if page < len(self.own_pages) else ()
        if labels := dict.fromkeys(label for cover in covers for label in cover.labels):
            left += f". Withheld on this page under {', '.join(labels)}"
        return left, self.bates.label(page) if self.bates else ""


def pages_of(copy: Copy) -> int:
    if copy.own_pages and not copy.unpaged:
        return copy.own_pages
    return copy.own_pages + page_count(_runs(copy.unpaged), headed=copy.headed)


def public_pages(
    entry: Entry, areas: Areas, scheme: Scheme, *, words: bool = True
) -> list[PublicPage]:
    """A record's own pages as they go out. Without `words`, they will have no text layer."""
    record = entry.record
    found: list[list[Word]] = [[] for _ in record.pages]
    covers: list[list[Cover]] = [[] for _ in record.pages]
    for span, deletions in stretches(entry, entry.sections()[0]):
        labels = scheme.labels(code for each in deletions for code in each.codes)
        for line in areas.lines(span) if deletions else ():
            covers[line.box.page].append(Cover(line.box, labels, True))
        for (start, end), box, turn in areas.words(span) if words and not deletions else ():
            found[box.page].append(Word(record.text[start:end], box, turn))
    for each in entry.deletions:
        if each.box:
            covers[each.box.page].append(Cover(each.box, scheme.labels(each.codes), False))
    return [PublicPage(page, tuple(found[page]), tuple(covers[page])) for page in range(len(found))]


def write_copy(path: Path, document: Printout, mapper: Mapper = map) -> None:
    own = _burnt(document.pdf, document.own_pages, mapper)
    canvases = enumerate(chain(own, _typeset(document.copy)))
    _write(path, document.copy.number, (_stamped(c, *document.stamp(n)) for n, c in canvases))


def one_page(document: Printout, page: int) -> bytes:
    """A PDF of just that page of the copy."""
    own = _burnt(document.pdf, document.own_pages[page : page + 1], map)
    rest = islice(_typeset(document.copy), max(page - len(document.own_pages), 0), None)
    canvas = _stamped(next(chain(own, rest)), *document.stamp(page))
    pdf.write(output := BytesIO(), title(document.copy.number), [canvas])
    return output.getvalue()


def slip_sheet(number: str, labels: str, description: str) -> Copy:
    """The page that stands for a record which is withheld in full."""
    grounds = f" under {labels}" if labels else ""
    heading = Note(f"Record {number} is withheld in full{grounds}.")
    pieces: tuple[Piece, ...] = (heading, Note(f"\n\n{description}".rstrip()))
    return Copy(number, pieces, pieces)


def write_slip_sheet(path: Path, document: Printout) -> None:
    heading, description = map(str, document.copy.pieces)
    runs = [TextRun(heading, Style.TEXT), TextRun(description, Style.NOTE)]
    canvases = list(typeset(runs))
    if len(canvases) == 1 and not canvases[0].drawings and len(canvases[0].texts) < 20:
        canvases[0].texts = [_centred(text) for text in canvases[0].texts]
    stamped = (_stamped(canvas, *document.stamp(page)) for page, canvas in enumerate(canvases))
    _write(path, document.copy.number, stamped)


def write_marked_up(path: Path, entry: Entry, source: LayoutFiles | None, scheme: Scheme) -> None:
    """Write a copy with what is withheld still legible.

    Of a paged record, it has only the pages affected.
    """
    number, sections = public_number(entry.number), entry.sections()
    left = f"Record {number}, marked up"
    pages: Iterable[tuple[str, Canvas]] = ()
    if source:
        own_pages = public_pages(entry, source.areas(entry), scheme, words=False)
        marked = [public_page for public_page in own_pages if public_page.covers]
        canvases = _burnt(source.pdf, marked, map, see_through=True)
        pages = zip(
            (f"{left}, page {public_page.page + 1}" for public_page in marked),
            canvases,
            strict=True,
        )
        sections = sections[1:]
    runs = []
    for section in sections:
        runs.append(TextRun(f"\n\n[{section.label}]\n" if section.label else "", Style.NOTE))
        for (start, end), deletions in stretches(entry, section):
            runs.append(TextRun(entry.record.text[start:end], Style.TEXT))
            if codes := dict.fromkeys(code for each in deletions for code in each.codes):
                runs[-1] = runs[-1]._replace(style=Style.WITHHELD)
                runs.append(TextRun(f"[{', '.join(codes)}]", Style.NOTE))
    rest = typeset(runs, headed=bool(entry.record.header("From"))) if runs else ()
    pages = chain(pages, ((left, canvas) for canvas in rest))
    _write(path, number, (_stamped(canvas, stamp, "NOT FOR RELEASE") for stamp, canvas in pages))


def title(number: str) -> str:
    return f"Record {number}"


def _write(path: Path, number: str, canvases: Iterable[Canvas]) -> None:
    with path.open("wb") as file:
        pdf.write(file, title(number), canvases)


def _runs(pieces: Iterable[Piece]) -> Iterator[TextRun]:
    return (TextRun(str(piece), _STYLES[type(piece)]) for piece in pieces)


def _typeset(copy: Copy) -> Iterable[Canvas]:
    if copy.own_pages and not copy.unpaged:
        return ()
    return typeset(_runs(copy.unpaged), headed=copy.headed)


def _burnt(
    source: Path | None,
    own_pages: Iterable[PublicPage],
    mapper: Mapper,
    *,
    see_through: bool = False,
) -> Iterator[Canvas]:
    if source:
        work = partial(burn, source, see_through=see_through)
        yield from chain.from_iterable(mapper(work, batched(own_pages, PAGES_AT_ONCE)))


def _centred(text: Text) -> Text:
    width = shaping.width(text.text) * text.size / EM
    return text._replace(x=(WIDTH - width) / 2, baseline=text.baseline + HEIGHT / 3)


def _stamped(canvas: Canvas, left: str, right: str) -> Canvas:
    margin = canvas.width * MARGIN / WIDTH
    size = min(_STAMP_SIZE, (canvas.width - 2 * margin) * EM / shaping.width(f"{left}  {right}"))
    baseline = canvas.height - _STAMP_RISE * (1 if canvas.picture else 2.5)
    if shaping.is_plain(left):
        canvas.texts.append(Text(left, margin, baseline, size, GREY))
    else:
        canvas.drawings.append(Drawing(shaping.drawn(left), margin, baseline, size, GREY))
        canvas.texts.append(Text(left, margin, baseline, size, None))
    x = canvas.width - margin - shaping.width(right) * size / EM
    canvas.texts.append(Text(right, x, baseline, size))
    return canvas
