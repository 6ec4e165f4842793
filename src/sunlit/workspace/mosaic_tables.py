"""The stored shape of facts, secrets and a team's rules. In each, the latest row stands."""

from sqlalchemy import JSON, Boolean, ForeignKey, Text

from sunlit.workspace.tables import history, required

facts = history(
    "facts",
    required("head", Text),
    required("relation", Text),
    required("tail", Text),
    required("standing", Text),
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
