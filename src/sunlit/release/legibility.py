"""Reading released pictures afresh with OCR, for redacted text that a scan's own text missed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import pypdfium2
from PIL import Image

from sunlit.formats import ocr
from sunlit.language.misreadings import Misreadings
from sunlit.language.phrases import Phrases
from sunlit.records import Box
from sunlit.release import pages

_MARGIN = 0.003


def legible_boxes(sought: tuple[str, ...], page: tuple[Path, int]) -> list[Box]:
    """Where the page shows one of the texts. One that is in its text layer was approved."""
    path, number = page
    with pages.opened(path) as document:
        leaf = document[number]
        [picture] = leaf.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        left, bottom, right, top = picture.get_bounds()
        width, height = right - left, top - bottom
        size = round(width * ocr.DPI / 72), round(height * ocr.DPI / 72)
        grey = picture.get_bitmap().to_pil().convert("L")
        # A picture that was scaled down to fit in memory is not scaled up again.
        grey = grey.resize(size, Image.Resampling.BICUBIC) if size[0] < 2 * grey.width else grey
        phrases, layer, found = _finders(sought)[0], leaf.get_textpage(), []
        for phrase, box in _seen(grey, sought, number):
            under = layer.get_text_bounded(
                left + box.left * width,
                top - box.bottom * height,
                left + box.right * width,
                top - box.top * height,
            )
            if not any(match.whole and match.phrase == phrase for match in phrases.find(under)):
                found.append(box)
    return list(dict.fromkeys(found))


def _seen(picture: Image.Image, sought: tuple[str, ...], page: int) -> Iterator[tuple[int, Box]]:
    read = ocr.transcribe(picture).lettering
    for finder in _finders(sought):
        for match in finder.find(read.text):
            boxes = read.boxes[match.span.start : match.span.end]
            if match.whole and len(boxes := boxes[boxes.any(1)]):
                corners = [*(boxes[:, :2].min(0) - _MARGIN), *(boxes[:, 2:].max(0) + _MARGIN)]
                yield match.phrase, Box(page, *(min(max(float(each), 0), 1) for each in corners))


@lru_cache(1)
def _finders(sought: Sequence[str]) -> tuple[Phrases, Misreadings]:
    return Phrases(sought), Misreadings(sought)
