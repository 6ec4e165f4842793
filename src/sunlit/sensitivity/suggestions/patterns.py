"""What can be told by its form: contact details, identifiers, markings and titled names."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunlit.language.phrases import ADDRESS
from sunlit.language.tokens import Tokens
from sunlit.records import Suggestion
from sunlit.sensitivity.suggestions import checksums

_CAPITAL = f"[{''.join(filter(str.isupper, map(chr, range(0x530))))}]"
_PIECES = {
    # A space, or the end of a wrapped and perhaps quoted line.
    "~": r"(?:[^\S\n]{1,3}+|[^\S\n]*+\n[> \t]{0,8}+)",
    "<sep>": r"(?:[^\S\n]?[-.‐‑–][^\S\n]?|[^\S\n]{1,2}+|[ ]?\n[> ]{0,8}+)",
    "<alone>": r"(?<![\d$£€/][.,/-])(?<![$£€])",
    "<end>": r"(?![.,/-]?\d)",
    "<Word>": rf"{_CAPITAL}[\w'’\u0300-\u036f-]*+",
    "<Name>": rf"{_CAPITAL}(?:['’]{_CAPITAL})?(?!{_CAPITAL})[^\W\d_]++(?:-[^\W\d_]++)*+",
    "<Initial>": rf"{_CAPITAL}\.",
    "<particle>": "(?:van|von|de[rnl]?|da|di|la|le|al|bin)",
    "<number>": r"(?i:numbers?|num|nos?|id|ref(?:erence)?|\#)\.?",
    "<is>": r"(?:[ ](?i:is|was))?[\s>:\#=]{0,6}+",
    "<code>": r"(?:[A-Z]{1,4}[ ])?(?=[\w/.:-]{0,12}\d)\w++(?:[/.:-]\w++|[ ]\d{2,}+\b){0,6}+",
    "<month>": r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}+\.?",
    "<day>": r"\d\d?(?i:st|nd|rd|th)?",
    "<postcode>": r"[A-Z]{1,2}\d[A-Z\d]?[^\S\n]{0,2}\d[ABD-HJLNP-UW-Z]{2}",
}
_STREETS = (
    "Street St Road Rd Avenue Ave Lane Ln Drive Dr Close Crescent Gardens Grove Terrace Place "
    "Square Way Walk Row Mews Hill Court Ct Boulevard Blvd Parkway Pkwy Highway Circle Plaza"
)
_STREET = "|".join([*_STREETS.split(), *_STREETS.upper().split()])
_TOWN = r"""(?:(?:,~?|~)(?:<Word>|\#?\d{1,4}\b)\.?){0,7}?,?~(?:<postcode>|\d{5}(?:-\d{4})?)"""
_SEPARATORS = re.compile(r"[\W_]")
_LAST_GROUP = re.compile(r"[\W_]+\w+\Z")
_MESSAGE_ID = re.compile(r"(?:Message-I[Dd]|In-Reply-To|References): ?<")
_LONGEST_MAILBOX = 80


class Recogniser(NamedTuple):
    kind: str
    first: re.Pattern[str]
    """The token with which a match can start. Trying only there is what makes rules cheap."""
    pattern: re.Pattern[str]
    """Its group `it`, if it has one, is what is suggested."""
    check: Callable[[str], bool] | None


def _rule(
    kind: str, first: str, pattern: str, check: Callable[[str], bool] | None = None
) -> Recogniser:
    pattern = re.sub(r"~|(?<!\?P)<\w+>", lambda piece: _PIECES[piece[0]], pattern)
    whole = re.compile(rf"(?:{pattern})(?![^\W_])", re.VERBOSE)
    return Recogniser(kind, re.compile(first), whole, check)


RULES = (
    _rule(
        "identifier",
        r"(?i)[a-z]{2}(\d{6}[a-d]?)?",
        r"(?i:[a-z]{2}(?:<sep>?\d\d){3}<sep>?)[A-D] | (?i:\w{8}[a-d])",
    ),
    _rule(
        "identifier", r"\d{3}|\d{10}", r"<alone>\d{3}~?\d{3}~?\d{4}<end>", checksums.is_nhs_number
    ),
    _rule(
        "identifier",
        r"\d{3}",
        r"<alone>\d{3}<sep>\d\d<sep>\d{4}<end>",
        checksums.is_social_security_number,
    ),
    _rule("identifier", r"[2-6]\d{3,18}", r"<alone>\d{4}(?:<sep>?\d{3,6}){2,4}", checksums.is_card),
    _rule(
        "identifier",
        r"[A-Za-z]{2}[0-9]{2}[A-Za-z0-9]*",
        r"\w{4}(?:~?[A-Za-z0-9]{1,4}){3,8}",
        checksums.is_iban,
    ),
    _rule(
        "identifier",
        "(?i)passport|account|acct|staff|employee|payroll|licen[cs]e|patient|hospital|prison(er)?"
        "|service|policy|membership|insurance|security|card|registration|customer|nhs|ni|tax",
        r"\w+\.?~<number><is>(?P<it><code>)",
    ),
    _rule(
        "identifier",
        "(?i)ssn|nino|passport|sort|pin|passcode",
        r"\w+(?i:[ ]code)?<is>(?=[\w-]{5}|\d{4}|\d\d[ ]\d\d)(?P<it><code>)",
    ),
    _rule("identifier", "(?i)password", r"\w+(?::|[ ]is:?(?=[ ]\S*\d))[ ]*+(?P<it>\S{3,40}\w)"),
    _rule("phone", r"\+", r"\+[1-9]\d{0,2}(?:<sep>?\(\d{1,4}\))?(?:<sep>?\d){7,12}(?<!\s\d)"),
    _rule(
        "phone",
        r"\(|0\d{1,12}",
        r"""<alone>(?: \(0\d{1,4}\)<sep>?\d{3,4}<sep>?\d{3,4}
                     | 0[1-9]\d{0,3}<sep>?\d{3,4}<sep>?\d{3,4}
                     | 0[1-9](?:<sep>\d\d){4}
                     | (?:00|011<sep>?)[1-9](?:<sep>?\d){8,13}(?<!\s\d) )<end>""",
        lambda digits: len(digits) >= 9,
    ),
    _rule(
        "phone",
        r"\(|1|[2-9]\d\d",
        r"""<alone>(?: (?:1<sep>)?(?:\(\d{3}\)<sep>?|\d{3}(?:<sep>|/))\d{3}<sep>\d{4}
                     | \d{3}-(?!\d000|\d[1-9]00)\d{4} )<end>""",
    ),
    _rule(
        "phone",
        "(?i)tel|telephone|phone|fax|mobile|mob|cell|pager|ext|extn|extension",
        r"\w+\.?(?:[ ]<number>)?<is>(?!(?:19|20)\d\d\b)(?P<it>\(?\d(?:[ ().-]{0,2}\d){3,13})",
    ),
    _rule("phone", r"x\d{1,5}", r"x(?:\d-?)?\d{4}"),
    _rule("email", "(?i)cn", r"\w\w=(?P<it>[^<>/=\n]{1,80}+)(?=>)"),
    _rule(
        "birth_date",
        "(?i)born|birth|birthday|birthdate|dob|d|b",
        r"""(?i: born(?:~[^\s.\d]++){0,5}? | birth(?:[ ]?da(?:y|te))? | d\.?o\.?b\.? | (?<=\()b\. )
            <is>(?i:on~|in~)?(?i:the~)?
            (?P<it> \d{1,4}[/.-](?:\d\d?|<month>)[/.-]\d{2,4}
                  | <day>~(?i:of~)?<month>(?:,?~(?:\d{4}|\d\d))?
                  | <month>~(?:<day>,?~)?\d{4} | <month>~<day>
                  | (?:1[89]|20)\d\d )""",
    ),
    _rule(
        "address",
        r"\d{1,5}[A-Za-z]?|Flat|FLAT|Apartment|Apt",
        rf"""(?:[A-Za-z]+\.?[ ]\w{{1,4}},?~)?<alone>(?!(?:19|20)\d\d~[^\n]{{0,40}}Court)
             \d{{1,5}}[A-Za-z]?(?:-\d+)?,?~(?!<month>~\d)
             (?:(?:<Word>\.?|\d+(?:st|nd|rd|th))~){{1,3}}?
             (?<!(?i:\bthe)\s)(?:{_STREET})\b(?!~(?i:of)\b)
             (?:\.?{_TOWN}|,~<Name>(?=[.,\n]))?""",
    ),
    _rule("address", "P|PO", rf"P\.?[ ]?O\.?[ ](?i:box)~\d+(?:{_TOWN})?"),
    _rule("address", r"[A-Z]{1,2}\d\w{0,4}", "<postcode>"),
    _rule("case_number", r"\d{3,6}", r"<alone>(?!(?:19|20)\d\d/)\d{3,6}/\d\d<end>"),
    _rule("case_number", r"\d\d?", r"(?:\d:)?\d\d-(?i:cv|cr|mc|bk)-\d{3,6}"),
    _rule("case_number", "[A-Z]{1,4}", r"[A-Z]{1,4}/\d{2,6}/\d{2,6}"),
    _rule("case_number", "(?i)nos?", r"\w+\.?~?(?P<it>\d+/\d[\d/]*+)"),
    _rule(
        "case_number",
        "(?i)case|claim|docket|file|application|appeal|complaint|crime|incident|ref|reference",
        r"(?:\w+~<number>|(?i:ref(?:erence)?)\.?(?=:))<is>(?P<it><code>)",
    ),
    _rule(
        "marking",
        "TOP|SECRET|CONFIDENTIAL|RESTRICTED|OFFICIAL|PROTECT|NOFORN|ORCON|(NO|EX|LIM)DIS|UK|EYES"
        "|IN|STAFF|MEDICAL|COMMERCIAL|MANAGEMENT|HONOURS|LIMITED|FOR|FOUO|SENSITIVE|C|S",
        r"""(?: (?:TOP~)?SECRET | CONFIDENTIAL | RESTRICTED | OFFICIAL[ ]?[-–:]?~?SENSITIVE
              | PROTECT[ ]?[-–][ ]?[A-Z]+ | NOFORN | ORCON | (?:NO|EX|LIM)DIS | (?:UK~)?EYES~ONLY
              | (?:[A-Z]{5,}[ -])?IN[ -]CONFIDENCE | LIMITED~OFFICIAL~USE | FOR~OFFICIAL~USE~ONLY
              | FOUO | SENSITIVE~BUT~UNCLASSIFIED
              | C[ ]O[ ]N[ ]F[ ]I[ ]D[ ]E[ ]N[ ]T[ ]I[ ]A[ ]L | S[ ]E[ ]C[ ]R[ ]E[ ]T )""",
    ),
    _rule(
        "marking",
        "(?i)privileged|private|strictly|legally|attorney|official|not",
        r"""(?i: (?:privileged|private)~(?:and|&)~confidential | strictly~(?:confidential|private)
               | legally~privileged | attorney[ /-]client~privileged? | attorney~work~product
               | official-sensitive | not~for~(?:publication|attribution|distribution) )""",
    ),
    _rule(
        "person",
        "Mr|Mrs|Ms|Miss|Mx|Dr|Sir|Dame|Prof|Professor|Rev",
        r"""\w+\.?~(?:<Initial>~?){0,3}
            (?: <Name>(?:[ ](?:<Initial>[ ])?(?:<particle>[ ]){0,2}<Name>){0,3}
              | <Word> | (?<=\.) )""",
    ),
    _rule("person", "MR|MRS|MS|MISS|DR|SIR", r"\w+\.?~(?:<Initial>~?){0,3}(?=\w{3})<Word>"),
)


def by_form(tokens: Tokens) -> Iterator[Suggestion]:
    text = tokens.text
    rules = list(map(_opened_by, tokens.vocabulary))
    tried = np.flatnonzero(np.fromiter(map(bool, rules), np.bool_)[tokens.words])
    for word, start in zip(
        tokens.words[tried].tolist(), tokens.starts[tried].tolist(), strict=True
    ):
        for rule in rules[word]:
            if (match := rule.pattern.match(text, start)) and (found := _checked(rule, match)):
                yield found
    for at in re.finditer("@", text):
        start = max(0, at.start() - _LONGEST_MAILBOX)
        if _MESSAGE_ID.search(text, text.rfind("\n", start, at.start()) + 1 or start, at.start()):
            continue
        near = ADDRESS.finditer(text, start, at.end() + _LONGEST_MAILBOX)
        mailbox = next((match for match in near if match.end() > at.end()), None)
        if mailbox and mailbox.start() < at.start() and "." in text[at.end() : mailbox.end()]:
            yield Suggestion(mailbox.end() - len(mailbox[0].lstrip("'.")), mailbox.end(), "email")


@lru_cache(maxsize=2**18)
def _opened_by(word: str) -> tuple[Recogniser, ...]:
    return tuple([rule for rule in RULES if rule.first.fullmatch(word)])


def _checked(rule: Recogniser, match: re.Match[str]) -> Suggestion | None:
    """The suggestion for a match, if its checksum holds.

    A number may have run on into the next, so shorter ones are tried until one checks.
    """
    group = "it" if "it" in rule.pattern.groupindex else 0
    start, found = match.start(group), match[group].rstrip()
    while rule.check and not rule.check(_SEPARATORS.sub("", found)):
        found, dropped = _LAST_GROUP.subn("", found)
        if not dropped:
            return None
    return Suggestion(start, start + len(found), rule.kind)
