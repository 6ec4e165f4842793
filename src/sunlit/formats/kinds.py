"""The table of formats, and how one is told from another."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from os.path import splitext
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, BinaryIO

from sunlit.formats import mail, mbox
from sunlit.formats.items import Item, Reading
from sunlit.workers import confinement

_HEAD = 8192


@dataclass(frozen=True, slots=True)
class _Kind:
    function: str
    """Named rather than imported, so that its library loads only when a file needs it."""
    suffixes: str
    recognises: Callable[[bytes], object] = lambda head: False
    confined: bool = True
    """Whether it is parsed in a process of its own, as every binary format is."""


class Format(_Kind):
    """A format that holds one record, perhaps with members of its own."""

    def read(self, item: Item) -> Reading:
        reading: Reading = (
            confinement.call(_run, self.function, item)
            if self.confined
            else _run(self.function, item)
        )
        return reading


class Container(_Kind):
    """A format that only holds other items, and is no record itself."""

    def members(self, path: Path) -> Iterator[Item]:
        if self.confined:
            return confinement.stream(_run, self.function, path.absolute())
        members: Iterator[Item] = _run(self.function, path)
        return members


def _run(function: str, argument: object) -> Any:
    return _resolve(f"sunlit.formats.{function}")(argument)


_resolve = cache(resolve_name)


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


_ZIP = b"PK\x03\x04", b"PK\x05\x06"
_PACKAGES = {"[Content_Types].xml", "_rels/.rels"}, {"content.xml", "META-INF/manifest.xml"}

FORMATS: dict[str, Format | Container] = {
    "pdf": Format("pdf:read", ".pdf", _starts(rb"(?:\xef\xbb\xbf)?[\s\0]*%PDF-")),
    "image": Format(
        "images:read",
        ".tif .tiff .png .jpg .jpeg .jp2 .gif .bmp .webp",
        _starts(
            rb"II[*+]\0|MM\0[*+]|\x89PNG|\xff\xd8\xff|\0\0\0\x0cjP  |GIF8[79]a|BM.{4}\0{4}"
            rb"|RIFF.{4}WEBP"
        ),
    ),
    "office": Format("office:read", ".docx .docm .xlsx .xlsm .pptx .pptm .odt .ods .odp"),
    "compound": Format("compound:read", "", _starts(rb"\xd0\xcf\x11\xe0")),
    "early word": Format("office.legacy:read_word", "", _starts(rb"[\x9b\xdb]\xa5[!-]\0")),
    "wordperfect": Format("office.legacy:read_wordperfect", ".wpd", _starts(rb"\xffWPC")),
    "rtf": Format("office.legacy:read_rtf", "", _starts(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")),
    "tnef": Format("outlook.tnef:read", "", _starts(rb"\x78\x9f\x3e\x22")),
    "pst": Container("outlook.pst:messages", ".pst .ost", _starts(rb"!BDN")),
    "zip": Container("archives:zipped", ".zip"),
    "tar": Container("archives:tarred", ".tar", _starts(rb".{257}ustar[ \0]")),
    "compressed": Container(
        "archives:compressed", ".gz .tgz .bz2 .xz", _starts(rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ")
    ),
    "mbox": Container("mbox:messages", ".mbox .mbx", mbox.is_mailbox, confined=False),
    "mail": Format("mail:read", ".eml", mail.is_mail, confined=False),
    "html": Format(
        "html:read",
        ".html .htm .xhtml",
        _starts(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)"),
        confined=False,
    ),
    "text": Format("text:read", ".txt .csv .tsv", confined=False),
}


def identify(name: str, file: BinaryIO) -> Format | Container:
    """A file's format: by content first, since names lie; by name next; as text at the last."""
    head, suffix = file.read(_HEAD), splitext(name)[1].lower()
    if head.startswith(_ZIP):
        from zipfile import ZipFile

        with suppress(Exception), ZipFile(file) as archive:  # Its reader will say what is wrong.
            names = set(archive.namelist())
            return FORMATS["office" if any(names >= each for each in _PACKAGES) else "zip"]
        return FORMATS["zip"]
    by_content = (kind for kind in FORMATS.values() if kind.recognises(head))
    by_name = (kind for kind in FORMATS.values() if suffix in kind.suffixes.split())
    kind = next(by_content, None) or next(by_name, FORMATS["text"])
    # A message that was saved from a mailbox may have kept its `From` line.
    if kind is FORMATS["mbox"] and suffix == ".eml" and mbox.holds_one(file):
        return FORMATS["mail"]
    return kind
