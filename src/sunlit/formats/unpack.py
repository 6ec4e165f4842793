"""Reading a file down to its last attachment."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO
from itertools import count, filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory

from sunlit.errors import Unreadable
from sunlit.formats.items import EXPANDS, LARGEST, Item, Reading, allowance, one_line
from sunlit.formats.kinds import FORMATS, Container, Format, identify
from sunlit.workers.confinement import reason_for

DEEPEST = 20
"""How many containers may lie one inside another."""
MOST_MEMBERS = 100_000
"""How many items may lie within one that is not itself a container on disk."""

_SMALL = 2**20


@dataclass(frozen=True, slots=True)
class Found:
    """One received item: read, or unreadable for a reason."""

    path: tuple[str, ...]
    """The names that lead to it from its parent record."""
    item: Item
    reading: Reading | None
    reason: str | None = None
    members: tuple["Found", ...] = ()


class _Overflow(Exception):
    """A limit was reached. It refuses the outermost item, however deep within it that happened."""


def split(path: Path) -> Iterator[Item] | None:
    """The members of a container on disk, one at a time; None for any other file."""
    with path.open("rb") as file:
        kind = identify(path.name, file)
    return _members(kind, path) if isinstance(kind, Container) else None


def unpack(item: Item, occasion: str | None = None) -> list[Found]:
    """Read an item and all that it holds. No fault of the item's is raised: each is a reason.

    Within one `occasion`, a small file that recurs, such as a logo, is seldom read twice.
    """
    try:
        return _Unpacking(len(item.data), occasion).unpack(item, 0)
    except _Overflow as error:
        return [Found((item.name,), item, None, str(error))]


class _Unpacking:
    def __init__(self, size: int, occasion: str | None) -> None:
        self._bytes, self._items = min(allowance(size), 4 * LARGEST), MOST_MEMBERS
        self._occasion = occasion

    def unpack(self, item: Item, depth: int) -> list[Found]:
        found: list[Found] = []
        try:
            if item.refusal:
                raise Unreadable(item.refusal)
            if depth > DEEPEST:
                raise Unreadable(f"It lies over {DEEPEST} containers deep. Ingest it by itself.")
            kind = FORMATS[item.format] if item.format else identify(item.name, BytesIO(item.data))
            if not item.data and kind is not FORMATS["text"]:
                raise Unreadable("It is empty. Ask for another copy.")
            if isinstance(kind, Format):
                reading = self._read(kind, item)
                members = tuple(self._inside(_distinct(reading.members), depth))
                return [Found((item.name,), item, replace(reading, members=()), members=members)]
            with TemporaryDirectory() as folder:
                (path := Path(folder, _harmless(item.name))).write_bytes(item.data)
                inside = self._inside(_members(kind, path), depth)
                found.extend(replace(each, path=(item.name, *each.path)) for each in inside)
        except _Overflow:
            raise
        except Exception as error:
            found.append(Found((item.name,), item, None, reason_for(error)))
        return found

    def _read(self, kind: Format, item: Item) -> Reading:
        if self._occasion and kind.confined and len(item.data) <= _SMALL:
            return _remembered(kind, item.data, self._occasion)
        return kind.read(item)

    def _inside(self, items: Iterable[Item], depth: int) -> Iterator[Found]:
        for item in items:
            self._bytes, self._items = self._bytes - len(item.data), self._items - 1
            if self._bytes < 0:
                raise _Overflow(EXPANDS)
            if self._items < 0:
                raise _Overflow(f"It holds more than {MOST_MEMBERS:,} items. Unpack it first.")
            yield from self.unpack(item, depth + 1)


@lru_cache(64)
def _remembered(kind: Format, data: bytes, occasion: str) -> Reading:
    return kind.read(Item("", data))


def _harmless(name: str) -> str:
    """The name made safe for a temporary file. A compressed file's member is named from it."""
    return re.sub(r"[^\w. -]|^\.", "_", name.rpartition("/")[2][-60:]) or "unnamed"


def _members(kind: Container, path: Path) -> Iterator[Item]:
    item = None
    for item in _distinct(kind.members(path)):
        yield item
    if item is None:
        raise Unreadable("It holds nothing.")


def _distinct(items: Iterable[Item]) -> Iterator[Item]:
    taken: set[str] = set()
    seen: Counter[str] = Counter()
    for item in items:
        seen[wanted := one_line(item.name) or "unnamed"] += 1
        taken.add(name := unused(wanted, taken.__contains__, seen[wanted]))
        yield item if name == item.name else replace(item, name=name)


def unused(name: str, is_taken: Callable[[str], bool], copy: int = 2) -> str:
    """A free name: `memo.txt`, or else `memo~2.txt` and so on, counting from `copy`."""
    if not is_taken(name):
        return name
    stem, suffix = re.split(r"(?=(?:\.\w{1,5})?$)", name, maxsplit=1)
    names = (f"{stem}~{number}{suffix}" for number in count(max(copy, 2)))
    return next(filterfalse(is_taken, names))
