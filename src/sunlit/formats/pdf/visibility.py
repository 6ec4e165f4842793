"""Which of a page's characters a reader of it would not see.

Text hides in too many ways to list: under a shape, in the colour of the paper, clipped, on a layer
that is off. So the pixels decide. A rough look finds suspects, and the page is then drawn with
them and without: a character that makes no difference cannot be seen.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sunlit.arrays import Mask, Pixels
from sunlit.formats.lettering import Boxes
from sunlit.formats.pdf.characters import Characters
from sunlit.formats.pdf.surface import Surface, around, centres, crop, middle, within

FAINT = 16
"""A difference of shade, out of 255, that the eye misses."""
DARK = 80

_GRID = np.array([0.2, 0.4, 0.6, 0.8], np.float32)
_CLOSE_LOOK, _AT_ONCE = 2.5, 256
_PLACE = np.array([2, 5])
"""In points, across and down. The middles of two letters share one only if they overlap."""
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
    pixels = surface.render(1, smooth=bool(surface.inkless.any()))
    shades = _samples(pixels, boxes)
    lightest, flat = shades.max(axis=0), _flat(shades)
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
    for suspects in _suspects(surface, characters, drawn, flat):
        if suspects.any() and (chosen := drawn & suspects[characters.owners]).any():
            inked = characters.ink(chosen)
            change = _change(surface, suspects, _gathered(inked, characters.owners[chosen]))
            for at, box in zip(np.flatnonzero(chosen).tolist(), inked.tolist(), strict=True):
                difference = crop(change, box)
                if not np.count_nonzero(difference):
                    hidden[at] = True
                elif np.count_nonzero(difference >= FAINT) < 0.04 * difference.size:
                    hidden[at], traced[at] = True, difference.max() < FAINT
    if not hidden.any():
        return Unseen(off_page, hidden, hidden, [])
    hidden = _whole(hidden, characters)
    dark = hidden & ((shades < DARK).sum(axis=0, dtype=np.uint8) >= 0.7 * len(shades))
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
    return 0 if (shade := middle(shades)) < DARK else shade


def _stretches(chosen: Mask, characters: Characters) -> list[NDArray[np.intp]]:
    """The chosen characters in runs along a line. A patch for each would give away its width."""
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


def _flat(shades: Pixels) -> Mask:
    lightest = shades.max(axis=0)
    return np.asarray((lightest - shades.min(axis=0) < FAINT) | (lightest < DARK // 2))


def _in_runs(marked: Mask, letters: Mask) -> Mask:
    """The marked letters that are next to another: one alone may have slipped between samples."""
    found = np.zeros_like(marked)
    if marked.any():
        among = np.concatenate([[False], marked[letters], [False]])
        found[letters] = among[1:-1] & (among[:-2] | among[2:])
    return found


def _suspects(surface: Surface, characters: Characters, drawn: Mask, flat: Mask) -> list[Mask]:
    """Objects to look at closely, in rounds, since one that lies on another would pass for it."""
    rounds = np.where(_buried(surface), 1, 0)
    middles, backdrops = centres(characters.boxes), surface.objects.boxes[surface.textured]
    if any((drawn & within(middles, box)).any() for box in backdrops):
        # The grain of a photograph would pass for ink.
        with surface.without(~surface.texts):
            flat = flat | _flat(_samples(surface.render(1), characters.boxes))
    if (blank := _in_runs(flat & drawn, characters.letters)).any():
        owners = characters.owners[blank]
        rounds[owners[rounds[owners] == 0]] = 2
    if (pairs := _overprinted(surface, characters.boxes, drawn & characters.letters)).size:
        for under, over in np.unique(np.sort(characters.owners[pairs]), axis=0).tolist():
            if under != over:
                rounds[under] = rounds[under] or 1
                rounds[over] = 3 - rounds[under]
    return [(rounds == number) & ~surface.inkless for number in (1, 2)]


def _overprinted(surface: Surface, boxes: Boxes, letters: Mask) -> NDArray[np.intp]:
    """Pairs of letters in one place, where the ink of either would be taken for the other's."""
    indexes, (across, down) = np.flatnonzero(letters), (surface.width, surface.height) / _PLACE
    x, y = (centres(boxes).T[:, indexes].clip(0, 1) * [[across], [down]]).astype(np.int64)
    order = np.argsort(places := y * int(across + 1) + x, kind="stable")
    same = np.flatnonzero(np.diff(places[order]) == 0)
    pairs = np.column_stack([indexes[order[same]], indexes[order[same + 1]]])
    return np.asarray(pairs[pairs[:, 1] - pairs[:, 0] > 3])  # Not just narrow neighbours.


