"""Keeping a withheld attachment's name out of the message that carried it."""

from collections import defaultdict
from collections.abc import Sequence

from sunlit.language.phrases import Phrases
from sunlit.records import Deletion, Entry, RedactionKind

_REASON = "Names a withheld attachment."


def hide_withheld_names(entries: Sequence[Entry]) -> list[Entry]:
    """Delete each mention of a withheld attachment's file name from its parent."""
    names: defaultdict[int | None, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for entry in entries:
        if entry.decision and entry.withheld:
            names[entry.parent][entry.name] = entry.decision.codes
    return [
        _without(entry, names[entry.number]) if entry.number in names else entry
        for entry in entries
    ]


def _without(parent: Entry, names: dict[str, tuple[str, ...]]) -> Entry:
    codes = list(names.values())
    return parent.with_deletions(
        Deletion(*match.span, codes[match.phrase], _REASON, kind=RedactionKind.ATTACHMENT_NAME)
        for match in Phrases(names).find(parent.record.content)
        if match.whole
    )
