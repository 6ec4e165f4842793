"""Mailboxes: messages one after another, each behind a `From` line.

The standard library's `mailbox` splits at any line that begins so, even within a message.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from sunlit.formats.items import Item

# The date is what tells a separator from a body line such as "From the Minister: no."
_SEPARATOR = re.compile(
    r"From \S*(?: at \S+)? +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? "
    r"[\w ]{5,12} \d\d?:\d\d[\w:+() -]*\s*$"
    r"|From (?:\S+@\S+|-|MAILER-DAEMON)(?: +[\d:TZ+ -]+)?\s*$",
    re.ASCII,
)
_ESCAPED = re.compile(r">+From ")


def is_mailbox(head: bytes) -> bool:
    return bool(_SEPARATOR.match(next(filter(str.strip, _lines(BytesIO(head))), "")))


def holds_one(file: BinaryIO) -> bool:
    lines = _lines(file)
    separators = sum(1 for line in lines if _SEPARATOR.match(line))
    lines.detach()
    return separators <= 1


def messages(path: Path) -> Iterator[Item]:
    """Each message of a mailbox, read line by line since it can be larger than memory."""
    with path.open("rb") as file, _lines(file) as lines:
        for number, text in enumerate(_split(lines), start=1):
            yield Item(str(number), text.encode(lines.encoding), "mail")


def _lines(file: BinaryIO) -> TextIOWrapper:
    """The lines with their own endings, in Latin-1, which keeps every byte as it is."""
    file.seek(0)
    wide = (mark := file.read(3)).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    file.seek(len(mark) if mark == codecs.BOM_UTF8 else 0)
    return TextIOWrapper(file, "utf-16" if wide else "latin-1", "replace", newline="")


def _split(mailbox: Iterable[str]) -> Iterator[str]:
    lines: list[str] = []
    begun = False
    for line in mailbox:
        if "From " not in line:
            lines.append(line)
        elif _SEPARATOR.match(line):
            if begun or "".join(lines).strip():
                yield _message(lines)
            lines, begun = [], True
        else:
            lines.append(line[1:] if _ESCAPED.match(line) else line)
    if begun or "".join(lines).strip():
        yield _message(lines)


def _message(lines: list[str]) -> str:
    # The blank line before the next separator belongs to the mailbox.
    return "".join(lines[:-1] if lines and not lines[-1].strip("\r\n") else lines)
