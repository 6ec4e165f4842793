"""The audit log: a chain of events, each of which seals the rows written with it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, insert, select, true

from sunlit.workspace.store.tables import events, metadata


class Head(NamedTuple):
    """The newest event. Whoever keeps this can later prove that nothing before it changed."""

    id: int
    hash: str


class Change:
    """One transaction, which commits together with its event or not at all."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.detail: dict[str, Any] = {}
        """What the event says. It never quotes a record."""
        self._before = head(connection)
        self._written: set[Table] = set()
        self.event = self._before.id + 1

    def next_id(self, table: Table) -> int:
        return (self.connection.scalar(select(func.max(table.c.id))) or 0) + 1

    def add(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> list[int]:
        """Append rows to a history table, and give their ids."""
        numbered = enumerate(rows, start=self.next_id(table))
        complete = [{**row, "id": number, "event": self.event} for number, row in numbered]
        if complete:
            self.connection.execute(insert(table), complete)
            self._written.add(table)
        return [row["id"] for row in complete]

    def finish(self, actor: str, action: str) -> Head | None:
        """Write the event, unless nothing happened."""
        if not self._written and not self.detail:
            return None
        seal = 0
        for table in self._written:
            seal += sum(
                mark for _, mark in _marks(self.connection, table, table.c.event == self.event)
            )
        event = {
            "id": self.event,
            "at": datetime.now(UTC),
            "actor": actor,
            "action": action,
            "detail": self.detail,
            "seal": _hex(seal),
        }
        link = _link(self._before.hash, event)
        self.connection.execute(insert(events), {**event, "hash": link})
        return Head(self.event, link)


def head(connection: Connection) -> Head:
    newest = select(events.c.id, events.c.hash).order_by(events.c.id.desc()).limit(1)
    return Head(*(connection.execute(newest).first() or (0, "")))


def faults(connection: Connection, witnessed: Head | None) -> Iterator[str]:
    """Each way in which history is not as it was written."""
    seals: defaultdict[int, int] = defaultdict(int)
    for table in metadata.tables.values():
        for event, mark in _marks(connection, table, true()) if "sealed" in table.info else ():
            seals[event] += mark
    before, seen = Head(0, ""), witnessed is None
    for row in connection.execute(select(events).order_by(events.c.id)).mappings():
        event_, now = {key: row[key] for key in row if key != "hash"}, Head(row["id"], row["hash"])
        if now.id != before.id + 1:
            yield f"The audit log has no event {before.id + 1}."
        elif now.hash != _link(before.hash, event_):
            yield f"Event {now.id} of the audit log has been edited or moved."
        if row["seal"] != _hex(seals.pop(now.id, 0)):
            yield f"What event {now.id} ({row['action']}) stored has been changed since."
        before, seen = now, seen or now == witnessed
    if witnessed and not seen:
        yield f"The audit log once reached event {witnessed.id}, which is now missing or different."
    for event in sorted(seals):
        yield f"Stored rows name event {event}, which is not in the audit log."


def _marks(
    connection: Connection, table: Table, where: ColumnElement[bool]
) -> Iterator[tuple[int, int]]:
    """Each row's event and hash. Seals are sums of these, so order does not matter.

    Nulls are left out, so that a later format can add a column without breaking old seals.
    """
    columns = [column for column in table.c if "unsealed" not in column.info]
    names = [column.name for column in columns]
    for row in connection.execute(select(*columns).where(where)):
        values = {name: value for name, value in zip(names, row, strict=True) if value is not None}
        yield values["event"], int.from_bytes(_digest([table.name, values]))


def _link(previous: str, event: Mapping[str, Any]) -> str:
    return _digest([previous, event]).hex()


_CANONICAL = json.JSONEncoder(sort_keys=True, default=datetime.isoformat)


def _digest(value: object) -> bytes:
    return sha256(_CANONICAL.encode(value).encode()).digest()


def _hex(total: int) -> str:
    return f"{total % 2**256:064x}"
