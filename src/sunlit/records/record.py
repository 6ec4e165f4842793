"""A record is one text, fixed at ingest. Everything else points into it, in code points."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self


class PartKind(StrEnum):
    HEADER = "header"
    """The value of a visible mail header. Its label is the header's name."""
    BODY = "body"
    HIDDEN = "hidden"
    """What a reader of the original would not see. Released only if a reviewer includes it."""
    NAME = "name"
    """The file's name. Never released."""


@dataclass(frozen=True, slots=True)
class Part:
    """A range of a record's text: a header, the body, hidden content or the name."""

    kind: PartKind
    start: int
    end: int
    label: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    """A page's range of the text, and its size in points as displayed."""

    start: int
    end: int
    width: float
    height: float


class Box(NamedTuple):
    """An area of a page (from 0) as displayed, in fractions of it from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Layout:
    """How a paged record looks. Kept apart from the record, because it is large."""

    pdf: bytes
    """The pages that the reviewer sees and the release is drawn from."""
    boxes: bytes
    """Left, top, right and bottom of each character up to the last page's end.

    Little-endian 16-bit fractions of the page as displayed; all zero where nothing is drawn.
    """


@dataclass(frozen=True, slots=True)
class Record:
    """One text, with its parts and pages.

    Parts are in order, never overlap, and leave only their labels and line breaks between.
    """

    text: str
    parts: tuple[Part, ...]
    format: str = "text"
    date: datetime | None = None
    pages: tuple[Page, ...] = ()
    gaps: tuple[str, ...] = ()
    """Why the record was read only in part."""
    warnings: tuple[str, ...] = ()
    """What the reader found that a person must look at. A record with any is flagged."""

    @classmethod
    def of(cls, text: str) -> Self:
        """A record that is all body."""
        return cls(text, (Part(PartKind.BODY, 0, len(text)),))

    def named(self, name: str) -> Self:
        """The record with the file's name last, so that duplicates agree on every other offset."""
        if not name:
            return self
        text = f"{self.text}\n\n{name}"
        part = Part(PartKind.NAME, len(text) - len(name), len(text), "File name")
        return replace(self, text=text, parts=(*self.parts, part))

    def texts(self, kind: PartKind) -> list[str]:
        return [self.text[part.start : part.end] for part in self.parts if part.kind is kind]

    def header(self, label: str) -> str:
        for part in self.parts:
            if part.kind is PartKind.HEADER and part.label == label:
                return self.text[part.start : part.end]
        return ""

    @property
    def body(self) -> str:
        return "\n\n".join(self.texts(PartKind.BODY))

    @property
    def content(self) -> str:
        """The text without the file's name: what duplicates share and redactions apply to."""
        ends = [part.end for part in self.parts if part.kind is not PartKind.NAME]
        return self.text[: max(ends, default=0)]

    @property
    def title(self) -> str:
        """The subject, or else the body's first line."""
        return self.header("Subject") or self.body.lstrip().partition("\n")[0][:120].strip()
