"""The stored shape of records, of what people decide, and of the audit log."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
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

# One row for each distinct reading, which duplicates share. The version is a hash of the record.
readings = history(
    "readings",
    required("version", Text, unique=True),
    Column("original", Text),
    Column("unreadable", Text),
    required("partial", Boolean),
    required("warned", Boolean),
    required("format", Text),
    required("words", Integer),
    required("title", Text),
    required("sender", Text),
    Column("date", Moment),
    Column("gist", Text, index=True),
    Column("pdf", Text),
    Column("boxes", Text),
)

# Apart from the readings, so that listing a large collection reads none of its text.
texts = Table(
    "texts",
    metadata,
    Column("version", ForeignKey("readings.version"), primary_key=True),
    required("text", Text),
    required("shape", JSON),
)

records = history(
    "records",
    required("ref", Text, unique=True),
    required("path", Text, index=True),
    required("name", Text),
    Column("parent", ForeignKey("records.id"), index=True),
    required("family", Integer, index=True),
    required("public", Boolean),
    required("version", ForeignKey("readings.version"), index=True, info=UNSEALED),
)

# Each version that a record has had. The last is the one that `records` points to.
receipts = history(
    "receipts",
    required("record", ForeignKey("records.id"), index=True),
    required("version", ForeignKey("readings.version")),
)

labels = history(
    "labels",
    required("record", ForeignKey("records.id"), index=True),
    required("sensitive", Boolean),
    required("codes", JSON),
    required("reviewer", Text),
    Column("at", Moment),
    Column("seconds", Float),
)

# A row without an outcome takes the one before it back.
decisions = history(
    "decisions",
    required("record", ForeignKey("records.id"), index=True),
    required("version", ForeignKey("readings.version")),
    Column("outcome", Text),
    required("codes", JSON),
    required("reason", Text),
    required("description", Text),
    Column("years", Integer),
)

redactions = history(
    "redactions",
    Column("text", Text),
    required("everywhere", Boolean, index=True),
    required("codes", JSON),
    required("reason", Text),
)

deletions = history(
    "deletions",
    required("redaction", ForeignKey("redactions.id"), index=True),
    required("version", ForeignKey("readings.version"), index=True),
    required("start", Integer),
    required("end", Integer),
    Column("box", JSON),
)

# Undoes a redaction in one version or, without one, everywhere.
lifts = history(
    "lifts",
    required("redaction", ForeignKey("redactions.id"), index=True),
    Column("version", ForeignKey("readings.version")),
)

inclusions = history(
    "inclusions",
    required("version", ForeignKey("readings.version"), index=True),
    required("part", Integer),
    required("included", Boolean),
)

acceptances = history(
    "acceptances",
    required("blocker", Text),
    required("kind", Text),
    required("subject", Text),
    required("covers", JSON),
    required("reason", Text),
)

releases = history("releases", required("fingerprint", Text, index=True))

released = history(
    "released",
    required("release", ForeignKey("releases.id"), index=True),
    required("record", ForeignKey("records.id"), index=True),
    required("version", ForeignKey("readings.version")),
    required("shown", JSON),
)

publications = history("publications", required("release", ForeignKey("releases.id"), unique=True))

settings = history("settings", required("name", Text, index=True), required("value", JSON))

assessments = history("assessments", required("classifier", Text), required("basis", Text))

# Derived, and so unsealed: `assess` writes it afresh.
scores = Table(
    "scores",
    metadata,
    Column("version", ForeignKey("readings.version"), primary_key=True),
    required("sensitivity", Float),
    required("flagged", Boolean),
    required("detail", JSON),
)
