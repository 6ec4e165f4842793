"""Text together with the place of each character on its page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float32]
"""Rows of left, top, right and bottom, in fractions of the page as displayed."""


@dataclass(frozen=True, slots=True)
class Lettering:
    text: str
    boxes: Boxes

    @classmethod
    def unplaced(cls, text: str) -> Self:
        return cls(text, np.zeros((len(text), 4), np.float32))

    @classmethod
    def join(cls, pieces: Iterable["Lettering"], between: str = "") -> Self:
        gap = cls.unplaced(between)
        parts = [part for piece in pieces for part in (gap, piece)][1:] or [cls.unplaced("")]
        return cls("".join(part.text for part in parts), np.concatenate([p.boxes for p in parts]))

    def __bool__(self) -> bool:
        return bool(self.text)

    def packed(self) -> bytes:
        """The boxes as `Layout` holds them."""
        return bytes(np.rint(self.boxes.clip(0, 1) * 65535).astype("<u2").tobytes())
