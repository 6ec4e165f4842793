"""The characters that a page holds, whether or not they can be seen."""

import math
from collections import Counter
from functools import cached_property
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from sunlit.arrays import Mask
from sunlit.formats.lettering import Boxes, Lettering
from sunlit.formats.pdf import bulk
from sunlit.formats.pdf.surface import Surface

_SAMPLE = 15
_HYPHEN, _HYPHEN_IN_BULK = 2, 0xFFFE
"""What pdfium gives for a hyphen that ends a line."""
_SOFT_HYPHEN, _SYMBOL_BULLET = 0xAD, 0xF0B7


class Characters:
    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._text_page = _upright_text(surface)
        self._handle = bulk.handle(self._text_page)
        count = self._text_page.count_chars()
        every = repeat(self._handle), range(count)
        corners = bulk.quads(raw.FPDFText_GetLooseCharBox, count, np.float32, *every, by=1)
        self.boxes: Boxes = surface.displayed(corners)
        self.points = self._points(count)
        letters = self.points.view("<U1")
        self.spaces: Mask = np.strings.isspace(letters)
        self.letters: Mask = np.strings.isalnum(letters)

    def _points(self, count: int) -> NDArray[np.uint32]:
        buffer = np.zeros(count + 1, np.uint16)
        pointer = buffer.ctypes.data_as(raw.FPDFText_GetText.argtypes[-1])
        # The whole text at once leaves out what does not fit in 16 bits.
        if raw.FPDFText_GetText(self._text_page, 0, count, pointer) == count + 1:
            points = buffer[:count].astype(np.uint32)
        else:
            every = bulk.numbers(raw.FPDFText_GetUnicode, repeat(self._handle), range(count))
            points = np.where((every < 0) | (every > 0x10FFFF), 0, every).astype(np.uint32)
        pairs = np.flatnonzero((points[:-1] >> 10 == 0x36) & (points[1:] >> 10 == 0x37))
        points[pairs] = 0x10000 + ((points[pairs] & 0x3FF) << 10) + (points[pairs + 1] & 0x3FF)
        for hyphen in np.flatnonzero((points[:-1] == _HYPHEN) | (points[:-1] == _HYPHEN_IN_BULK)):
            # Before a capital it belongs to the name, as in Smith-Jones.
            points[hyphen] = ord("-") if chr(points[hyphen + 1]).isupper() else _SOFT_HYPHEN
        points[points == _SYMBOL_BULLET] = ord("•")
        return points

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """For each character, its object's position among the page's objects."""
        found = bulk.handles(raw.FPDFText_GetTextObject, self._handle, range(len(self.points)))
        addresses = np.array([handle.value for handle in self._surface.objects.handles], np.int64)
        order = np.argsort(addresses)
        return order.take(np.searchsorted(addresses, found, sorter=order), mode="clip")

    def ink(self, chosen: Mask) -> Boxes:
        """Boxes that fit the glyphs closely."""
        indexes = np.flatnonzero(chosen).tolist()
        sides = bulk.quads(
            raw.FPDFText_GetCharBox, len(indexes), np.float64, repeat(self._handle), indexes
        )
        return self._surface.displayed(sides[:, [0, 2, 1, 3]])

    @property
    def garbled(self) -> bool:
        """Whether the fonts fail to say which letters they draw."""
        drawn = np.flatnonzero(~self.spaces)
        sample = drawn[:: len(drawn) // (4 * _SAMPLE) + 1].tolist()
        unmapped = bulk.numbers(raw.FPDFText_HasUnicodeMapError, repeat(self._handle), sample)
        points = self.points[sample]
        senseless = (points < 32) | (points == 0xFFFD) | ((points >= 0xE000) & (points < 0xF900))
        return bool(np.count_nonzero((unmapped == 1) | senseless) > max(3, len(sample) / 3))

    def lettering(self, chosen: Mask) -> Lettering:
        """The chosen characters, with one space or line break for each gap between them."""
        points = self.points
        unprintable = (points < 32) | ((points >= 0x7F) & (points < 0xA0)) | (points >> 11 == 0x1B)
        unprintable |= (points == 0xFEFF) | (points >> 1 == 0x7FFF)
        kept = np.flatnonzero(chosen & ~self.spaces & ~unprintable)
        # Each gap is written in the place of the last character before a kept one.
        gaps = np.zeros_like(chosen)
        gaps[kept[1:][_any_between(self.spaces | ~chosen, kept)] - 1] = True
        text = np.where(gaps, ord(" "), points).astype("<u4")
        text[kept[1:][_any_between(points == ord("\n"), kept)] - 1] = ord("\n")
        sides = self.boxes.T * ~gaps
        (written := gaps.copy())[kept] = True
        places = np.flatnonzero(written)
        return Lettering(text[places].tobytes().decode("utf-32-le"), sides.take(places, axis=1).T)


def _any_between(marked: Mask, indexes: NDArray[np.intp]) -> Mask:
    """For each index after the first, whether anything is marked since the one before."""
    before = marked.cumsum(dtype=np.int32)[indexes]
    return np.asarray(before[1:] > before[:-1])


def _upright_text(surface: Surface) -> pdfium.PdfTextPage:
    """The page's text as if it were upright.

    pdfium orders lines as the page is displayed, and jumbles those that run sideways.
    """
    text = surface.page.get_textpage()
    count = text.count_chars()
    sample = range(0, count, count // _SAMPLE + 1)
    angles = (
        raw.FPDFText_GetCharAngle(text, i) for i in sample if not raw.FPDFText_IsGenerated(text, i)
    )
    votes = Counter(-round(angle / (math.pi / 2)) % 4 for angle in angles)
    turns = max(votes, key=votes.__getitem__, default=surface.turns)
    if turns != surface.turns:
        surface.page.set_rotation(90 * turns)
        text = surface.page.get_textpage()
        surface.page.set_rotation(90 * surface.turns)
    return text
