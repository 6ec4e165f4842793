"""The parts of a message that a mail system wrote, which would only mislead the tagger."""

import re
from typing import NamedTuple

from sunlit.language.phrases import addresses
from sunlit.records import Span

# A label alone is no proof: `References:` may be followed by a referee, and `Date:` by an author.
_HEADER = re.compile(
    r"""\n[> \t]*+(
        (?:message-id|references|in-reply-to|return-path):[ ]*<.*
      | received:[ ](?:from|by)[ ]\S+[.:]\w.*
      | (?:mime-version|content-(?:type|transfer-encoding|language)|thread-index|dkim-signature
          |authentication-results|arc-[\w-]+|x-(?:folder|origin|filename|mailer|priority)
          |x-(?:ms|spam|google|microsoft)[\w-]*):.*
      | x-(?=(?:from|to|b?cc):)
      | (?:date|sent):(?:[ \t,:/()+.-]++|\d++|(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?
          |jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec|(?:jan|febr)uary|march|april|may|june|july
          |august|(?:septem|octo|novem|decem)ber|[ap]m|[ecmp][sd]t|gmt|bst|utc)\b)++$
    )""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_GAP = r"(?:[ ]{1,3}+|[ ]?\n[> \t]*+)"
_UNIT = rf"\w[\w&-]{{0,24}}+(?:{_GAP}[A-Z][\w&]{{0,24}}+){{0,2}}?"
# What follows the name in Lotus Notes' `Jane Roe/Legal/Acme@Acme`, and the whole of Exchange's.
_DIRECTORY = re.compile(
    rf"""[/@](?:
        (?<=/)[Oo]=[^<>\n]{{1,200}}+(?=>)
      | (?<=[a-z].)(?:(?<=/){_UNIT}(?:/{_UNIT}){{0,4}}@|(?<=@))(?=[A-Za-z])
        (?P<domain>{_UNIT}(?=[,;]|[ ]*+\n?\Z)|[\w-]++(?![.]\w))
      | (?:(?<=>@)|(?<=[a-z][ ]@)[ ])[A-Z]{(3,)}\b
      | (?<=[a-z]/)(?:[A-Z]{{2,6}}/[A-Z]\w++(?=[,;]|[ ]on[ ]|[ ]*+\n)|[A-Z]\w++/[A-Z]{{2,6}}\b)
    )""",
    re.VERBOSE,
)
_OWNER = re.compile(
    rf"(?<![\w/@])[A-Z][a-z'-]++(?:{_GAP}[A-Z]\.?)?{_GAP}[A-Z][\w'-]++\Z",
)
_LONGEST_NAME = 50


class Routing(NamedTuple):
    machinery: list[Span]
    """Addresses, URLs, and headers that name nobody."""
    owners: list[Span]
    """The names that directory addresses begin with."""


def routing(text: str) -> Routing:
    machinery = list(addresses(text))
    if ":" in text:
        machinery += (Span(m.start(1) - 1, m.end() - 1) for m in _HEADER.finditer(f"\n{text}"))
    owners = []
    for match in _DIRECTORY.finditer(text):
        start = match.start()
        machinery.append(Span(start, match.end()))
        if match["domain"] and (name := _OWNER.search(text, max(0, start - _LONGEST_NAME), start)):
            owners.append(Span(*name.span()))
    if owners:
        # `Jane Roe@Acme` is no mail address, though `Roe@Acme` looks like one.
        ends = {owner.end for owner in owners}
        machinery = [s for s in machinery if text.find("@", *s) not in ends or s.start in ends]
    return Routing(machinery, owners)
