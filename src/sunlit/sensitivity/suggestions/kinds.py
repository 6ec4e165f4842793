"""The kinds of suggestion, and how those that overlap become one."""

from collections.abc import Iterable
from contextlib import suppress

from sunlit.errors import BadInput
from sunlit.records import Scheme, Suggestion

KINDS = {
    "watch_list": "On the watch-list",
    "redacted_elsewhere": "Redacted elsewhere",
    "variant": "Another form of a redacted name",
    "email": "Mail address",
    "identifier": "Identifying number",
    "phone": "Telephone number",
    "birth_date": "Date of birth",
    "address": "Address",
    "case_number": "Case number",
    "marking": "Protective marking",
    "person": "Person",
    "special_category": "Special category of personal data",
    "date": "Date in a person's life",
    "organisation": "Organisation in a person's life",
    "place": "Place in a person's life",
    "detail": "Detail that may identify someone",
    "learned": "Like what the team redacts",
    "passage": "Like the paragraphs that the team redacts",
}
"""What each is called on screen, the surest first."""

BACKGROUND = frozenset({"date", "organisation", "place", "detail"})
"""Kinds that identify someone only in combination. A team's habits may switch these off."""

_RANKS = {kind: rank for rank, kind in enumerate(KINDS)}
_IMPERSONAL = {"watch_list", "redacted_elsewhere", "marking", "learned", "passage"}
_PERSONAL_CODES = ("40(2)", "(b)(6)")


def united(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """The suggestions in order, with each overlapping group as one of its surest kind."""
    result: list[Suggestion] = []
    for each in sorted(suggestions, key=lambda each: each.start):
        if result and each.start < (last := result[-1]).end:
            kind = min(last.kind, each.kind, key=_RANKS.__getitem__)
            result[-1] = Suggestion(last.start, max(last.end, each.end), kind)
        else:
            result.append(each)
    return result


def suggested_code(scheme: Scheme, kind: str) -> str | None:
    """The scheme's exemption for personal information, if the kind is personal."""
    for code in _PERSONAL_CODES if kind not in _IMPERSONAL else ():
        with suppress(BadInput):
            return scheme[code].code
    return None
