"""The texts that have been redacted, as things to look for outside the records."""

from collections.abc import Collection, Iterable

from sunlit.language.folding import skeleton
from sunlit.language.phrases import Phrases
from sunlit.records import Entry, RedactionKind, Triple

_SHORTEST, _LONGEST = 3, 200
"""The letters in a text that OCR seeks. Specks are read as one or two."""


def spelling_out(facts: Collection[Triple], entries: Iterable[Entry]) -> list[Triple]:
    """The facts that hold a text which is redacted in one of the entries."""
    phrases = Phrases(_texts(entries, set(RedactionKind)) if facts else ())
    return [fact for fact in facts if any(match.whole for match in phrases.find("\t".join(fact)))]


def sought_in_pictures(entries: Iterable[Entry]) -> tuple[str, ...]:
    """The redacted texts for OCR to seek. What merely stood under a box is not secret elsewhere."""
    texts = _texts(entries, set(RedactionKind) - {RedactionKind.AREA})
    return tuple(sorted(text for text in texts if _SHORTEST <= len(skeleton(text)) <= _LONGEST))


def _texts(entries: Iterable[Entry], kinds: Collection[RedactionKind]) -> set[str]:
    """Each deletion's text, as it stands in its record and as it was typed."""
    return {
        text
        for entry in entries
        for each in entry.deletions
        if each.kind in kinds
        for text in (entry.record.text[each.start : each.end], each.typed)
        if text
    }
