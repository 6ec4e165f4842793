"""Records, decisions, releases and the audit log."""

import sqlalchemy as sa
from alembic import op

from sunlit.workspace.store.migrations import append_only

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.Column("seal", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_events")),
    )
    op.create_table(
        "acceptances",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("blocker", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("covers", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_acceptances_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_acceptances")),
    )
    op.create_index(op.f("ix_acceptances_event"), "acceptances", ["event"], unique=False)
    op.create_table(
        "assessments",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("classifier", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_assessments_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assessments")),
    )
    op.create_index(op.f("ix_assessments_event"), "assessments", ["event"], unique=False)
    op.create_table(
        "readings",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("original", sa.Text(), nullable=True),
        sa.Column("unreadable", sa.Text(), nullable=True),
        sa.Column("partial", sa.Boolean(), nullable=False),
        sa.Column("warned", sa.Boolean(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("date", sa.DateTime(), nullable=True),
        sa.Column("gist", sa.Text(), nullable=True),
        sa.Column("pdf", sa.Text(), nullable=True),
        sa.Column("boxes", sa.Text(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_readings_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_readings")),
        sa.UniqueConstraint("version", name=op.f("uq_readings_version")),
    )
    op.create_index(op.f("ix_readings_event"), "readings", ["event"], unique=False)
    op.create_index(op.f("ix_readings_gist"), "readings", ["gist"], unique=False)
    op.create_table(
        "redactions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("everywhere", sa.Boolean(), nullable=False),
        sa.Column("codes", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_redactions_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_redactions")),
    )
    op.create_index(op.f("ix_redactions_event"), "redactions", ["event"], unique=False)
    op.create_index(op.f("ix_redactions_everywhere"), "redactions", ["everywhere"], unique=False)
    op.create_table(
        "releases",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_releases_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_releases")),
    )
    op.create_index(op.f("ix_releases_event"), "releases", ["event"], unique=False)
    op.create_index(op.f("ix_releases_fingerprint"), "releases", ["fingerprint"], unique=False)
    op.create_table(
        "settings",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_settings_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_settings")),
    )
    op.create_index(op.f("ix_settings_event"), "settings", ["event"], unique=False)
    op.create_index(op.f("ix_settings_name"), "settings", ["name"], unique=False)
    op.create_table(
        "deletions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("redaction", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("box", sa.JSON(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_deletions_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(
            ["redaction"], ["redactions.id"], name=op.f("fk_deletions_redaction")
        ),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_deletions_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deletions")),
    )
    op.create_index(op.f("ix_deletions_event"), "deletions", ["event"], unique=False)
    op.create_index(op.f("ix_deletions_redaction"), "deletions", ["redaction"], unique=False)
    op.create_index(op.f("ix_deletions_version"), "deletions", ["version"], unique=False)
    op.create_table(
        "inclusions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("included", sa.Boolean(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_inclusions_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_inclusions_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_inclusions")),
    )
    op.create_index(op.f("ix_inclusions_event"), "inclusions", ["event"], unique=False)
    op.create_index(op.f("ix_inclusions_version"), "inclusions", ["version"], unique=False)
    op.create_table(
        "lifts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("redaction", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_lifts_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["redaction"], ["redactions.id"], name=op.f("fk_lifts_redaction")),
        sa.ForeignKeyConstraint(["version"], ["readings.version"], name=op.f("fk_lifts_version")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lifts")),
    )
    op.create_index(op.f("ix_lifts_event"), "lifts", ["event"], unique=False)
    op.create_index(op.f("ix_lifts_redaction"), "lifts", ["redaction"], unique=False)
    op.create_table(
        "publications",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("release", sa.Integer(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_publications_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["release"], ["releases.id"], name=op.f("fk_publications_release")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_publications")),
        sa.UniqueConstraint("release", name=op.f("uq_publications_release")),
    )
    op.create_index(op.f("ix_publications_event"), "publications", ["event"], unique=False)
    op.create_table(
        "records",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("parent", sa.Integer(), nullable=True),
        sa.Column("family", sa.Integer(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_records_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["parent"], ["records.id"], name=op.f("fk_records_parent")),
        sa.ForeignKeyConstraint(["version"], ["readings.version"], name=op.f("fk_records_version")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_records")),
        sa.UniqueConstraint("ref", name=op.f("uq_records_ref")),
    )
    op.create_index(op.f("ix_records_event"), "records", ["event"], unique=False)
    op.create_index(op.f("ix_records_family"), "records", ["family"], unique=False)
    op.create_index(op.f("ix_records_parent"), "records", ["parent"], unique=False)
    op.create_index(op.f("ix_records_path"), "records", ["path"], unique=False)
    op.create_index(op.f("ix_records_version"), "records", ["version"], unique=False)
    op.create_table(
        "scores",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("sensitivity", sa.Float(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["readings.version"], name=op.f("fk_scores_version")),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_scores")),
    )
    op.create_table(
        "texts",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("shape", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["version"], ["readings.version"], name=op.f("fk_texts_version")),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_texts")),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("codes", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("years", sa.Integer(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_decisions_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_decisions_record")),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_decisions_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
    )
    op.create_index(op.f("ix_decisions_event"), "decisions", ["event"], unique=False)
    op.create_index(op.f("ix_decisions_record"), "decisions", ["record"], unique=False)
    op.create_table(
        "labels",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("sensitive", sa.Boolean(), nullable=False),
        sa.Column("codes", sa.JSON(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=True),
        sa.Column("seconds", sa.Float(), nullable=True),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_labels_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_labels_record")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_labels")),
    )
    op.create_index(op.f("ix_labels_event"), "labels", ["event"], unique=False)
    op.create_index(op.f("ix_labels_record"), "labels", ["record"], unique=False)
    op.create_table(
        "receipts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_receipts_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_receipts_record")),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_receipts_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_receipts")),
    )
    op.create_index(op.f("ix_receipts_event"), "receipts", ["event"], unique=False)
    op.create_index(op.f("ix_receipts_record"), "receipts", ["record"], unique=False)
    op.create_table(
        "released",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("release", sa.Integer(), nullable=False),
        sa.Column("record", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("shown", sa.JSON(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event"],
            ["events.id"],
            name=op.f("fk_released_event"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["record"], ["records.id"], name=op.f("fk_released_record")),
        sa.ForeignKeyConstraint(["release"], ["releases.id"], name=op.f("fk_released_release")),
        sa.ForeignKeyConstraint(
            ["version"], ["readings.version"], name=op.f("fk_released_version")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_released")),
    )
    op.create_index(op.f("ix_released_event"), "released", ["event"], unique=False)
    op.create_index(op.f("ix_released_record"), "released", ["record"], unique=False)
    op.create_index(op.f("ix_released_release"), "released", ["release"], unique=False)
    for table in (
        "events",
        "acceptances",
        "assessments",
        "readings",
        "redactions",
        "releases",
        "settings",
        "deletions",
        "inclusions",
        "lifts",
        "publications",
        "texts",
        "decisions",
        "labels",
        "receipts",
        "released",
    ):
        append_only(table)
    append_only("records", but="version")
