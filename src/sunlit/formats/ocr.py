"""Reading a picture of a page, through tesseract."""

import io
import os
import re
import subprocess
from dataclasses import dataclass

import numpy as np
from PIL.Image import Image

from sunlit.errors import Unreadable
from sunlit.formats import programs
from sunlit.formats.items import one_line
from sunlit.formats.lettering import Lettering

DPI = 300

_LEGIBLE = 60
"""The mean confidence, of 100, below which most names on a page would be misspelt."""
_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Transcript:
    lettering: Lettering
    confidence: float

    @property
    def legible(self) -> bool:
        return self.confidence >= _LEGIBLE


def transcribe(picture: Image) -> Transcript:
    """Read the words in a picture.

    Finding which way up a page is takes long, so it is done only for one that reads badly.
    """
    first = _transcribe(picture, upright=True)
    if first.legible or not first.lettering:
        return first
    return max(first, _transcribe(picture, upright=False), key=lambda each: each.confidence)


def _transcribe(picture: Image, upright: bool) -> Transcript:
    pieces, place, scores = [], None, []
    for row in _tesseract(picture, "3" if upright else "1").split("\n")[1:]:
        if len(cells := row.split("\t")) == 12 and (word := one_line(cells[11])):
            paragraph, line = cells[2:4], cells[2:5]
            if place:
                gap = " " if line == place else "\n" if paragraph == place[:2] else "\n\n"
                pieces.append(Lettering.unplaced(gap))
            left, top, width, height = map(int, cells[6:10])
            pieces.append(_word(word, left, top, width, height, upright and height < 2 * width))
            scores += [float(cells[10])] * len(word)
            place = line
    words = Lettering.join(pieces)
    boxes = (words.boxes / np.array(picture.size * 2)).astype(np.float32)
    # As in a PDF's own text, a word that a line's end divides is still one word.
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "\xad\xad", words.text)
    single = np.ones(len(text), np.bool_)
    single[[match.end() - 1 for match in re.finditer("\xad\xad", text)]] = False
    lettering = Lettering(text.replace("\xad\xad", "\xad"), boxes[single])
    return Transcript(lettering, float(np.mean(scores or 0)))


def _word(word: str, left: int, top: int, width: int, height: int, level: bool) -> Lettering:
    """A word with a box for each letter.

    Only the word's box is sure, so each letter's reaches well over its neighbours'.
    """
    boxes = np.tile(np.array([left, top, left + width, top + height], np.float32), (len(word), 1))
    if level and not re.search("[\u0590-\u08ff]", word):
        edges = np.arange(len(word))[:, None] + [-0.75, 1.75]
        boxes[:, ::2] = left + width * (edges / len(word)).clip(0, 1)
    return Lettering(word, boxes)


def _tesseract(picture: Image, segmentation: str) -> str:
    if not (program := programs.tesseract()):
        raise Unreadable("Install tesseract, and ingest the file again.")
    picture.save(pixels := io.BytesIO(), "PPM")
    options = ["-l", programs.languages(), "--dpi", str(DPI), "--psm", segmentation]
    try:
        return subprocess.run(
            [program, "stdin", "stdout", *options, "-c", "tessedit_create_tsv=1"],
            input=pixels.getvalue(),
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            # A page for each core is faster than tesseract's own threads.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode()
    except subprocess.TimeoutExpired:
        raise Unreadable(f"tesseract took more than {_SECONDS} seconds.") from None
    except subprocess.CalledProcessError:
        raise Unreadable("tesseract failed. `sunlit doctor` checks its languages.") from None
