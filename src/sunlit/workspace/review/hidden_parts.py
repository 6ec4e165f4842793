"""Including a hidden part in what goes out with its record."""

from sunlit.errors import NotFound
from sunlit.records import PartKind
from sunlit.workspace.review.decisions import Reopened, reopen
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import entries_named
from sunlit.workspace.store.tables import inclusions


def include(case: Case, ref: str, label: str, *, included: bool = True) -> Reopened:
    """Let the hidden part with this label go out with its record, or take that back."""
    with case.change("include" if included else "exclude") as change:
        [entry] = entries_named(change.connection, [ref])
        hidden = {n: p.label for n, p in enumerate(entry.record.parts) if p.kind is PartKind.HIDDEN}
        parts = {part for part, name in hidden.items() if name.lower() == label.strip().lower()}
        if not parts:
            choices = ", ".join(hidden.values()) or "none"
            raise NotFound(f"{ref!r} has no hidden part {label!r}. Its hidden parts: {choices}.")
        rows = ({"version": entry.version, "part": part, "included": included} for part in parts)
        change.add(inclusions, rows)
        change.detail = {"refs": [ref], "part": label}
        widened = included and not parts <= entry.included
        return Reopened(reopen(change, [entry.version] if widened else []))
