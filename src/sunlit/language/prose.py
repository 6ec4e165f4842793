"""What a text says, apart from how it was routed and when."""

import re

from sunlit.language.folding import word_spans, words
from sunlit.language.phrases import ADDRESS
from sunlit.records import Span

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:y|ch|il|e|st|ber)|t)?\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?,?[ ]+)?"
_WHEN = re.compile(
    rf"""\b(?=[\dadfjmnostw])(?:
        {_WEEKDAY}(?: \d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}
                    | {_DAY}[ ]{_MONTH},?[ ]\d{{4}}
                    | {_MONTH}[ ]{_DAY},?[ ]\d{{4}} )
      | \d\d?:\d\d(?::\d\d)?(?:[ ]?[ap]m)?
        (?:[ ](?:[+-]\d{{4}}|\(?(?:[ecmp][sd]t|gmt|bst|utc)\b\)?))*
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
# A paragraph that merely opens with "Subject:" is too long to count as a routing line. A list of
# recipients may be any length, and runs on over lines of addresses until the next header.
_ROUTING = re.compile(
    r"""^[> \t]*+(?:
        (?:to|cc|bcc)[ \t]*:(?=.*[@;,]).*(?:\n(?=.*[@;,]).+){0,40}?(?:\n.+)?
            (?=\n[> \t]*(?:cc|bcc|subject)[ \t]*:)
      | (?:to|cc|bcc)[ \t]*:(?=.*@).*
      | (?:from|to|cc|bcc|sent(?:[ ]by)?|date|subject|reply-to|importance)[ \t]*:.{0,200}
      | (?:x-[\w-]+|content-[\w-]+|mime-version|message-id|received|return-path|references):.*
      | -{2,}+[ ]*(?:original[ ]message|forwarded).{0,120}
      | on[ ].{5,120}[ ]wrote:
    )$""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def prose(text: str) -> str:
    """`text` with routing lines, addresses, URLs, dates and times blanked. Offsets are kept."""
    for noise in (_ROUTING, ADDRESS, _WHEN):
        text = noise.sub(_blank, text)
    return text


def prose_words(text: str) -> list[str]:
    return words(prose(text))


def prose_spans(text: str) -> list[Span]:
    """Where each of `prose_words(text)` stands."""
    return word_spans(prose(text))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
