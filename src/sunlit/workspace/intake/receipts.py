"""Giving what has been read its place in the workspace: a ref, a family and a version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import insert, select, update

from sunlit.formats.unpack import unused
from sunlit.workspace.review.areas import cover_again
from sunlit.workspace.review.redactions import apply_standing, carry_over
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among, catalogue
from sunlit.workspace.store.tables import readings, receipts, records, texts
from sunlit.workspace.store.versions import Stored


@dataclass(frozen=True, slots=True)
class Refused:
    ref: str
    reason: str


@dataclass(frozen=True, slots=True)
class Ingested:
    """What an ingest took in.

    `received` is `readable` + `duplicate` + the number of `unreadable`.
    """

    received: int = 0
    readable: int = 0
    duplicate: int = 0
    unreadable: tuple[Refused, ...] = ()
    partly_read: tuple[Refused, ...] = ()
    read_again: tuple[str, ...] = ()
    """Received earlier, and read better now. Each needs a new decision."""

    def __add__(self, other: "Ingested") -> "Ingested":
        return Ingested(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


@dataclass(frozen=True, slots=True)
class Arrival:
    path: str
    """The ref that it should have or, for a member, what follows its parent's."""
    name: str
    stored: Stored
    members: tuple["Arrival", ...] = ()


@dataclass(slots=True)
class _Placed:
    id: int
    ref: str
    family: int
    parent: int | None
    version: str
    original: str | None
    unreadable: str | None
    partial: bool
    words: int


def receive(case: Case, change: Change, arrivals: Sequence[Arrival], public: bool) -> Ingested:
    desk = _Batch(case, change, public, arrivals)
    for arrival in arrivals:
        desk.place(arrival, None)
    return desk.commit()


def _paths(arrivals: Iterable[Arrival], above: str = "") -> Iterator[tuple[str, Arrival]]:
    for arrival in arrivals:
        yield above + arrival.path, arrival
        yield from _paths(arrival.members, f"{above}{arrival.path}#")


class _Batch:
    """Places one batch with a few queries, rather than several for each record."""

    def __init__(
        self, case: Case, change: Change, public: bool, arrivals: Sequence[Arrival]
    ) -> None:
        self._case, self._change, self._public = case, change, public
        self._first = change.next_id(records)
        self._asked: set[str] = set()
        self._refs: set[str] = set()
        self._by_path: defaultdict[str, list[_Placed]] = defaultdict(list)
        self._new: list[dict[str, Any]] = []
        self._fresh: dict[str, Stored] = {}
        self._renewed: dict[int, tuple[str, str, str]] = {}
        self._readable = self._duplicate = 0
        self._unreadable: list[Refused] = []
        self._partly_read: list[Refused] = []
        expected = list(_paths(arrivals))
        self._ask([path for path, _ in expected])
        versions = (arrival.stored.version for _, arrival in expected)
        stored = among(change.connection, select(readings.c.version), readings.c.version, versions)
        self._versions = {row.version for row in stored}

    def place(self, arrival: Arrival, parent: _Placed | None) -> None:
        path = f"{parent.ref}#{arrival.path}" if parent else arrival.path
        self._ask([path])
        original = arrival.stored.reading["original"]
        for placed in self._by_path[path]:
            # Bytes that could not be opened are taken to be the same file.
            same = original == placed.original or None in (original, placed.original)
            if same and placed.parent == (parent and parent.id):
                self._renew(placed, arrival.stored)
                break
        else:
            placed = self._admit(path, arrival, parent)
        for member in arrival.members:
            self.place(member, placed)

    def commit(self) -> Ingested:
        change, fresh = self._change, self._fresh.values()
        if change.add(readings, (each.reading for each in fresh)):
            change.connection.execute(insert(texts), [each.text for each in fresh])
        added = change.add(records, self._new)
        pointers = [(number, row["version"]) for number, row in zip(added, self._new, strict=True)]
        for number, (_, before, after) in self._renewed.items():
            change.connection.execute(
                update(records).where(records.c.id == number).values(version=after)
            )
            if after in self._fresh:
                carry_over(change, before, after, self._fresh[after].text["text"])
            pointers.append((number, after))
        # Duplicates share their boxes, so one record of each version is enough.
        refs = {after: ref for ref, _, after in self._renewed.values() if after in self._fresh}
        cover_again(self._case, change, list(refs.values()))
        if change.add(receipts, ({"record": n, "version": version} for n, version in pointers)):
            change.detail = {
                "received": len(added),
                "read_again": len(self._renewed),
                "public": self._public,
            }
        if not self._public:
            apply_standing(change, {each.version: each.text["text"] for each in fresh})
        refused = tuple(self._unreadable), tuple(self._partly_read)
        again = tuple(ref for ref, _, _ in self._renewed.values())
        return Ingested(len(added), self._readable, self._duplicate, *refused, again)

    def _admit(self, path: str, arrival: Arrival, parent: _Placed | None) -> _Placed:
        number, stored = self._first + len(self._new), arrival.stored
        ref = unused(path, self._is_taken)
        family, above = (parent.family, parent.id) if parent else (number, None)
        state = (stored.reading[key] for key in ("original", "unreadable", "partial", "words"))
        placed = _Placed(number, ref, family, above, stored.version, *state)
        self._refs.add(ref)
        self._by_path[path].append(placed)
        self._new.append(
            {
                "ref": ref,
                "path": path,
                "name": arrival.name,
                "parent": above,
                "family": family,
                "public": self._public,
                "version": stored.version,
            }
        )
        is_new = self._keep(stored)
        if placed.unreadable:
            self._unreadable.append(Refused(ref, placed.unreadable))
            return placed
        self._readable += is_new
        self._duplicate += not is_new
        if gaps := stored.text["shape"]["gaps"]:
            self._partly_read.append(Refused(ref, " ".join(gaps)))
        return placed

    def _renew(self, placed: _Placed, stored: Stored) -> None:
        """Take the new reading only where the old one fell short and this one is an improvement."""
        fuller = not stored.reading["partial"] or stored.reading["words"] > placed.words
        if not stored.reading["unreadable"] and (placed.unreadable or (placed.partial and fuller)):
            self._keep(stored)
            self._renewed[placed.id] = (placed.ref, placed.version, stored.version)

    def _keep(self, stored: Stored) -> bool:
        if stored.version in self._versions:
            return False
        self._versions.add(stored.version)
        self._fresh[stored.version] = stored
        return True

    def _is_taken(self, ref: str) -> bool:
        self._ask([ref])
        return ref in self._refs

    def _ask(self, names: list[str]) -> None:
        if not (names := [name for name in names if name not in self._asked]):
            return
        self._asked.update(names)
        connection = self._change.connection
        self._refs.update(
            row.ref for row in among(connection, select(records.c.ref), records.c.ref, names)
        )
        query = catalogue(
            records.c.path,
            *records.c["id", "ref", "family", "parent", "version"],
            *readings.c["original", "unreadable", "partial", "words"],
        ).where(records.c.public == self._public)
        for path, *placed in among(connection, query, records.c.path, names):
            self._by_path[path].append(_Placed(*placed))
