"""A page as it is displayed: its coordinates, its pixels and the objects drawn on it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import cast
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from math import ceil
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from sunlit.arrays import Mask, Pixels
from sunlit.formats.lettering import Boxes
from sunlit.formats.pdf import bulk

_MOST_PIXELS = 40e6
_MOST_AREAS, _MARGIN = 12, 0.004
_THINNEST_COVER = 3
"""In points. Anything thinner is a rule or an underline."""


@dataclass(frozen=True, slots=True)
class Objects:
    """Everything on a page, in the order of drawing, with forms opened up."""

    handles: list[bulk.Handle]
    kinds: NDArray[np.int64]
    boxes: Boxes


class Surface:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.width, self.height = page.get_size()
        self.turns: int = page.get_rotation() // 90
        self._bounds = page.get_bbox()

    def displayed(self, corners: NDArray[Any]) -> Boxes:
        """Boxes as displayed, from rows of x, y, x, y in the page's own space."""
        left, bottom, right, top = self._bounds
        sides = np.ascontiguousarray(corners.T, np.float32)
        x, y = (sides[::2] - left) / (right - left), (top - sides[1::2]) / (top - bottom)
        for _ in range(self.turns):
            x, y = 1 - y, x
        # Stored side by side rather than box by box, which numpy goes through much faster.
        return np.array([np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)]).T

    def paint(self, box: Sequence[float], shade: int) -> None:
        """Cover a displayed box. It lasts once the page's content is generated again."""
        x, y = np.array(box[::2]), np.array(box[1::2])
        for _ in range(self.turns):
            x, y = y, 1 - x
        left, bottom, right, top = self._bounds
        x, y = left + x * (right - left), top - y * (top - bottom)
        patch = raw.FPDFPageObj_CreateNewRect(x.min(), y.min(), np.ptp(x), np.ptp(y))
        raw.FPDFPageObj_SetFillColor(patch, shade, shade, shade, 255)
        raw.FPDFPath_SetDrawMode(patch, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObject(self.page, patch)

    def render(self, scale: float, *, smooth: bool = True) -> Pixels:
        """The page in grey, with `scale` pixels to the point, or fewer if it would be too large."""
        pixels = self.canvas(scale)
        self.draw(pixels, pixels, 0 if smooth else raw.FPDF_RENDER_NO_SMOOTHIMAGE)
        return pixels

    def canvas(self, scale: float, *channels: int) -> Pixels:
        scale = min(scale, (_MOST_PIXELS / (self.width * self.height)) ** 0.5)
        return np.zeros((ceil(self.height * scale), ceil(self.width * scale), *channels), np.uint8)

    def draw(self, canvas: Pixels, area: Pixels, flags: int = 0) -> None:
        """Draw the page on `area`, a `crop` of `canvas`. A small one takes little time."""
        row, pixel = canvas.strides[:2]
        top, left = divmod(area.ctypes.data - canvas.ctypes.data, row)
        kind = raw.FPDFBitmap_Gray if pixel == 1 else raw.FPDFBitmap_BGR
        area[:] = 255
        bitmap = raw.FPDFBitmap_CreateEx(*area.shape[1::-1], kind, area.ctypes.data, row)
        place = -(left // pixel), -top, *canvas.shape[1::-1]
        raw.FPDF_RenderPageBitmap(bitmap, self.page, *place, 0, flags)
        if flags & raw.FPDF_ANNOT and self.page.formenv:
            raw.FPDF_FFLDraw(self.page.formenv, bitmap, self.page, *place, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)

    @contextmanager
    def without(self, chosen: Mask) -> Iterator[None]:
        """Leave some of the objects undrawn for a while."""
        handles = self.handles(chosen)
        bulk.numbers(raw.FPDFPageObj_SetIsActive, handles, [0] * len(handles))
        try:
            yield
        finally:
            bulk.numbers(raw.FPDFPageObj_SetIsActive, handles, [1] * len(handles))

    def handles(self, chosen: Mask) -> list[bulk.Handle]:
        return list(compress(self.objects.handles, chosen.tolist()))

    @cached_property
    def objects(self) -> Objects:
        count = raw.FPDFPage_CountObjects(self.page)
        top = bulk.handles(raw.FPDFPage_GetObject, bulk.handle(self.page), range(count))
        handles, kinds, corners = _survey(top)
        return Objects(handles, kinds, self.displayed(corners))

    @cached_property
    def texts(self) -> Mask:
        return np.asarray(self.objects.kinds == raw.FPDF_PAGEOBJ_TEXT)

    @cached_property
    def pictures(self) -> Mask:
        return np.asarray(self.objects.kinds == raw.FPDF_PAGEOBJ_IMAGE)

    @cached_property
    def textured(self) -> Mask:
        return np.asarray(self.pictures | (self.objects.kinds == raw.FPDF_PAGEOBJ_SHADING))

    @cached_property
    def inkless(self) -> Mask:
        """Text that is drawn with nothing, as the text layer of a scan is."""
        handles = self.handles(self.texts)
        modes = bulk.numbers(raw.FPDFTextObj_GetTextRenderMode, handles)
        colours = bulk.quads(raw.FPDFPageObj_GetFillColor, len(handles), np.uint32, handles)
        found = np.zeros_like(self.texts)
        found[self.texts] = (modes % 4 == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (
            (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (colours[:, 3] == 0)
        )
        return found

    @cached_property
    def shapes(self) -> Mask:
        """Drawings that are solid and large enough to hide a letter."""
        boxes = self.objects.boxes
        sides = (boxes[:, 2:] - boxes[:, :2]) * (self.width, self.height)
        found: Mask = ~self.texts & ~self.pictures & (sides.min(axis=1) > _THINNEST_COVER)
        paths = self.handles(outlined := found & (self.objects.kinds == raw.FPDF_PAGEOBJ_PATH))
        fill, stroke, *_ = bulk.quads(raw.FPDFPath_GetDrawMode, len(paths), np.int32, paths, by=2).T
        width = bulk.quads(raw.FPDFPageObj_GetStrokeWidth, len(paths), np.float32, paths, by=1)
        found[outlined] = (fill > 0) | ((stroke > 0) & (width[:, 0] > _THINNEST_COVER))
        return found


_Survey = tuple[list[bulk.Handle], NDArray[np.int64], NDArray[Any]]


def _survey(addresses: list[int]) -> _Survey:
    handles = list(map(bulk.Handle, addresses))
    kinds = bulk.numbers(raw.FPDFPageObj_GetType, handles)
    corners = bulk.quads(raw.FPDFPageObj_GetBounds, len(handles), np.float32, handles)
    pieces, start = [], 0
    for form in np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM).tolist():
        pieces += [(handles[start:form], kinds[start:form], corners[start:form])]
        pieces += [_inside(handles[form])]
        start = form + 1
    pieces.append((handles[start:], kinds[start:], corners[start:]))
    lists, all_kinds, all_corners = zip(*pieces, strict=True)
    return list(chain(*lists)), np.concatenate(all_kinds), np.concatenate(all_corners)


def _inside(handle: bulk.Handle) -> _Survey:
    form, matrix = cast(handle, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
    children = range(raw.FPDFFormObj_CountObjects(form))
    handles, kinds, corners = _survey(bulk.handles(raw.FPDFFormObj_GetObject, handle, children))
    raw.FPDFPageObj_GetMatrix(form, matrix)
    xs, ys = corners[:, [0, 0, 2, 2]], corners[:, [1, 3, 1, 3]]
    x, y = matrix.a * xs + matrix.c * ys + matrix.e, matrix.b * xs + matrix.d * ys + matrix.f
    return handles, kinds, np.column_stack([x.min(1), y.min(1), x.max(1), y.max(1)])


def crop(pixels: Pixels, box: Iterable[float]) -> Pixels:
    """The pixels of a box: at least one, and none that lie mostly outside it."""
    height, width = pixels.shape[:2]
    left, top, right, bottom = box
    x, y = min(max(round(left * width), 0), width - 1), min(max(round(top * height), 0), height - 1)
    return pixels[y : max(y + 1, round(bottom * height)), x : max(x + 1, round(right * width))]


def middle(pixels: Pixels) -> int:
    """The median shade."""
    return int(np.searchsorted(np.bincount(pixels.ravel()).cumsum(), pixels.size / 2))


def around(boxes: Boxes) -> list[list[float]]:
    """A few areas that hold all of these boxes, with a margin."""
    boxes = boxes + np.array([-1, -1, 1, 1], np.float32) * _MARGIN
    if len(boxes) > _MOST_AREAS:
        boxes = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])[None]
    return list(boxes.tolist())


def centres(boxes: Boxes) -> NDArray[np.float32]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def within(points: NDArray[np.float32], box: NDArray[np.float32]) -> Mask:
    x, y = points.T
    return np.asarray((x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3]))
