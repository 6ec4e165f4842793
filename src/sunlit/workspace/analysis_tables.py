"""What is stored about relations and suggestions."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text

from sunlit.workspace.tables import UNSEALED, history, metadata, required

# Derived. A row whose `models` are not the present ones is made afresh.
findings = Table(
    "findings",
    metadata,
    Column("version", ForeignKey("readings.version"), primary_key=True),
    required("models", Text),
    required("statements", JSON),
    required("suggestions", JSON),
)

# The last row is in force. A team's own model is kept whole, and sealed through its hash.
extractor_choices = history(
    "extractor_choices",
    required("name", Text),
    Column("digest", Text),
    Column("model", LargeBinary, info=UNSEALED),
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
