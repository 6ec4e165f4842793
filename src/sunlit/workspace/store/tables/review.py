"""The tables of what reviewers decide, redact and dismiss."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    Text,
)

from sunlit.workspace.store.tables.base import UNSEALED, history, required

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
    # Older seals lack it. It follows from what is sealed, and `check` works it out again.
    required("kind", Text, info=UNSEALED),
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


dismissals = history(
    "dismissals",
    required("version", ForeignKey("readings.version"), index=True),
    required("start", Integer),
    required("end", Integer),
    required("dismissed", Boolean),
)


# A row without a list takes its term off whichever it was on.
listed_terms = history("listed_terms", required("term", Text), Column("list", Text))
