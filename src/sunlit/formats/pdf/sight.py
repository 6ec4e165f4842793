"""Which of a page's characters a reader of it would not see.

Text hides in too many ways to list: under a shape, in the colour of the paper, clipped, on a layer
that is off. So the pixels decide. A rough look finds suspects, and the page is then drawn with
them and without: a character that makes no difference cannot be seen.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sunlit.formats.lettering import Boxes, Mask
from sunlit.formats.pdf.characters import Characters
from sunlit.formats.pdf.surface import Pixels, Surface, centres, crop, within

FAINT = 16
"""A difference of shade, out of 255, that the eye misses."""
DARK = 80

_GRID = np.array([0.2, 0.4, 0.6, 0.8], np.float32)
_CLOSE_LOOK = 2.5
_SPECK = 1.5
"""In points. Smaller type is a speck at any resolution that a page is shown in."""


@dataclass(frozen=True, slots=True)
class Unseen:
    off_page: Mask
    blacked_out: Mask
    otherwise: Mask
    traces: list[tuple[list[float], int]]
    """Boxes where unseen text leaves a faint mark, each with the shade that would cover it."""

    @property
    def any(self) -> Mask:
        return self.off_page | self.blacked_out | self.otherwise


def unseen(surface: Surface, characters: Characters) -> Unseen:
    boxes, drawn = characters.boxes, ~characters.spaces
    off_page = drawn & ((boxes[:, 2:] <= 0) | (boxes[:, :2] >= 1)).T.any(axis=0)
    drawn &= ~off_page
    if not drawn.any():
        return Unseen(off_page, drawn, drawn, [])
    shades = _samples(pixels := surface.render(1), boxes)
    lightest = shades.max(axis=0)
    flat = (lightest - shades.min(axis=0) < FAINT) | (lightest < DARK // 2)
    sides = (boxes[:, 2:] - boxes[:, :2]) * np.array([surface.width, surface.height], np.float32)
    hidden = _in_runs(np.maximum(*sides.T) < _SPECK, characters.letters)
    traced = np.zeros_like(hidden)
    if surface.inkless.any():
        inkless = drawn & surface.inkless[characters.owners]
        for index in np.flatnonzero(inkless & flat & (lightest >= DARK)):
            flat[index] = np.ptp(crop(pixels, boxes[index].tolist())) < FAINT
        absent = inkless & ~_scanned(surface, characters, inkless, flat, lightest < DARK)
        # A marker pen seldom leaves a scan quite black.
        traced |= absent & flat & (lightest < DARK)
        hidden |= absent
        drawn &= ~inkless
    buried = _buried(surface) & ~surface.inkless
    plain = np.zeros_like(buried)
    if (blank := _in_runs(flat & drawn, characters.letters)).any():
        plain[characters.owners[blank]] = True
    # In two rounds, since a label on a box would seem to be the text beneath it.
    for suspects in (buried, plain & ~buried):
        if suspects.any() and (chosen := drawn & suspects[characters.owners]).any():
            change = _change(surface, suspects)
            for index, box in zip(np.flatnonzero(chosen), characters.ink(chosen), strict=True):
                difference = crop(change, box.tolist())
                if np.count_nonzero(difference >= FAINT) < 0.04 * difference.size:
                    hidden[index], traced[index] = True, 0 < difference.max() < FAINT
    hidden = _whole(hidden, characters)
    dark = np.zeros_like(hidden)
    dark[hidden] = np.median(shades[:, hidden], axis=0) < DARK
    # By whole words, since a label on the box lightens some of their letters.
    share = _share(dark, characters)
    dark = np.where(share > 0, hidden & (2 * share >= _share(hidden, characters)), dark)
    traces = [
        ([*boxes[run, :2].min(axis=0), *boxes[run, 2:].max(axis=0)], _ground(shades[:, run]))
        for run in _stretches(hidden, characters)
        if traced[run].any()
    ]
    return Unseen(off_page, dark, hidden & ~dark, traces)


def _ground(shades: Pixels) -> int:
    return 0 if (shade := int(np.median(shades))) < DARK else shade


def _stretches(chosen: Mask, characters: Characters) -> list[NDArray[np.intp]]:
    """Neighbours on a line, together. A patch for each letter would give away its width."""
    if not len(indexes := np.flatnonzero(chosen)):
        return []
    between = np.cumsum(~chosen & ~characters.spaces | (characters.points == ord("\n")))[indexes]
    boxes = characters.boxes[indexes]
    # In line either across or down, since the page may be turned.
    in_line = (boxes[1:, :2] < boxes[:-1, 2:]) & (boxes[:-1, :2] < boxes[1:, 2:])
    reach = 3 * (boxes[1:, 2:] - boxes[1:, :2]).max(axis=1)
    near = np.abs(np.diff(centres(boxes), axis=0)).max(axis=1) < reach
    joined = (np.diff(between) == 0) & in_line.any(axis=1) & near
    return np.split(indexes, np.flatnonzero(~joined) + 1)


def _samples(pixels: Pixels, boxes: Boxes) -> Pixels:
    """A column of 16 shades from the middle of each box."""
    height, width = pixels.shape
    left, top, right, bottom = boxes.T
    x = ((left + _GRID[:, None] * (right - left)) * width).astype(np.int32).clip(0, width - 1)
    y = ((top + _GRID[:, None] * (bottom - top)) * height).astype(np.int32).clip(0, height - 1)
    return np.asarray(np.take(pixels, y[:, None] * width + x)).reshape(len(_GRID) ** 2, -1)


def _in_runs(marked: Mask, letters: Mask) -> Mask:
    """The marked letters that are next to another: one alone may have slipped between samples."""
    among = np.pad(marked[letters], 1)
    found = np.zeros_like(marked)
    found[letters] = among[1:-1] & (among[:-2] | among[2:])
    return found


def _buried(surface: Surface) -> Mask:
    """Text objects that something solid is later drawn across."""
    boxes, found = surface.objects.boxes, np.zeros_like(surface.texts)
    left, top, right, bottom = boxes.T
    # By more than a graze, which every cell of a shaded table gives its neighbour.
    graze_x, graze_y = 2 / surface.width, 3 / surface.height
    for cover in np.flatnonzero(surface.shapes | surface.pictures).tolist():
        box = boxes[cover]
        across = np.minimum(right[:cover], box[2]) - np.maximum(left[:cover], box[0]) > graze_x
        down = np.minimum(bottom[:cover], box[3]) - np.maximum(top[:cover], box[1]) > graze_y
        found[:cover] |= across & down
    return found & surface.texts


def _change(surface: Surface, chosen: Mask) -> Pixels:
    """How much the chosen objects change each pixel in any colour."""
    before = surface.render(_CLOSE_LOOK, grey=False)
    with surface.without(chosen):
        after = surface.render(_CLOSE_LOOK, grey=False)
    change = np.maximum(before, after) - np.minimum(before, after)
    return np.asarray(np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]))


def _scanned(
    surface: Surface, characters: Characters, inkless: Mask, flat: Mask, dark: Mask
) -> Mask:
    """The inkless characters that stand for words which a picture shows."""
    middles, found = centres(characters.boxes), np.zeros_like(inkless)
    for box in surface.objects.boxes[surface.pictures]:
        found |= inkless & within(middles, box)
    # A text layer lies only roughly on its scan, so whole words are judged.
    found &= (_share(flat, characters) < 1) & (_share(flat & dark, characters) < 0.5)
    if found.any() and surface.shapes[surface.pictures.argmax() :].any():
        change = _change(surface, surface.pictures)
        covered = np.zeros_like(found)
        for box in surface.objects.boxes[surface.shapes]:
            covered |= found & within(middles, box)
        covered[covered] = [crop(change, box).max() < FAINT for box in characters.boxes[covered]]
        found &= _share(covered, characters) < 0.5
    return found


def _share(marked: Mask, characters: Characters) -> NDArray[np.float64]:
    """For each character, the share of its word's letters that are marked."""
    words = np.cumsum(characters.spaces)
    share = np.bincount(words, marked & characters.letters)
    return np.asarray(share / np.bincount(words, characters.letters).clip(1))[words]


def _whole(hidden: Mask, characters: Characters) -> Mask:
    """Punctuation is too small to judge, and goes with the word or the neighbours that it has."""
    if not hidden.any():
        return hidden
    marks = ~characters.letters & ~characters.spaces
    drawn = np.flatnonzero(~characters.spaces)
    beside = np.pad(hidden[drawn], 1)
    between, alone = np.zeros_like(hidden), np.zeros_like(hidden)
    between[drawn], alone[drawn] = beside[:-2] & beside[2:], ~beside[:-2] & ~beside[2:]
    # A box seldom covers a descender, and a stroke across a letter does not hide its word.
    stray = alone & (marks | (_share(hidden, characters) < 1))
    return np.asarray(((hidden & ~stray) | between) & ~characters.spaces)
