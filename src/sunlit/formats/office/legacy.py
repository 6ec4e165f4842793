"""The formats from before Office's XML, which are read through LibreOffice where it is present."""

import struct
from collections.abc import Iterator

from sunlit.formats import programs, rtf
from sunlit.formats.items import Draft, Item, Reading
from sunlit.formats.office import grids, read_converted

_SHEET, _ROW, _COLUMNS, _BEGIN, _END = 0x85, 0x208, 0x7D, 0x809, 0x0A
_NOTE, _SHAPE_TEXT, _DRAWING = 0x1C, 0x1B6, 0xEC
_GRAPH = b"\x80\x06"
"""The version that [MS-OGRAPH] gives its first record."""


def read_word(item: Item) -> Reading:
    return read_converted(item, "doc", "docx")


def read_wordperfect(item: Item) -> Reading:
    return read_converted(item, "wpd", "docx")


def read_slides(item: Item) -> Reading:
    return read_converted(item, "ppt", "pptx")


def read_rtf(item: Item) -> Reading:
    if programs.libreoffice():
        return read_converted(item, "rtf", "docx")
    draft = Draft("rtf")
    draft.body(rtf.visible_text(item.data, draft))
    return draft.reading()


def read_workbook(item: Item, stream: bytes) -> Reading:
    """Read an XLS file. `stream` is its stream of records, which says what calamine does not."""
    draft = Draft("xls")
    if stream.startswith(_GRAPH, 4):
        draft.gaps.append("It is a Microsoft Graph chart, whose figures cannot be read.")
        return draft.reading()
    if programs.libreoffice():
        return read_converted(item, "xls", "xlsx")
    starts = [
        int.from_bytes(data[:4], "little") for kind, data in _records(stream) if kind == _SHEET
    ]
    concealed = {}
    for name, start in zip(grids.names(item.data), starts, strict=True):
        concealed[name] = found = grids.Concealed()
        for kind, data in _records(stream, start):
            if kind == _ROW and data[12] & 0x20:
                found.rows.add(int.from_bytes(data[:2], "little"))
            elif kind == _COLUMNS and (data[8] & 1 or data[4:6] == bytes(2)):
                first, last = struct.unpack_from("<HH", data)
                found.columns.update(range(first, last + 1))
            elif kind in {_NOTE, _SHAPE_TEXT, _DRAWING}:
                draft.gaps.append("Its comments and drawings need LibreOffice. Install it.")
    draft.body(grids.tabulate(item.data, concealed, draft))
    return draft.reading()


def _records(stream: bytes, start: int = 0) -> Iterator[tuple[int, bytes]]:
    """The records of the workbook, or of the sheet that begins at `start`."""
    depth = 0
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size
        if not (depth := depth + (kind == _BEGIN) - (kind == _END)):
            return
