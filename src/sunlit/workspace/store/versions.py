"""A record as it is stored: under a version that is the hash of all that was read."""

import json
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, select

from sunlit.language.folding import skeleton
from sunlit.records import Layout, Page, Part, PartKind, Record
from sunlit.workspace.store.originals import Originals
from sunlit.workspace.store.tables import readings


@dataclass(frozen=True, slots=True)
class Stored:
    """A row for `readings` and one for `texts`."""

    reading: dict[str, Any]
    text: dict[str, Any]

    @property
    def version(self) -> str:
        return str(self.reading["version"])


def store(
    originals: Originals,
    data: bytes | None,
    record: Record,
    *,
    public: bool,
    layout: Layout | None = None,
    unreadable: str | None = None,
) -> Stored:
    """Keep the bytes, and give the rows that describe them."""
    shape = {
        "parts": [[part.kind.value, part.start, part.end, part.label] for part in record.parts],
        "pages": [[page.start, page.end, page.width, page.height] for page in record.pages],
        "format": record.format,
        "date": record.date and record.date.isoformat(),
        "gaps": record.gaps,
        "warnings": record.warnings,
        "unreadable": unreadable,
        # What is public never shares redactions with a copy that is under review.
        "public": public,
    }
    original = None if data is None else originals.put(data)
    version = version_of(original, record.text, shape)
    body = record.body
    letters = skeleton(body)
    reading = {
        "version": version,
        "original": original,
        "unreadable": unreadable,
        "partial": bool(record.gaps),
        "warned": bool(record.warnings),
        "format": record.format,
        "words": len(body.split()),
        "title": record.title,
        "sender": record.header("From"),
        "date": record.date,
        "gist": sha256(letters.encode()).hexdigest()[:32] if letters else original,
        "pdf": layout and originals.put(layout.pdf),
        "boxes": layout and originals.put(layout.boxes),
    }
    return Stored(reading, {"version": version, "text": record.text, "shape": shape})


def version_of(original: str | None, text: str, shape: dict[str, Any]) -> str:
    described = json.dumps([original, shape], sort_keys=True)
    return sha256(f"{described}\n{text}".encode()).hexdigest()[:32]


def restore(text: str, shape: dict[str, Any]) -> Record:
    return Record(
        text,
        tuple(Part(PartKind(kind), *rest) for kind, *rest in shape["parts"]),
        shape["format"],
        shape["date"] and datetime.fromisoformat(shape["date"]),
        tuple(Page(*page) for page in shape["pages"]),
        tuple(shape["gaps"]),
        tuple(shape["warnings"]),
    )


def layout_of(connection: Connection, originals: Originals, version: str) -> Layout | None:
    query = select(readings.c.pdf, readings.c.boxes).where(readings.c.version == version)
    digests = connection.execute(query).one()
    return Layout(*(originals.path(each).read_bytes() for each in digests)) if digests.pdf else None
