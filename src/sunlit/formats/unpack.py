"""Telling formats apart, and reading a file down to its last attachment."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from sunlit.errors import Unreadable
from sunlit.formats import html, mail, mbox, text
from sunlit.formats.items import Item, Reading, one_line

DEEPEST = 20
"""How many containers may lie one inside another."""

_HEAD = 8192


@dataclass(frozen=True, slots=True)
class Format:
    """A format that holds one record, perhaps with members of its own."""

    suffixes: tuple[str, ...]
    recognises: Callable[[bytes], object]
    read: Callable[[Item], Reading]


@dataclass(frozen=True, slots=True)
class Container:
    """A format that only holds other items, and is no record itself."""

    suffixes: tuple[str, ...]
    recognises: Callable[[bytes], object]
    members: Callable[[Path], Iterator[Item]]


def _refuse(item: Item) -> Reading:
    raise Unreadable("Sunlit does not read this format. Save it as text, HTML or mail.")


FORMATS: dict[str, Format | Container] = {
    "other": Format((), re.compile(rb"%PDF-|\{\\rtf|PK\x03\x04|\xd0\xcf\x11\xe0").match, _refuse),
    "mbox": Container((".mbox", ".mbx"), mbox.is_mailbox, mbox.messages),
    "mail": Format((".eml",), mail.is_mail, mail.read),
    "html": Format(
        (".html", ".htm", ".xhtml"),
        re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE).match,
        html.read,
    ),
    "text": Format((".txt",), lambda head: False, text.read),
}


@dataclass(frozen=True, slots=True)
class Found:
    """One received item: read, or unreadable for a reason."""

    path: tuple[str, ...]
    """The names that lead to it from its parent record."""
    item: Item
    reading: Reading | None
    reason: str | None = None
    members: tuple["Found", ...] = ()


def split(path: Path) -> Iterator[Item] | None:
    """The members of a container on disk, one at a time; None for any other file."""
    with path.open("rb") as file:
        kind = _identify(Item(path.name, file.read(_HEAD)))
    return _distinct(kind.members(path)) if isinstance(kind, Container) else None


def unpack(item: Item, depth: int = 0) -> list[Found]:
    """Read an item and all that it holds. No fault of the item's is raised: each is a reason."""
    try:
        if depth > DEEPEST:
            raise Unreadable(f"It lies more than {DEEPEST} containers deep. Ingest it by itself.")
        kind = _identify(item)
        if isinstance(kind, Container):
            with TemporaryDirectory() as folder:
                (path := Path(folder, "container")).write_bytes(item.data)
                inside = _unpack_all(kind.members(path), depth)
            if not inside:
                raise Unreadable("It holds nothing.")
            return [replace(found, path=(item.name, *found.path)) for found in inside]
        reading = kind.read(item)
        members = _unpack_all(reading.members, depth)
        return [Found((item.name,), item, replace(reading, members=()), members=tuple(members))]
    except Unreadable as error:
        reason = str(error)
    except Exception as error:  # A parser's own message could quote the record.
        reason = f"It is damaged, and reading it failed ({type(error).__name__})."
    return [Found((item.name,), item, None, reason)]


def _unpack_all(items: Iterable[Item], depth: int) -> list[Found]:
    return [found for item in _distinct(items) for found in unpack(item, depth + 1)]


def _identify(item: Item) -> Format | Container:
    """By content first, since names lie; by name next; as text at the last."""
    if item.format:
        return FORMATS[item.format]
    head, suffix = item.data[:_HEAD], PurePath(item.name).suffix.lower()
    by_content = (kind for kind in FORMATS.values() if kind.recognises(head))
    by_name = (kind for kind in FORMATS.values() if suffix in kind.suffixes)
    return next(by_content, None) or next(by_name, FORMATS["text"])


def _distinct(items: Iterable[Item]) -> Iterator[Item]:
    taken: set[str] = set()
    for item in items:
        taken.add(name := unused(one_line(item.name) or "unnamed", taken.__contains__))
        yield replace(item, name=name)


def unused(name: str, is_taken: Callable[[str], bool]) -> str:
    """`memo.txt`, or failing that `memo~2.txt`, `memo~3.txt` and so on."""
    stem, suffix = re.split(r"(?=(?:\.\w{1,5})?$)", name, maxsplit=1)
    copy = 1
    while is_taken(name):
        copy += 1
        name = f"{stem}~{copy}{suffix}"
    return name
