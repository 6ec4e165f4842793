"""Facts, secrets and a team's rules."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "facts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("tail", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_facts_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_facts")),
    )
    op.create_index(op.f("ix_facts_event"), "facts", ["event"], unique=False)
    op.create_table(
        "rulebooks",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_rulebooks_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rulebooks")),
    )
    op.create_index(op.f("ix_rulebooks_event"), "rulebooks", ["event"], unique=False)
    op.create_table(
        "secrets",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("secret", sa.JSON(), nullable=False),
        sa.Column("kept", sa.Boolean(), nullable=False),
        sa.Column("codes", sa.JSON(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_secrets_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_secrets")),
    )
    op.create_index(op.f("ix_secrets_event"), "secrets", ["event"], unique=False)
    op.create_table(
        "released_facts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("release", sa.Integer(), nullable=False),
        sa.Column("fact", sa.Integer(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_released_facts_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["fact"], ["facts.id"], name=op.f("fk_released_facts_fact")),
        sa.ForeignKeyConstraint(
            ["release"], ["releases.id"], name=op.f("fk_released_facts_release")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_released_facts")),
    )
    op.create_index(op.f("ix_released_facts_event"), "released_facts", ["event"], unique=False)
    op.create_index(op.f("ix_released_facts_release"), "released_facts", ["release"], unique=False)
    for table in ("facts", "rulebooks", "secrets", "released_facts"):
        append_only(table)
