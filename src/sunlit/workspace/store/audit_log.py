"""Reading the audit log, and exporting it."""

import json
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Text, cast, select

from sunlit.errors import choose
from sunlit.results import as_json
from sunlit.wording import some
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.tables import events


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    at: datetime
    actor: str
    action: str
    detail: dict[str, Any]
    seal: str
    """Covers the rows that were stored with it."""
    hash: str
    """Covers the event, and through the one before it, all earlier events."""

    @property
    def summary(self) -> str:
        said = {
            name.replace("_", " "): some(list(map(str, value))) if type(value) is list else value
            for name, value in self.detail.items()
        }
        return "; ".join(f"{name}: {value}" for name, value in said.items() if value != "")


@dataclass(frozen=True, slots=True)
class AuditTrail:
    events: tuple[Event, ...]
    """Newest first."""
    actors: tuple[str, ...]
    actions: tuple[str, ...]
    """With `actors`, all that the log holds, to filter by."""


def audit_trail(
    case: Case,
    *,
    actor: str = "",
    action: str = "",
    ref: str = "",
    before: int | None = None,
    limit: int | None = None,
) -> AuditTrail:
    """Who did what and when: all of it, or what one person did or one record underwent."""
    case.require(Role.APPROVER)
    wanted = {"actor": actor, "action": action}
    query = select(events).filter_by(**{name: value for name, value in wanted.items() if value})
    if ref:
        query = query.where(cast(events.c.detail, Text).contains(json.dumps(ref), autoescape=True))
    if before is not None:
        query = query.where(events.c.id < before)
    with case.reading() as connection:
        rows = connection.execute(query.order_by(events.c.id.desc()).limit(limit)).mappings()
        actors, actions = (
            tuple(connection.scalars(select(column).distinct().order_by(column)))
            for column in events.c["actor", "action"]
        )
        return AuditTrail(tuple(Event(**row) for row in rows), actors, actions)


def export_audit(case: Case, format: str = "csv") -> bytes:
    """The whole log, oldest first, as `csv` or `jsonl`. The export is its last event."""
    write = choose({"csv": _as_csv, "jsonl": _as_lines}, format, "format")
    with case.change("export audit", Role.APPROVER) as change:
        change.detail = {"format": format}
    return write(audit_trail(case).events[::-1])


def _as_csv(trail: tuple[Event, ...]) -> bytes:
    from sunlit.release.sheets import as_csv

    def cell(value: object) -> object:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else as_json(value)

    rows = ([cell(value) for value in astuple(event)] for event in trail)
    return as_csv([[field.name for field in fields(Event)], *rows])


def _as_lines(trail: tuple[Event, ...]) -> bytes:
    return "".join(f"{json.dumps(as_json(event))}\n" for event in trail).encode()
