"""The tables of a team: who may sign in, who has which record, and second reviews."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from sunlit.workspace.store.tables.base import Moment, history, metadata, required

# Not history, since an old password's hash should not outlive it. Each change is an event.
accounts = Table(
    "accounts",
    metadata,
    Column("key", Text, primary_key=True),
    required("name", Text),
    required("role", Integer),
    required("password", Text),
    required("active", Boolean),
)

# Only the secret's hash is kept, so a copy of the database signs nobody in.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    required("account", ForeignKey("accounts.key"), index=True),
    required("kind", Text),
    required("label", Text),
    required("created", Moment),
    required("expires", Moment),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    required("name", Text),
    required("address", Text),
    required("at", Moment),
)

# By version, so that two people do not review copies of one record either.
leases = Table(
    "leases",
    metadata,
    Column("version", ForeignKey("readings.version"), primary_key=True),
    required("holder", Text),
    required("expires", Moment),
)

second_reviews = history(
    "second_reviews",
    required("record", ForeignKey("records.id"), index=True),
    required("decision", ForeignKey("decisions.id")),
    required("approved", Boolean),
    required("note", Text),
)
