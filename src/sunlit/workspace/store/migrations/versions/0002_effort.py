"""Deadlines, time spent on records, and counts of each text."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "text_counts",
        sa.Column("reading", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("sentences", sa.Integer(), nullable=False),
        sa.Column("characters", sa.Integer(), nullable=False),
        sa.Column("syllables", sa.Integer(), nullable=False),
        sa.Column("polysyllables", sa.Integer(), nullable=False),
        sa.Column("prepositions", sa.Integer(), nullable=False),
        sa.Column("distinct", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["reading"], ["readings.id"], name=op.f("fk_text_counts_reading")),
        sa.PrimaryKeyConstraint("reading", name=op.f("pk_text_counts")),
    )
    op.create_table(
        "deadlines",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_deadlines_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_deadlines_record")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deadlines")),
    )
    op.create_index(op.f("ix_deadlines_event"), "deadlines", ["event"], unique=False)
    op.create_index(op.f("ix_deadlines_record"), "deadlines", ["record"], unique=False)
    op.create_table(
        "views",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("began", sa.DateTime(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_views_record")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_views")),
    )
    op.create_index(op.f("ix_views_record"), "views", ["record"], unique=False)
    for table in ("deadlines",):
        append_only(table)
