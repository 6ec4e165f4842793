"""What a reviewed record teaches about redaction."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from sunlit.records import PartKind, Record, Span

_PARAGRAPH = re.compile(r"[^\s>].*(?:\n(?![> \t]*(?:\n|\Z)).*)*")
# With fewer words, a paragraph is a greeting, a heading or a signature.
_SHORTEST = 8


class ReviewedParagraph(NamedTuple):
    span: Span
    text: str
    redacted: float
    """The share of it that is withheld."""


@dataclass(frozen=True, slots=True)
class Lesson:
    record: Record
    redacted: tuple[Span, ...] = ()
    """In order, and apart from each other."""
    dismissed: tuple[Span, ...] = ()
    read: bool = True
    """False where only a rule for every record has redacted it, and nobody has seen the rest."""
    finished: bool = False
    """Whether someone has judged that all the rest may go out."""

    def paragraphs(self) -> list[ReviewedParagraph]:
        text, withheld = self.record.text, bytearray(len(self.record.text))
        for start, end in self.redacted:
            withheld[start:end] = b"\1" * (end - start)
        return [
            ReviewedParagraph(
                Span(*match.span()), match[0], withheld.count(1, *match.span()) / len(match[0])
            )
            for part in self.record.parts
            if part.kind is PartKind.BODY
            for match in _PARAGRAPH.finditer(text, part.start, part.end)
            if len(match[0].split(maxsplit=_SHORTEST)) >= _SHORTEST
        ]
