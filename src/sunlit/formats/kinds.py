"""The table of formats, and how one is told from another."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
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
        return iter(_run(self.function, path))


def _run(function: str, argument: object) -> Any:
    return resolve_name(f"sunlit.formats.{function}")(argument)


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


FORMATS: dict[str, Format | Container] = {
    "image": Format(
        "images:read",
        ".tif .tiff .png .jpg .jpeg .jp2 .gif .bmp .webp",
        _starts(
            rb"II[*+]\0|MM\0[*+]|\x89PNG|\xff\xd8\xff|\0\0\0\x0cjP  |GIF8[79]a|BM.{4}\0{4}"
            rb"|RIFF.{4}WEBP"
        ),
    ),
    "mbox": Container("mbox:messages", ".mbox .mbx", mbox.is_mailbox, confined=False),
    "mail": Format("mail:read", ".eml", mail.is_mail, confined=False),
    "pdf": Format("pdf:read", ".pdf", _starts(rb"(?:\xef\xbb\xbf)?[\s\0]*%PDF-")),
    "html": Format(
        "html:read",
        ".html .htm .xhtml",
        _starts(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)"),
        confined=False,
    ),
    "text": Format("text:read", ".txt", confined=False),
}


def identify(name: str, file: BinaryIO) -> Format | Container:
    """By content first, since names lie; by name next; as text at the last."""
    head, suffix = file.read(_HEAD), PurePath(name).suffix.lower()
    by_content = (kind for kind in FORMATS.values() if kind.recognises(head))
    by_name = (kind for kind in FORMATS.values() if suffix in kind.suffixes.split())
    return next(by_content, None) or next(by_name, FORMATS["text"])
