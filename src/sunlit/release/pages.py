"""Pages that keep their look: a picture with each deletion burnt in, over the released words."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from math import ceil, floor, sqrt
from pathlib import Path
from threading import RLock
from typing import NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

from sunlit.arrays import Pixels
from sunlit.fonts import EM
from sunlit.records import Box
from sunlit.release import shaping
from sunlit.release.canvas import BLACK, TINT, WHITE, Canvas, Drawing, Picture, Rectangle

PDFIUM = RLock()
"""pdfium serves one thread at a time."""
FOOT = 26
"""The points at the foot of a page that its stamp takes."""

_DOTS_PER_POINT, _DOTS_IF_MARKED_UP = 200 / 72, 130 / 72
_MOST_PIXELS = 25e6
_LONGEST_SIDE = 30_000
_NARROWEST = 280
_INK, _PAPER = 160, 240
_SMALLEST_LABEL, _LARGEST_LABEL = 3, 9


class Word(NamedTuple):
    text: str
    box: Box
    turn: int


class Cover(NamedTuple):
    box: Box
    labels: tuple[str, ...]
    fitted: bool
    """True if it was fitted to characters, and false if a person drew it."""

    def holds(self, other: "Cover") -> bool:
        """Whether the middle of `other` lies in it."""
        _, left, top, right, bottom = other.box
        across = self.box.left <= (left + right) / 2 <= self.box.right
        return across and self.box.top <= (top + bottom) / 2 <= self.box.bottom


@dataclass(frozen=True, slots=True)
class PublicPage:
    """One page as it goes out. It holds no withheld text."""

    page: int
    words: tuple[Word, ...]
    covers: tuple[Cover, ...]


@contextmanager
def opened(source: Path | bytes) -> Iterator[pypdfium2.PdfDocument]:
    with PDFIUM, pypdfium2.PdfDocument(source) as document:
        yield document


def png(source: Path | bytes, page: int, width: int) -> bytes:
    with opened(source) as document:
        image = _image(_render(document[page], width / document[page].get_width()))
    image.save(output := BytesIO(), "PNG", compress_level=1)
    return output.getvalue()


def burn(source: Path, pages: Sequence[PublicPage], *, see_through: bool = False) -> list[Canvas]:
    """Paint each deletion into its page. With `see_through` it is only tinted, for the team."""
    with opened(source) as document:
        return [
            _burn(document[public_page.page], public_page, see_through) for public_page in pages
        ]


def _burn(page: pypdfium2.PdfPage, public_page: PublicPage, see_through: bool) -> Canvas:
    width, height = page.get_size()
    pixels = _render(page, _DOTS_IF_MARKED_UP if see_through else _DOTS_PER_POINT)
    page.close()
    rows, columns, _ = pixels.shape
    drawn = [cover for cover in public_page.covers if not cover.fitted]
    # The lines under a drawn box have no labels, which would show how the text ran.
    covers = [
        Cover(cover.box, (), False)
        if cover.fitted and any(d.holds(cover) for d in drawn)
        else cover
        for cover in public_page.covers
    ]
    # All are placed before any is painted, since one would look like ink to the next.
    areas = [_area(cover, pixels[..., 1]) for cover in covers]
    canvas = Canvas(max(width, _NARROWEST), height)
    for cover, area in zip(covers, areas, strict=True):
        patch = pixels[int(area.top) : int(area.bottom), int(area.left) : int(area.right), :3]
        patch[:] = np.minimum(patch, np.multiply(TINT, 255)) if see_through else 0
        if cover.labels:
            placed = _scaled(area, width / columns, height / rows)
            canvas.drawings += _label(", ".join(cover.labels), placed, see_through)
    if pixels[-ceil(FOOT * rows / height) :, :, 1].min() < _PAPER:
        canvas.height += FOOT
    canvas.picture = _picture(pixels, (width, height))
    for text, box, turn in public_page.words:
        canvas.underlay(f"{text} ", _scaled(box[1:], width, height), turn)
    return canvas


def _render(page: pypdfium2.PdfPage, scale: float) -> Pixels:
    """A page's pixels as red, green, blue and a spare byte, without annotations or form values.

    The pixels last until the next page is rendered, so hold `PDFIUM` while using them.
    """
    width, height = page.get_size()
    scale = min(scale, sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
    bitmap = page.render(
        scale,
        draw_annots=False,
        may_draw_forms=False,
        rev_byteorder=True,
        prefer_bgrx=True,
        bitmap_maker=_bitmap,
    )
    return np.asarray(bitmap.to_numpy())


# Asking the system for fresh memory takes nearly as long as drawing the page in it.
_bitmap = lru_cache(1)(pypdfium2.PdfBitmap.new_native)


def _image(pixels: Pixels) -> Image.Image:
    return Image.frombytes("RGB", pixels.shape[1::-1], pixels.data, "raw", "RGBX")


def _scaled(sides: Sequence[float], across: float, down: float) -> Rectangle:
    left, top, right, bottom = sides
    return Rectangle(left * across, top * down, right * across, bottom * down)


def _area(cover: Cover, grey: Pixels) -> Rectangle:
    """The pixels to paint."""
    rows, columns = grey.shape
    exact = _scaled(cover.box[1:], columns, rows)
    left, top = max(floor(exact.left) - 1, 0), max(floor(exact.top) - 1, 0)
    right, bottom = min(ceil(exact.right) + 1, columns), min(ceil(exact.bottom) + 1, rows)
    if cover.fitted:
        size = min(right - left, bottom - top)
        top, bottom = _past_ink(grey[:, left:right].min(1) < _INK, top, bottom, size // 3)
        inked = grey[top:bottom].min(0) < _INK
        left, right = _past_ink(inked, left, right, size // 2)
        left, right = _rounded_up(inked, left, right, 2 * size)
    return Rectangle(left, top, right, bottom)


def _past_ink(inked: NDArray[np.bool_], low: int, high: int, most: int) -> tuple[int, int]:
    """Take in the rest of a letter that an edge cuts: a scan's text layer is never exact."""

    def reach(outward: NDArray[np.bool_]) -> int:
        # Ink that runs on beyond that is a neighbour's, or a rule.
        run = _leading(outward[: most + 2])
        return max(run - 1, 0) if run <= most + 1 else min(most // 3, len(outward) - 1)

    return low - reach(inked[: low + 1][::-1]), high + reach(inked[high - 1 :])


def _rounded_up(inked: NDArray[np.bool_], low: int, high: int, step: int) -> tuple[int, int]:
    """Widen a box over blank paper to a round width. An exact one would narrow down a name."""
    wanted, gutter = -(high - low) % step, step // 16
    after = min(wanted, max(_leading(~inked[high:]) - gutter, 0))
    before = min(wanted - after, max(_leading(~inked[:low][::-1]) - gutter, 0))
    return low - before, high + after


def _leading(flags: NDArray[np.bool_]) -> int:
    return len(flags) if flags.all() else int(flags.argmin())


def _label(text: str, area: Rectangle, see_through: bool) -> list[Drawing]:
    """Draw the exemption in a deletion that has room for it. The page's stamp names it anyway."""
    shaped = shaping.drawn(text)
    if see_through:
        return [Drawing(shaped, area.left, area.top + 1, 4.5, BLACK)]
    fitting = (area.width - 2) * EM / max(shaped.width, 1)
    if (size := min(_LARGEST_LABEL, area.height / 2, fitting)) < _SMALLEST_LABEL:
        return []
    left = area.left + (area.width - shaped.width * size / EM) / 2
    return [Drawing(shaped, left, area.top + area.height / 2 + size * 0.3, size, WHITE)]


def _picture(pixels: Pixels, points: tuple[float, float]) -> Picture:
    """Encode a page: print in sixteen greys, which is small and sharp, and the rest as JPEG."""
    rows, columns, _ = pixels.shape
    red, green, blue = (pixels[::4, ::4, band].astype(np.int16) for band in range(3))
    coloured = bool(max(abs(red - green).max(), abs(blue - green).max()) > 24)
    if not coloured and ((green > 15) & (green < _PAPER)).mean() < 0.15:
        packed = pixels[:, ::2, 1] & 0xF0
        packed[:, : columns // 2] |= pixels[:, 1::2, 1] >> 4
        return Picture(zlib.compress(packed.data, 2), (columns, rows), points, jpeg=False)
    image = _image(pixels) if coloured else Image.fromarray(pixels[..., 1])
    image.save(output := BytesIO(), "JPEG", quality=75, subsampling=0)
    return Picture(output.getvalue(), (columns, rows), points, jpeg=True, coloured=coloured)
