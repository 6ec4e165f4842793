"""Writing canvases as a PDF, a page at a time.

A general library can put far more in a file than a release may hold. This writes only pages, one
picture to a page and one font, so that verification can refuse every other byte.
"""

import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO

from sunlit.fonts import EM
from sunlit.release import shaping
from sunlit.release.canvas import Canvas, Colour, Picture, Text
from sunlit.workers import batched

HEADER = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
PRODUCER = "Sunlit"

_CATALOGUE, _PAGES, _FONT = 1, 2, 3
_ASCII = 128
_MOST_CODES = 2**16 - 1
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
1 beginbfrange <0020> <007E> <0020> endbfrange
{}endcmap CMapName currentdict /CMap defineresource pop end end"""


def write(file: BinaryIO, title: str, canvases: Iterable[Canvas]) -> None:
    """Write the canvases as one PDF. `title` is letters, digits and spaces."""
    writer = _Writer(file)
    pages = [writer.page(canvas) for canvas in canvases]
    writer.font()
    kids = " ".join(f"{page} 0 R" for page in pages)
    writer.add(f"/Type/Pages/Count {len(pages)}/Kids[{kids}]", number=_PAGES)
    writer.add(f"/Type/Catalog/Pages {_PAGES} 0 R", number=_CATALOGUE)
    writer.finish(writer.add(f"/Title({title})/Producer({PRODUCER})"))


class _Codes(dict[int, int]):
    """Each character's code in one file: its own if it is ASCII, and otherwise the next free."""

    def __init__(self) -> None:
        self.beyond_ascii: list[str] = []

    def __missing__(self, point: int) -> int:
        if point < _ASCII:
            return point
        if (code := _ASCII + len(self.beyond_ascii)) > _MOST_CODES:
            return ord("?")
        self.beyond_ascii.append(chr(point))
        return self.setdefault(point, code)

    def encode(self, text: str) -> str:
        coded = text if text.isascii() else text.translate(self)
        return coded.encode("utf-16-be", "surrogatepass").hex()


