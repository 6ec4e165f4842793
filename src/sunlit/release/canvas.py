"""What can be put on a page. Lengths are in points, from the top left."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sunlit.fonts import EM
from sunlit.release import shaping

Colour = tuple[float, float, float]

BLACK: Colour = (0, 0, 0)
GREY: Colour = (0.36, 0.36, 0.36)
WHITE: Colour = (1, 1, 1)
TINT: Colour = (1, 0.85, 0.55)
"""Behind withheld text, in a copy for the team."""


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Text(NamedTuple):
    text: str
    x: float
    baseline: float
    size: float
    colour: Colour | None = BLACK
    """None for text that can be searched and copied, but is not seen."""
    stretch: float = 1
    turn: int = 0
    """1 if it runs down the page, and -1 if up."""


class Drawing(NamedTuple):
    """Glyphs that are seen, but are not text."""

    shaped: shaping.Shaped
    x: float
    baseline: float
    size: float
    colour: Colour


@dataclass(frozen=True, slots=True)
class Picture:
    """A JPEG, or else deflated rows of four-bit greys."""

    data: bytes
    pixels: tuple[int, int]
    points: tuple[float, float]
    jpeg: bool
    coloured: bool = False


@dataclass(slots=True)
class Canvas:
    """One page, painted in the order of these fields."""

    width: float
    height: float
    picture: Picture | None = None
    fills: list[tuple[Rectangle, Colour]] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def underlay(self, text: str, area: Rectangle, turn: int = 0) -> None:
        """Lay unseen text over the area that shows it."""
        length, size = (area.height, area.width) if turn else (area.width, area.height)
        size = max(size, 1)
        stretch = max(length, 1) * EM / size / shaping.width(text.rstrip() or text)
        x, baseline = {
            0: (area.left, area.bottom - size / 5),
            1: (area.left + size / 5, area.top),
            -1: (area.right - size / 5, area.bottom),
        }[turn]
        # A PDF holds its text in the order seen, from the left.
        text = text[::-1] if shaping.right_to_left(text) else text
        self.texts.append(Text(text, x, baseline, size, None, stretch, turn))
