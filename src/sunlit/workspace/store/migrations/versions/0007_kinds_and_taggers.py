"""Each redaction's kind, and a team's choice of tagger."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only, backfilling

revision = "0007"
down_revision = "0006"

# A cut is known by its event, since anyone could type a cut's reason.
_KINDS = """
UPDATE redactions SET kind = CASE
    WHEN event IN (SELECT id FROM events WHERE action = 'mosaic cut') THEN 'cut'
    WHEN everywhere THEN 'rule'
    WHEN text IS NOT NULL THEN 'text'
    WHEN id IN (SELECT redaction FROM deletions WHERE start = "end") THEN 'area'
    ELSE 'selection'
END
"""


def upgrade() -> None:
    with backfilling("redactions"):
        op.add_column("redactions", sa.Column("kind", sa.Text(), nullable=False, server_default=""))
        op.execute(_KINDS)
    op.create_table(
        "tagger_choices",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("model", sa.LargeBinary(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_tagger_choices_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tagger_choices")),
    )
    op.create_index(op.f("ix_tagger_choices_event"), "tagger_choices", ["event"], unique=False)
    append_only("tagger_choices")
