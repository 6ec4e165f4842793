"""What a text says, apart from how it was routed and when."""

import re
from collections.abc import Iterator

from sunlit.language.folding import words
from sunlit.language.phrases import addresses
from sunlit.records import Span, merged

LONGEST_ROUTING = 200

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:y|ch|il|e|st|ber)|t)?\.?"
)
_DAY = r"(?:st|nd|rd|th)?"
_WEEKDAY = r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?,?[ ]+"
# Starts from a digit, which is far quicker to find than a word. `_LEAD` then looks back.
_WHEN = re.compile(
    rf"""[0-9](?<!\w[0-9])(?:
        \d{{0,3}}[/.-]\d\d?[/.-]\d{{2,4}}
      | \d?{_DAY}[ ](?i:{_MONTH}),?[ ]\d{{4}}
      | (?P<after_month>\d?{_DAY},?[ ]\d{{4}})
      | \d?:\d\d(?::\d\d)?
        (?i:(?:[ ]?[ap]m)?(?:[ ](?:[+-]\d{{4}}|\(?(?:[ecmp][sd]t|gmt|bst|utc)\b\)?))*)
    )(?!\w)""",
    re.VERBOSE,
)
_LEAD = re.compile(rf"(?:{_WEEKDAY})?(?P<month>\b{_MONTH} )?\Z", re.IGNORECASE)
# A paragraph that merely opens with "Subject:" is too long to count as a routing line. A list of
# recipients may be any length, and runs on over lines of addresses until the next header.
ROUTING = re.compile(
    rf"""^[> \t]*+(?:
        (?:to|cc|bcc)[ \t]*:(?=.*[@;,]).*(?:\n(?=.*[@;,]).+){{0,400}}?(?:\n.+)?
            (?=\n[> \t]*(?:cc|bcc|subject)[ \t]*:)
      | (?:to|cc|bcc)[ \t]*:(?=.*@).*
      | (?:from|to|cc|bcc|sent(?:[ ]by)?|date|subject|reply-to|importance)[ \t]*:
            .{{0,{LONGEST_ROUTING}}}
      | (?:x-[\w-]+|content-[\w-]+|mime-version|message-id|received|return-path|references):.*
      | -{{2,}}+[ ]*(?:original[ ]message|forwarded).{{0,120}}
      | on[ ].{{5,120}}[ ]wrote:
    )$""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def prose(text: str) -> str:
    """`text` with routing lines, addresses, URLs, dates and times blanked. Offsets are kept."""
    text = ROUTING.sub(lambda line: " " * len(line[0]), text)
    pieces, end = [], 0
    for noise in merged([*addresses(text), *_dates(text)]):
        pieces += [text[end : noise.start], " " * (noise.end - noise.start)]
        end = noise.end
    return "".join([*pieces, text[end:]])


def prose_words(text: str) -> list[str]:
    return words(prose(text))


def _dates(text: str) -> Iterator[Span]:
    for when in _WHEN.finditer(text):
        lead = _LEAD.search(text, max(0, when.start() - 24), when.start())
        if lead and (lead["month"] or not when["after_month"]):
            yield Span(lead.start(), when.end())
