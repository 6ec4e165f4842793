"""What tables are declared with, and the two that every room uses: events and settings."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


UNSEALED = {"unsealed": True}
"""Marks a column that its event's seal leaves out, because `check` vouches for it another way."""


class Moment(TypeDecorator[datetime]):
    """A time in UTC, whichever database holds it."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def history(name: str, *columns: Column[Any]) -> Table:
    """An append-only table. Each row names the event that wrote it, and that event seals it."""
    # Deferred, since an event is written last, once its seal is known.
    event = ForeignKey("events.id", deferrable=True, initially="DEFERRED")
    return Table(
        name,
        metadata,
        Column("id", Integer, primary_key=True, autoincrement=False),
        *columns,
        Column("event", Integer, event, nullable=False, index=True),
        info={"sealed": True},
    )


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("at", Moment),
    required("actor", Text),
    required("action", Text),
    required("detail", JSON),
    required("seal", Text),
    required("hash", Text),
)


settings = history("settings", required("name", Text, index=True), required("value", JSON))
