"""The tables of secrets, accepted risks, and the releases that have been built."""

from sqlalchemy import (
    JSON,
    Boolean,
    ForeignKey,
    Integer,
    Text,
)

from sunlit.workspace.store.tables.base import history, required

acceptances = history(
    "acceptances",
    required("blocker", Text),
    required("kind", Text),
    required("subject", Text),
    required("covers", JSON),
    required("reason", Text),
)


releases = history("releases", required("fingerprint", Text, index=True))


released = history(
    "released",
    required("release", ForeignKey("releases.id"), index=True),
    required("record", ForeignKey("records.id"), index=True),
    required("version", ForeignKey("readings.version")),
    required("shown", JSON),
)


publications = history("publications", required("release", ForeignKey("releases.id"), unique=True))


# The numbers of one message with its attachments, in one form.
bates_ranges = history(
    "bates_ranges",
    required("content", Text, unique=True),
    required("first", Integer, unique=True),
    required("pages", Integer),
)


# The manifest lists each public file as it was verified.
productions = history(
    "productions",
    required("release", ForeignKey("releases.id"), unique=True),
    required("prefix", Text),
    required("manifest", Text),
)


released_facts = history(
    "released_facts",
    required("release", ForeignKey("releases.id"), index=True),
    required("fact", ForeignKey("facts.id")),
)


# A triple is a list, and a question an object. A row that is not kept removes or dismisses one.
secrets = history(
    "secrets", required("secret", JSON), required("kept", Boolean), required("codes", JSON)
)


rulebooks = history("rulebooks", required("text", Text))
