"""Bates numbers: one for each page that goes out, and never the same for different content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from sunlit.errors import BadInput

USUAL_PREFIX = "REL"


@dataclass(frozen=True, slots=True)
class Bates:
    prefix: str
    first: int
    pages: int

    def __str__(self) -> str:
        return self.begin if self.pages == 1 else f"{self.begin} to {self.end}"

    def label(self, page: int) -> str:
        return f"{self.prefix}{self.first + page:08d}"

    @property
    def begin(self) -> str:
        return self.label(0)

    @property
    def end(self) -> str:
        return self.label(self.pages - 1)


class PageCount(NamedTuple):
    """The pages of one record that need numbers."""

    record: int
    family: int
    pages: int
    content: str
    """Differs whenever its pages would."""


class Issue(NamedTuple):
    """The numbers that one family, in one form, has been given."""

    first: int
    pages: int


@dataclass(frozen=True, slots=True)
class Numbering:
    records: dict[int, Bates]
    families: dict[int, Bates]
    """By record, the range of the message and attachments that it belongs with."""
    fresh: dict[str, Issue]
    """What must be remembered, by the family's content."""


def checked_prefix(prefix: str) -> str:
    if not re.fullmatch(r"[A-Za-z](?:[A-Za-z0-9_-]{0,18}[A-Za-z_-])?", prefix):
        raise BadInput(
            "A Bates prefix is up to 20 letters, digits, hyphens and underscores. "
            "It begins with a letter, and does not end in a digit."
        )
    return prefix


def number(counts: Iterable[PageCount], prefix: str, issued: Mapping[str, Issue]) -> Numbering:
    """Give each record its Bates numbers.

    A family keeps its numbers while it is unchanged. Otherwise all of it takes new ones.
    """
    families = defaultdict(list)
    for record in counts:
        families[record.family].append(record)
    unused = max((first + pages for first, pages in issued.values()), default=1)
    numbering = Numbering({}, {}, {})
    for members in families.values():
        content = sha256(repr([tuple(member) for member in members]).encode()).hexdigest()
        if (issue := issued.get(content)) is None:
            issue = numbering.fresh[content] = Issue(unused, sum(each.pages for each in members))
            unused += issue.pages
        first, whole = issue.first, Bates(prefix, *issue)
        for member in members:
            numbering.records[member.record] = Bates(prefix, first, member.pages)
            numbering.families[member.record] = whole
            first += member.pages
    return numbering
