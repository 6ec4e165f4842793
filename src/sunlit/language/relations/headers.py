"""Who wrote to whom, from a message's headers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sunlit.language.names.people import Name
from sunlit.language.relations.schema import ROUTES
from sunlit.records import PartKind, Record, Span, Statement

# Not `email.utils.getaddresses`, which gives no offsets and nothing at all for one bad address.
_MAILBOX = re.compile(
    r"""(?=[^\s,;])
        (?P<name>"[^"]*+"|[^\s,;<>@"]++,[ ][^\s,;<>@"]++(?:[ ]\w\.?)?(?=[ ]<)|[^,;<>@"]*+(?![@]))?
        [ ]*+(?:<(?P<bracketed>[^<>]*+)>|(?P<bare>[^\s,;<>"]++))?""",
    re.VERBOSE,
)
_FIRST_DOT_LAST = re.compile(r"([a-z]{2,})[._](?:[a-z]?\.)?([a-z'-]{2,})@.+")


class Correspondent(NamedTuple):
    name: str
    span: Span
    header: Span


def correspondents(record: Record, label: str) -> Iterator[Correspondent]:
    for part in record.parts:
        if part.kind is PartKind.HEADER and part.label == label:
            for match in _MAILBOX.finditer(record.text, part.start, part.end):
                if name := _name(match["name"] or "", match["bracketed"] or match["bare"] or ""):
                    yield Correspondent(name, Span(*match.span()), Span(part.start, part.end))


def routes(record: Record) -> list[Statement]:
    sender = next(correspondents(record, "From"), None)
    return [
        Statement(sender.name, relation, name, "person", "person", header, sender.span, span)
        for label, relation in ROUTES.items()
        for name, span, header in correspondents(record, label)
        if sender and name != sender.name
    ]


@lru_cache(maxsize=2**14)
def _name(displayed: str, address: str) -> str:
    """The name shown, or the one that the address spells, or else the address."""
    if "undisclosed" in displayed.lower():
        return ""
    if "@" not in displayed and (name := str(Name.of(displayed.partition("/")[0]))):
        return name
    address = (address or displayed).strip("'\" ").lower()
    spelt = _FIRST_DOT_LAST.fullmatch(address)
    return f"{spelt[1]} {spelt[2]}".title() if spelt else address