class _Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._length = file.write(HEADER)
        self._offsets = dict.fromkeys((_CATALOGUE, _PAGES, _FONT), 0)
        self._codes = _Codes()
        self._glyphs: dict[str, int] = {}

    def add(self, entries: str, stream: bytes | None = None, *, number: int = 0) -> int:
        number = number or len(self._offsets) + 1
        self._offsets[number] = self._length
        if stream is None:
            body = f"<<{entries}>>".encode()
        else:
            body = b"<<%b/Length %d>>\nstream\n%b\nendstream" % (
                entries.encode(),
                len(stream),
                stream,
            )
        self._length += self._file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        return number

    def page(self, canvas: Canvas) -> int:
        used: dict[int, None] = {}
        operators = "\n".join([*self._graphics(canvas, used), *self._texts(canvas)])
        contents = self.add("/Filter/FlateDecode", zlib.compress(operators.encode(), 3))
        names = "".join(f"/X{number} {number} 0 R" for number in used)
        return self.add(
            f"/Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {canvas.width:.2f} {canvas.height:.2f}]"
            f"/Resources<</Font<</F {_FONT} 0 R>>/XObject<<{names}>>>>/Contents {contents} 0 R"
        )

    def font(self) -> None:
        program, glyphs, characters, widths = _embedded("".join(self._codes.beyond_ascii))
        streams = [self.add("/Filter/FlateDecode", each) for each in (program, glyphs, characters)]
        name = "/SUNLIT+DejaVuSans"
        descriptor = self.add(
            f"/Type/FontDescriptor/FontName{name}/Flags 4/FontBBox[-1021 -463 1793 1232]"
            f"/ItalicAngle 0/Ascent 760/Descent -240/CapHeight 729/StemV 87"
            f"/FontFile2 {streams[0]} 0 R"
        )
        descendant = self.add(
            f"/Type/Font/Subtype/CIDFontType2/BaseFont{name}/FontDescriptor {descriptor} 0 R"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
            f"/CIDToGIDMap {streams[1]} 0 R/W[0[{widths}]]"
        )
        self.add(
            f"/Type/Font/Subtype/Type0/BaseFont{name}/Encoding/Identity-H"
            f"/DescendantFonts[{descendant} 0 R]/ToUnicode {streams[2]} 0 R",
            number=_FONT,
        )

    def finish(self, information: int) -> None:
        size = len(self._offsets) + 1
        table = "".join(f"{offset:010d} 00000 n \n" for offset in self._offsets.values())
        self._file.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
            f"<</Size {size}/Root {_CATALOGUE} 0 R/Info {information} 0 R>>\n"
            f"startxref\n{self._length}\n%%EOF\n".encode()
        )

    def _graphics(self, canvas: Canvas, used: dict[int, None]) -> Iterator[str]:
        def placed(number: int, width: float, height: float, x: float, y: float) -> str:
            used[number] = None
            return f"q {width:.5f} 0 0 {height:.5f} {x:.2f} {y:.2f} cm /X{number} Do Q"

        top = canvas.height
        if picture := canvas.picture:
            yield placed(self._picture(picture), *picture.points, 0, top - picture.points[1])
        for area, colour in canvas.fills:
            corner = f"{area.left:.2f} {top - area.bottom:.2f}"
            yield f"{_paint(colour)} {corner} {area.width:.2f} {area.height:.2f} re f"
        for shaped, left, baseline, size, colour in canvas.drawings:
            yield _paint(colour)
            scale = size / EM
            for outline, x, y in shaped.glyphs:
                glyph = self._glyph(outline)
                yield placed(glyph, scale, scale, left + x * scale, top - baseline + y * scale)

    def _texts(self, canvas: Canvas) -> Iterator[str]:
        yield "BT /F 1 Tf"
        previous: Text | None = None
        for each in canvas.texts:
            if previous is None or each.colour != previous.colour:
                yield f"0 Tr {_paint(each.colour)}" if each.colour else "3 Tr"
            along, previous = each.size * each.stretch, each
            if each.turn:
                matrix = f"0 {-each.turn * along:.2f} {each.turn * each.size:.2f} 0"
            else:
                matrix = f"{along:.2f} 0 0 {each.size:.2f}"
            place = f"{each.x:.2f} {canvas.height - each.baseline:.2f}"
            yield f"{matrix} {place} Tm <{self._codes.encode(each.text)}> Tj"
        yield "ET"

    def _picture(self, picture: Picture) -> int:
        width, height = picture.pixels
        return self.add(
            f"/Subtype/Image/Width {width}/Height {height}"
            f"/ColorSpace/{'DeviceRGB' if picture.coloured else 'DeviceGray'}/BitsPerComponent "
            + ("8/Filter/DCTDecode" if picture.jpeg else "4/Filter/FlateDecode"),
            picture.data,
        )

    def _glyph(self, outline: str) -> int:
        if outline not in self._glyphs:
            self._glyphs[outline] = self.add(
                "/Subtype/Form/BBox[-4000 -2000 8000 3000]/Filter/FlateDecode",
                zlib.compress(f"{outline} f".encode()),
            )
        return self._glyphs[outline]


def _paint(colour: Colour) -> str:
    return "{:g} {:g} {:g} rg".format(*colour)


@lru_cache(64)
def _embedded(beyond_ascii: str) -> tuple[bytes, bytes, bytes, str]:
    """The font's program, and by code each glyph, character and width. Most files share one."""
    characters = "".join(map(chr, range(_ASCII))) + beyond_ascii
    program, glyphs = shaping.subset(characters)
    meanings = (
        f"<{code:04X}> <{character.encode('utf-16-be').hex()}>\n"
        for code, character in enumerate(beyond_ascii, start=_ASCII)
    )
    blocks = (f"{len(b)} beginbfchar\n{''.join(b)}endbfchar\n" for b in batched(meanings, 100))
    return (
        zlib.compress(program),
        zlib.compress(b"".join(glyph.to_bytes(2) for glyph in glyphs)),
        zlib.compress(_TO_UNICODE.format("".join(blocks)).encode()),
        " ".join(str(shaping.width(character)) for character in characters),
    )
