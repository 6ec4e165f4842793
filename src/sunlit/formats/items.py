"""What a reader takes and gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sunlit.records import Layout, Page, Part, PartKind, Record

LARGEST = 2**30
"""The most bytes in one item. A container on disk may be any size: it is read piece by piece."""
TOO_LARGE = f"It is larger than {LARGEST // 2**30} GiB. Split it."
EXPANDS = "It expands to more than 256 MiB and 200 times its size. If that is right, unpack it."
LOCKED = "It is locked with a password. Ingest a copy that was saved without one."
PICTURE = "[picture not reproduced]"
BLACKED_OUT = "An earlier redaction failed: there is text under a box."

_LINE_BREAK = re.compile("[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]|[\0-\b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True)
class Item:
    """A file, or a member of a container."""

    name: str
    data: bytes
    format: str | None = None
    """Set where the container knows it; otherwise the content and the name decide."""
    charset: str | None = None
    refusal: str | None = None
    """Why its bytes could not be had."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader makes of an item: its record, the items inside it, and any pages."""

    record: Record
    members: Sequence[Item] = ()
    layout: Layout | None = None


def clean(text: str) -> str:
    """The text with one kind of line break, and nothing to upset a terminal or a database."""
    text = text.replace("\r\n", "\n")
    if text.replace("\n", "").replace("\t", "").isprintable():  # Much quicker than searching.
        return text
    return _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text))


def allowance(size: int) -> int:
    """The most that `size` bytes may expand to. Real records seldom reach a tenth of it."""
    return max(2**28, 200 * size)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


class Draft:
    """Builds a record's text and its parts together, so that they cannot disagree."""

    def __init__(self, format: str) -> None:
        self.date: datetime | None = None
        self.gaps: list[str] = []
        self.warnings: list[str] = []
        self.members: list[Item] = []
        self._format = format
        self._headers: dict[str, str] = {}
        self._body: list[str] = []
        self._pages: tuple[Page, ...] = ()
        self._layout: Layout | None = None
        self._hidden: dict[str, list[str]] = {}

    def header(self, label: str, value: str) -> None:
        if value := one_line(value):
            self._headers[label] = value

    def body(self, text: str) -> None:
        if text := clean(text).rstrip():
            self._body.append(text)

    def hidden(self, label: str, text: str) -> None:
        """Add hidden text.

        Texts under one label form one part. The label is public if that part is included.
        """
        if text := clean(text).strip():
            self._hidden.setdefault(label, []).append(text)

    def embed(self, name: str, data: bytes) -> None:
        """Add a file that is inside this one. It becomes a record of its own."""
        self.hidden("Embedded files", name)
        self.members.append(Item(name, data))

    def paginate(self, body: str, pages: Sequence[Page], layout: Layout) -> None:
        """Take pages for the body. Their text is clean already, since boxes point into it."""
        self._body, self._pages, self._layout = [body], tuple(pages), layout

    def reading(self) -> Reading:
        sections = [(PartKind.HEADER, label, value) for label, value in self._headers.items()]
        sections.append((PartKind.BODY, "", "\n\n".join(self._body)))
        for label, texts in self._hidden.items():
            sections.append((PartKind.HIDDEN, label, "\n".join(dict.fromkeys(texts))))
        text = ""
        parts: list[Part] = []
        for kind, label, content in sections:
            if kind is PartKind.HEADER:
                text += f"\n{label}: " if text else f"{label}: "
            elif parts:
                text += "\n\n"
            parts.append(Part(kind, len(text), len(text) + len(content), label))
            text += content
        gaps, warnings = tuple(dict.fromkeys(self.gaps)), tuple(dict.fromkeys(self.warnings))
        record = Record(text, tuple(parts), self._format, self.date, self._pages, gaps, warnings)
        return Reading(record, self.members, self._layout)
