"""Accounting for every byte of a public PDF, without the code that wrote it.

A viewer shows nothing of a comment, an earlier revision or an object that no page uses, so text
read back by a parser cannot vouch for them.
"""

import re
import zlib

_HEADER = re.compile(rb"%PDF-1\.4\n%[\x80-\xff]{4}\n")
_OBJECT = re.compile(rb"(\d+) 0 obj\n<<([^\n]*?)(?:/Length (\d+)>>\nstream\n|>>\nendobj\n)")
_END_OF_STREAM = b"\nendstream\nendobj\n"
_TRAILER = re.compile(
    rb"xref\n0 \d+\n(?:\d{10} \d{5} [fn] \n)++"
    rb"trailer\n<</Size \d+/Root (\d+) 0 R/Info (\d+) 0 R>>\nstartxref\n\d+\n%%EOF\n"
)
_NAMES = r"""
    Type Subtype Catalog Pages Page Count Kids Parent MediaBox Resources Contents Title Producer
    XObject X\d+ Form BBox Image Width Height ColorSpace DeviceGray DeviceRGB BitsPerComponent
    Filter FlateDecode DCTDecode Font F Type0 CIDFontType2 BaseFont SUNLIT\+DejaVuSans Encoding
    Identity-H DescendantFonts ToUnicode CIDSystemInfo Registry Ordering Supplement CIDToGIDMap W
    FontDescriptor FontName Flags FontBBox ItalicAngle Ascent Descent CapHeight StemV FontFile2
"""
_DICTIONARY = re.compile(
    rb"(?:[-\d. \[\]R]++|<<|>>|/(?:%b)(?![\w+-])|\((?:Adobe|Identity|Sunlit|Record \d+)\))*+"
    % "|".join(_NAMES.split()).encode()
)
_OPERATORS = re.compile(
    rb"(?:[-\d. \n]++|<[0-9a-f]*+>|/X\d+|/F|(?:Tm|Tj|Tr|Tf|BT|ET|cm|Do|rg|re|[qQfmlc])\b)*+"
)
_REFERENCE = re.compile(rb"(?<!\d)(\d++) 0 R")
_CONTENTS = re.compile(rb"/Contents (\d+)")
# Only the segments that decoding needs: no comment, EXIF or thumbnail.
_JPEG = re.compile(rb"\xff\xd8\xff\xe0\0\x10JFIF\0.{7}\0\0\xff\xdb", re.DOTALL)


def is_accounted_for(data: bytes) -> bool:
    view = memoryview(data)
    if not (header := _HEADER.match(view)):
        return False
    dictionaries: dict[bytes, bytes] = {}
    streams: dict[bytes, memoryview] = {}
    position = header.end()
    while found := _OBJECT.match(view, position):
        number, dictionary, length = found.groups()
        if number in dictionaries or not _DICTIONARY.fullmatch(dictionary):
            return False
        dictionaries[number], position = dictionary, found.end()
        if length:
            streams[number] = view[position : (position := position + int(length))]
            if view[position : (position := position + len(_END_OF_STREAM))] != _END_OF_STREAM:
                return False
    if not (trailer := _TRAILER.fullmatch(view, position)):
        return False
    everything = b" ".join(dictionaries.values())
    if {*_REFERENCE.findall(everything), *trailer.groups()} != set(dictionaries):
        return False
    contents = set(_CONTENTS.findall(everything))
    return all(
        _is_plain(dictionaries[number], stream, number in contents)
        for number, stream in streams.items()
    )


def _is_plain(dictionary: bytes, stream: memoryview, paints: bool) -> bool:
    if b"/DCTDecode" in dictionary:
        return bool(_JPEG.match(stream)) and bytes(stream[-2:]) == b"\xff\xd9"
    if not paints and b"/Form" not in dictionary:
        return True
    inflater = zlib.decompressobj()
    try:
        return bool(_OPERATORS.fullmatch(inflater.decompress(stream))) and not inflater.unused_data
    except zlib.error:
        return False
