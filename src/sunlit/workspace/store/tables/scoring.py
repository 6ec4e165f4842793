"""The tables of the models that a team has chosen, and of their results."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    LargeBinary,
    Table,
    Text,
)

from sunlit.workspace.store.tables.base import UNSEALED, history, metadata, required

# Derived. A row whose `models` are not the present ones is made afresh.
findings = Table(
    "findings",
    metadata,
    Column("version", ForeignKey("readings.version"), primary_key=True),
    required("models", Text),
    required("statements", JSON),
    required("suggestions", JSON),
)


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


# The last row is in force. A team's own model is kept whole, and sealed through its hash.
tagger_choices, extractor_choices = (
    history(
        name,
        required("name", Text),
        Column("digest", Text),
        Column("model", LargeBinary, info=UNSEALED),
    )
    for name in ("tagger_choices", "extractor_choices")
)
