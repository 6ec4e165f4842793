"""Findings, dismissed suggestions, watch-lists and the choice of extractor."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "extractor_choices",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("model", sa.LargeBinary(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_extractor_choices_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_extractor_choices")),
    )
    op.create_index(
        op.f("ix_extractor_choices_event"), "extractor_choices", ["event"], unique=False
    )
    op.create_table(
        "listed_terms",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("term", sa.Text(), nullable=False),
        sa.Column("list", sa.Text(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_listed_terms_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_listed_terms")),
    )
    op.create_index(op.f("ix_listed_terms_event"), "listed_terms", ["event"], unique=False)
    op.create_table(
        "dismissals",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_dismissals_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_dismissals_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_dismissals")),
    )
    op.create_index(op.f("ix_dismissals_event"), "dismissals", ["event"], unique=False)
    op.create_index(op.f("ix_dismissals_version"), "dismissals", ["version"], unique=False)
    op.create_table(
        "findings",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("models", sa.Text(), nullable=False),
        sa.Column("statements", sa.JSON(), nullable=False),
        sa.Column("suggestions", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_findings_version")
        ),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_findings")),
    )
    for table in ("extractor_choices", "listed_terms", "dismissals"):
        append_only(table)
