"""What ties a message to the others of its conversation."""

import re
from dataclasses import dataclass

from sunlit.formats.mail import OTHER_HEADERS
from sunlit.records import PartKind, Record

REPLY = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg|sv|tr)\s*(?:\[\d+\])?\s*:)+", re.IGNORECASE)
"""What mail programs put before the subject of a reply or a forward."""

_IDS = re.compile(r"^(?:message-id|in-reply-to|references): (.*)", re.IGNORECASE | re.MULTILINE)
_ID = re.compile(r"<([^<>\s]+@[^<>\s]+)>")
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w.-]+")


@dataclass(frozen=True, slots=True)
class Ties:
    ids: frozenset[str]
    """Its own message id, and those of the messages that it answers."""
    subject: str
    is_reply: bool
    people: frozenset[str]


def ties(record: Record) -> Ties:
    others = "".join(
        record.text[part.start : part.end]
        for part in record.parts
        if part.kind is PartKind.HIDDEN and part.label == OTHER_HEADERS
    )
    subject, prefixes = REPLY.subn("", record.header("Subject"))
    listed = [record.header(label).casefold() for label in ("From", "To", "Cc")]
    # Mail that never left its server may have names and no addresses.
    people = (each for line in listed for each in _ADDRESS.findall(line) or line.split(";"))
    return Ties(
        frozenset(_ID.findall(" ".join(_IDS.findall(others)))),
        " ".join(subject.casefold().split()),
        bool(prefixes),
        frozenset(filter(None, map(str.strip, people))),
    )
