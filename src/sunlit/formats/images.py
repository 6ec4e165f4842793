"""Scans and photographs. Each frame becomes a page."""

import io
from collections.abc import Iterator

import pypdfium2 as pdfium
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from sunlit.errors import Unreadable
from sunlit.formats import pdf
from sunlit.formats.items import Draft, Item, Reading
from sunlit.workers.confinement import progress

MOST_PIXELS = 300_000_000

# Named, since Pillow would run Ghostscript for some of the others.
_FORMATS = ("TIFF", "PNG", "JPEG", "JPEG2000", "GIF", "BMP", "WEBP")
_SCREEN_DPI, _LONGEST_INCHES = 96, 14


def read(item: Item) -> Reading:
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # Pillow refuses at twice this.
    try:
        image = Image.open(io.BytesIO(item.data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise Unreadable(f"It has more than {MOST_PIXELS:,} pixels. Scale it down.") from None
    except UnidentifiedImageError:
        raise Unreadable("The picture is damaged. Ask for another copy.") from None
    draft = Draft("image")
    with image, pdfium.PdfDocument.new() as document:
        # The further frames of other formats are an animation or a preview.
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            progress()
            with pdfium.PdfDocument(_page(frame)) as page:
                document.import_pages(page)
            for line in _properties(frame):
                draft.hidden("Picture properties", line)
        document.save(pages := io.BytesIO())
    pdf.paginate(draft, pages.getvalue())
    return draft.reading()


def _page(frame: Image.Image) -> bytes:
    across, down = (max(float(each), 0) or _SCREEN_DPI for each in frame.info.get("dpi", (0, 0)))
    if not min(across, down) >= 72:
        across = down = _SCREEN_DPI
    if frame.getexif().get(ExifTags.Base.Orientation, 1) in range(5, 9):
        across, down = down, across
    picture = ImageOps.exif_transpose(frame)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda shade: shade / 256).convert("L")
    if picture.mode not in {"1", "L", "RGB"} or picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    shrink = max(1, max(picture.width / across, picture.height / down) / _LONGEST_INCHES)
    quality = {} if picture.mode == "1" else {"quality": 95}
    picture.save(page := io.BytesIO(), "PDF", dpi=(across * shrink, down * shrink), **quality)
    return page.getvalue()


def _properties(frame: Image.Image) -> Iterator[str]:
    exif = frame.getexif()
    tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    named = {ExifTags.TAGS.get(tag, tag): value for tag, value in tags.items()} | frame.info
    for name, value in named.items():
        if name == "comment" and isinstance(value, bytes):
            value = value.decode(errors="replace")
        if isinstance(value, str) and value.strip("\0 ") and name != "compression":
            yield f"{name}: {value}"
    for tag, value in exif.get_ifd(ExifTags.IFD.GPSInfo).items():
        yield f"{ExifTags.GPSTAGS.get(tag, tag)}: {value}"
