"""Reading a file down to its last attachment."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sunlit.errors import Unreadable
from sunlit.formats.items import Item, Reading, one_line
from sunlit.formats.kinds import FORMATS, Container, identify
from sunlit.workers.confinement import reason_for

DEEPEST = 20
"""How many containers may lie one inside another."""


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
        kind = identify(path.name, file)
    return _distinct(kind.members(path)) if isinstance(kind, Container) else None


def unpack(item: Item, depth: int = 0) -> list[Found]:
    """Read an item and all that it holds. No fault of the item's is raised: each is a reason."""
    try:
        if depth > DEEPEST:
            raise Unreadable(f"It lies more than {DEEPEST} containers deep. Ingest it by itself.")
        if item.refusal:
            raise Unreadable(item.refusal)
        kind = FORMATS[item.format] if item.format else identify(item.name, BytesIO(item.data))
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
    except Exception as error:
        return [Found((item.name,), item, None, reason_for(error))]


def _unpack_all(items: Iterable[Item], depth: int) -> list[Found]:
    return [found for item in _distinct(items) for found in unpack(item, depth + 1)]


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
