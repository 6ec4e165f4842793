"""Sentences, in prose and in hard-wrapped, quoted mail."""

import re

from sunlit.records import Span

_ABBREVIATIONS = (
    "mr mrs ms dr prof rev hon rt st sen rep gov gen col lt sgt capt cdr maj mt ft no nos vol para "
    "art sec fig pp vs v cf ca approx jan feb aug sept oct nov dec"
)
_UNFINISHED = re.compile(rf"(?<![^\W_])(?:[^\W\d_]|(?i:{_ABBREVIATIONS.replace(' ', '|')}))\.\Z")
_BREAK = re.compile(
    r"""(?P<stop>[.!?…]["'”’)\]]*+)(?=[\s>]++[^a-z,;)])(?=\s)
      | [。！？]
      | (?=\n[> \t]*+(?:\n|[-*•][ ]|-{2}|_{2}|(?i:from|to|cc|sent|date|subject):))""",
    re.VERBOSE,
)
_CONTENT = re.compile(r"[^\s>](?s:.*[^\s>])?")


def sentences(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of `text[start:end]`, as offsets into `text`.

    A line break ends one only before a blank line, a list item, a rule or a mail header.
    """
    end = len(text) if end is None else end
    stops = [
        match.end()
        for match in _BREAK.finditer(text, start, end)
        if not (
            match["stop"] == "."
            and _UNFINISHED.search(text, max(start, match.end() - 8), match.end())
        )
    ]
    pieces = (
        _CONTENT.search(text, a, b) for a, b in zip([start, *stops], [*stops, end], strict=True)
    )
    return [Span(*piece.span()) for piece in pieces if piece]
