"""Bates numbers, and the files of each release."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "bates_ranges",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_bates_ranges_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bates_ranges")),
        sa.UniqueConstraint("content", name=op.f("uq_bates_ranges_content")),
        sa.UniqueConstraint("first", name=op.f("uq_bates_ranges_first")),
    )
    op.create_index(op.f("ix_bates_ranges_event"), "bates_ranges", ["event"], unique=False)
    op.create_table(
        "productions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("release", sa.Integer(), nullable=False),
        sa.Column("prefix", sa.Text(), nullable=False),
        sa.Column("manifest", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_productions_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["release"], ["releases.id"], name=op.f("fk_productions_release")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_productions")),
        sa.UniqueConstraint("release", name=op.f("uq_productions_release")),
    )
    op.create_index(op.f("ix_productions_event"), "productions", ["event"], unique=False)
    for table in ("bates_ranges", "productions"):
        append_only(table)