def _buried(surface: Surface) -> Mask:
    """Text objects that something solid is later drawn across."""
    left, top, right, bottom = surface.objects.boxes.T
    # By more than a graze, which every cell of a shaded table gives its neighbour.
    x, y = 2 / surface.width, 3 / surface.height
    wide = (right - left > x) & (bottom - top > y)
    found, texts = np.zeros_like(wide), np.flatnonzero(surface.texts & wide)
    covers = np.flatnonzero((surface.shapes | surface.pictures) & wide)
    for start in range(0, len(covers), _AT_ONCE):
        some = covers[start : start + _AT_ONCE, None]
        under = texts[texts < some[-1]]
        across = (right[under] > left[some] + x) & (left[under] < right[some] - x)
        down = (bottom[under] > top[some] + y) & (top[under] < bottom[some] - y)
        found[under] |= (across & down & (under < some)).any(axis=0)
    return np.asarray(found)


def _gathered(boxes: Boxes, groups: NDArray[np.int64]) -> Boxes:
    """One box for each run of boxes in the same group."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    corners = np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)
    return np.hstack(corners)


def _change(surface: Surface, chosen: Mask, boxes: Boxes) -> Pixels:
    """How much the chosen objects change each pixel within the boxes, in any colour."""
    before, after = (surface.canvas(_CLOSE_LOOK, 3) for _ in range(2))
    areas, change = around(boxes), surface.canvas(_CLOSE_LOOK)
    for area in areas:
        surface.draw(before, crop(before, area))
    with surface.without(chosen):
        for area in areas:
            surface.draw(after, second := crop(after, area))
            first = crop(before, area)
            blue, green, red = np.moveaxis(
                np.maximum(first, second) - np.minimum(first, second), 2, 0
            )
            crop(change, area)[:] = np.maximum(np.maximum(blue, green), red)
    return change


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
        covered = np.zeros_like(found)
        for box in surface.objects.boxes[surface.shapes]:
            covered |= found & within(middles, box)
        change = _change(surface, surface.pictures, characters.boxes[covered])
        covered[covered] = [crop(change, box).max() < FAINT for box in characters.boxes[covered]]
        found &= _share(covered, characters) < 0.5
    return found


def _share(marked: Mask, characters: Characters) -> NDArray[np.float64]:
    """For each character, the share of its word's letters that are marked."""
    words = np.cumsum(characters.spaces)
    share = np.bincount(words, marked & characters.letters)
    return np.asarray(share / np.bincount(words, characters.letters).clip(1))[words]


def _whole(hidden: Mask, characters: Characters) -> Mask:
    """The hidden characters, rounded to whole words.

    Punctuation is too small to judge, and goes with the word or the neighbours that it has.
    """
    marks = ~characters.letters & ~characters.spaces
    drawn = np.flatnonzero(~characters.spaces)
    beside = np.pad(hidden[drawn], 1)
    between, alone = np.zeros_like(hidden), np.zeros_like(hidden)
    between[drawn], alone[drawn] = beside[:-2] & beside[2:], ~beside[:-2] & ~beside[2:]
    # A box seldom covers a descender, and a stroke across a letter does not hide its word.
    stray = alone & (marks | (_share(hidden, characters) < 1))
    return np.asarray(((hidden & ~stray) | between) & ~characters.spaces)
