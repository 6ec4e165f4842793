"""What the team has already named: its watch-list, its redactions, and variants of those names."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from sunlit.language.folding import skeleton
from sunlit.language.names.people import TITLES, Name
from sunlit.language.names.taggers import DEFAULT, Tagger
from sunlit.language.phrases import Phrases
from sunlit.records import Span, Suggestion

LONGEST = 80
"""A longer redaction is a passage. The release gate, not a suggestion, looks for its repeats."""

# `12` or `he`, redacted in one place, says nothing of another.
_SHORTEST = 3
_NAME_LIKE = re.compile(r"[^\W\d_][^\d@:/]+")
_FORENAMES = re.compile(
    rf"(?:\b(?:(?i:{'|'.join(sorted(TITLES))})\.?|[A-Z]\.|[A-Z](?= ))[\s>]*)+\Z"
)


class Recurring:
    """Finds watched terms, texts that are redacted elsewhere, and other forms of redacted names."""

    def __init__(
        self, watched: Sequence[str], redacted: Sequence[str], tagger: Tagger = DEFAULT
    ) -> None:
        self._watched, self._tagger = watched, tagger
        self._redacted = [text for text in redacted if len(skeleton(text)) >= _SHORTEST]

    def find(self, text: str) -> Iterator[Suggestion]:
        sought, phrases = self._sought
        for match in phrases.find(text):
            kind, name = sought[match.phrase]
            if not match.whole:
                continue
            if name is None:
                yield Suggestion(*match.span, kind)
            elif (span := _variant(text, match.span, name)) and _is_person(name, self._tagger):
                yield Suggestion(*span, kind)

    @cached_property
    def _sought(self) -> tuple[list[tuple[str, Name | None]], Phrases]:
        listed: list[tuple[str, str, Name | None]] = [
            *((text, "watch_list", None) for text in self._watched),
            *((text, "redacted_elsewhere", None) for text in self._redacted),
        ]
        for name in _names(self._redacted):
            given, surname = name.parts[0], name.parts[-1]
            forms = {f"{given} {surname}", f"{surname} {given}", surname}
            listed += ((form, "variant", name) for form in sorted(forms))
        return [each[1:] for each in listed], Phrases(text for text, *_ in listed)


def _names(texts: Sequence[str]) -> list[Name]:
    """Those of the texts that have the form of a person's name."""
    names = dict.fromkeys(Name.of(text) for text in texts if _NAME_LIKE.fullmatch(text))
    return [n for n in names if (n.title or 2 <= len(n.parts) <= 4) and len(n.keys[-1]) > 1]


@lru_cache(maxsize=2**14)
def _is_person(name: Name, tagger: Tagger) -> bool:
    """Whether a name is a person's. It is slow, so it is asked only of names that a record has."""
    if name.title:
        return True
    mentions = tagger.tag(f"I wrote to {name} about it.").mentions()
    return any(each.type == "person" for each in mentions)


def _variant(text: str, span: Span, name: Name) -> Span | None:
    """The span, with any title and initials before it, unless it is an ordinary word."""
    found = text[span.start : span.end]
    given, surname = name.keys[0], name.keys[-1]
    if "@" in found or "/" in found:
        # `jroe@` and `roe.j@` are hers; `monroe@` is not.
        ends = rf"(?:{given}|{given[0]})?\w?{surname}\d*|{surname}(?:{given}|{given[0]})\d*"
        mailbox = skeleton(found.partition("@")[0])
        return span if re.fullmatch(ends, mailbox) or given + surname in mailbox else None
    if found.islower() and skeleton(found) == surname:
        return None
    before = _FORENAMES.search(text, max(0, span.start - 30), span.start)
    return Span(before.start(), span.end) if before else span
