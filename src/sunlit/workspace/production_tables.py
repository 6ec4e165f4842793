"""What has been produced: the Bates numbers given out, and the files of each release."""

from sqlalchemy import ForeignKey, Integer, Text

from sunlit.workspace.tables import history, required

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
