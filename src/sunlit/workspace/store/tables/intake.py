"""The tables of what has been received: records, their readings, labels and facts."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    Table,
    Text,
)

from sunlit.workspace.store.tables.base import UNSEALED, Moment, history, metadata, required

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


facts = history(
    "facts",
    required("head", Text),
    required("relation", Text),
    required("tail", Text),
    required("standing", Text),
)
