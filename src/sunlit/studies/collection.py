"""A study's input: records under the refs that `ingest` would give them, joined with labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import BadInput, Unreadable, did_you_mean
from sunlit.formats import Found, Item, split, unpack
from sunlit.formats.files import walk
from sunlit.formats.rows import Label, read_labels, read_rows
from sunlit.records import Record
from sunlit.wording import count, some
from sunlit.workers import spread

_Named = tuple[str, Record | None]
"""A ref and its record, unless that could not be read."""


@dataclass(frozen=True, slots=True)
class Collection:
    """The labelled records, in the order in which they are stored."""

    refs: list[str]
    records: list[Record]
    sensitive: NDArray[np.bool_]
    """Where a record has several labels, the majority. A tie is sensitive."""
    folds: NDArray[np.int64] | None
    """The `fold` column, numbered from 0."""
    labels: list[Label]
    unreadable: list[str]
    """Labelled, but left out."""

    @property
    def summary(self) -> str:
        size = f"{count(len(self.refs), 'record')}, {self.sensitive.mean():.1%} of them sensitive."
        return size + f" Left out as unreadable: {some(self.unreadable)}." * bool(self.unreadable)


def load(records: Path, labels: Path) -> Collection:
    """The labelled records in a folder of files, a mailbox, or a table of `ref` and `text`."""
    given = read_labels(labels)
    if not given:
        raise BadInput(f"{labels} has no rows below its header.")
    by_ref: defaultdict[str, list[Label]] = defaultdict(list)
    for label in given:
        by_ref[label.ref].append(label)
    found: dict[str, Record | None] = {}
    for ref, record in _read(records):
        if found.setdefault(ref, record) != record and ref in by_ref:
            raise BadInput(f"{records} has two different records named {ref!r}. Rename one.")
    if unknown := [ref for ref in by_ref if ref not in found]:
        named, hint = some([repr(ref) for ref in unknown]), did_you_mean(unknown[0], found)
        raise by_ref[unknown[0]][0].row.fault(f"{records} has no record {named}.{hint}")
    read = {ref: record for ref, record in found.items() if record and ref in by_ref}
    if not read:
        raise BadInput(f"No labelled record in {records} could be read. `sunlit ingest` says why.")
    votes = [by_ref[ref] for ref in read]
    return Collection(
        list(read),
        list(read.values()),
        np.array([2 * sum(label.sensitive for label in each) >= len(each) for each in votes]),
        _folds(votes),
        [label for label in given if label.ref in read],
        [ref for ref in by_ref if ref not in read],
    )


def _read(path: Path) -> Iterator[_Named]:
    files = walk(path)
    if path.is_file() and split(path) is None:
        return ((ref, Record.of(text)) for ref, text in read_rows(path))
    return (named for group in spread(_read_file, files) for named in group)


def _read_file(file: tuple[str, Path]) -> list[_Named]:
    ref, path = file
    try:
        if not path.is_file():
            return [(ref, None)]
        if (members := split(path)) is None:
            return list(_named(ref, unpack(Item(path.name, path.read_bytes()))))
        return [named for each in members for named in _named(f"{ref}#{each.name}", unpack(each))]
    except Unreadable:
        return [(ref, None)]


def _named(ref: str, items: Iterable[Found]) -> Iterator[_Named]:
    for item in items:
        own = "#".join([ref, *item.path[1:]])
        yield own, item.reading.record if item.reading else None
        for member in item.members:
            yield from _named(f"{own}#{member.path[0]}", [member])


def _folds(votes: Sequence[Sequence[Label]]) -> NDArray[np.int64] | None:
    if not any(label.row["fold"] for each in votes for label in each):
        return None
    for each in votes:
        for label in each:
            if not label.row["fold"]:
                raise label.row.fault("the fold is empty. Give every row one, or drop the column.")
            if label.row["fold"] != each[0].row["fold"]:
                raise label.row.fault(f"{label.ref!r} is in two folds. Keep it in one.")
    return np.unique([each[0].row["fold"] for each in votes], return_inverse=True)[1]
