"""A paragraph's lines as the search for chains sees them: terms, names and subject."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from sunlit.language.answerers.corpus import TITLE, Paragraph
from sunlit.language.answerers.terms import Terms, names, opening_name, telling, terms

# How surely two lines that share each kind of key speak of the same thing. Each line brings one
# factor to the link.
SUBJECT, FULL_NAME, ONE_WORD_NAME, PART_OF_NAME, PHRASE = 1.0, 0.95, 0.9, 0.75, 0.85

_ROUTING = re.compile(r"(from|to|cc|bcc|date|sent)[ \t]*:", re.IGNORECASE)
_POINTERS = {
    "from": {*terms("i me my myself")},
    "to": {*terms("you your yourself")},
    "date": {*terms("today tonight")},
    "sent": {*terms("today tonight")},
}
_QUALIFIER = re.compile(r"\(.*?\)")


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    terms: Terms
    header: str
    """`from`, `to` and so on, if the line only says how a message was routed."""

    @cached_property
    def names(self) -> list[Terms]:
        return names(self.text)

    @cached_property
    def keys(self) -> dict[Terms, float]:
        """The words and pairs of words by which another line can be linked to this one."""
        found: dict[Terms, float] = {
            pair: PHRASE for pair in pairwise(self.terms) if telling(pair) == pair
        }
        for name in sorted(self.names, key=len, reverse=True):
            found |= dict.fromkeys(pairwise(name), FULL_NAME)
            for term in name:
                if len(term) > (4 if term.isdigit() else 2):
                    found[(term,)] = PART_OF_NAME if len(name) > 1 else ONE_WORD_NAME
        return found


class Lines:
    def __init__(self, paragraph: Paragraph) -> None:
        self.lines = [_line(text) for text in paragraph.lines]
        self.opening = next((n for n, x in enumerate(self.lines) if n and not x.header), TITLE)
        """The first sentence, which tends to introduce what the rest is about."""
        self.source = TITLE if paragraph.title else self.opening
        """The line that gives the subject."""
        text = paragraph.title or opening_name(self.lines[self.opening].text)
        self.subject = _line(text)
        self.name = name = telling(terms(_QUALIFIER.sub("", text)))
        """The subject as others would write it, without a qualifier such as `(film)`."""
        self.subject_keys = self.subject.keys | dict.fromkeys(name_keys(name), SUBJECT)

    def headers_meant(self, number: int) -> list[int]:
        """The routing lines that say who a line's `I` or `you` is, or when its `today` was."""
        meant = []
        for header, pointers in _POINTERS.items():
            if not self.lines[number].header and not pointers.isdisjoint(self.lines[number].terms):
                earlier = (n for n in range(number, 0, -1) if self.lines[n].header == header)
                meant += [next(earlier, TITLE)]
        # A message to a long list says nothing of any one reader.
        return [n for n in meant if n != TITLE and len(self.lines[n].terms) <= 12]


def name_keys(name: Terms) -> list[Terms]:
    """Each pair of a name's words, or its only word."""
    return list(pairwise(name)) if len(name) > 1 else [name] * len(name)


def _line(text: str) -> Line:
    routing = _ROUTING.match(text)
    return Line(text, terms(text), routing[1].lower() if routing else "")
