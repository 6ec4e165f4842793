"""The tables of deadlines, of time spent, and of what has been counted in each text."""

from sqlalchemy import Column, Float, ForeignKey, Integer, Table, Text

from sunlit.workspace.store.tables.base import Moment, history, metadata, required

# A row without a date takes the one before it back.
deadlines = history(
    "deadlines", required("record", ForeignKey("records.id"), index=True), Column("due", Moment)
)

# Unsealed: a view changes nothing that goes out, and an event for each would swamp the audit log.
views = Table(
    "views",
    metadata,
    Column("id", Integer, primary_key=True),
    required("record", ForeignKey("records.id"), index=True),
    required("reviewer", Text),
    required("began", Moment),
    required("seconds", Float),
)

# Derived, so that no text is read twice. The columns are the fields of `readability.Counts`.
text_counts = Table(
    "text_counts",
    metadata,
    Column("reading", ForeignKey("readings.id"), primary_key=True),
    required("words", Integer),
    required("sentences", Integer),
    required("characters", Integer),
    required("syllables", Integer),
    required("polysyllables", Integer),
    required("prepositions", Integer),
    required("distinct", Integer),
)
