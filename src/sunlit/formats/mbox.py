"""Mailboxes: messages one after another, each behind a `From` line.

The standard library's `mailbox` splits at any line that begins so, even within a message.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sunlit.formats.items import Item

# The date is what tells a separator from a body line such as "From the Minister: no."
_SEPARATOR = re.compile(
    rb"From \S*(?: at \S+)? +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? "
    rb"[\w ]{5,12} \d\d?:\d\d[\w:+() -]*\s*$"
    rb"|From (?:\S+@\S+|-|MAILER-DAEMON)(?: +[\d:TZ+ -]+)?\s*$"
)
_ESCAPED = re.compile(rb">+From ")


def is_mailbox(head: bytes) -> bool:
    return bool(_SEPARATOR.match(head.lstrip(b"\xef\xbb\xbf\r\n").partition(b"\n")[0]))


def holds_one(file: BinaryIO) -> bool:
    file.seek(0)
    return sum(1 for line in file if _SEPARATOR.match(line)) <= 1


def messages(path: Path) -> Iterator[Item]:
    """Read line by line, since a mailbox can be larger than memory."""
    for number, data in enumerate(_split(path), start=1):
        yield Item(str(number), data, "mail")


def _split(path: Path) -> Iterator[bytes]:
    lines: list[bytes] = []
    begun = False
    with path.open("rb") as mailbox:
        for line in mailbox:
            if _SEPARATOR.match(line if begun else line.removeprefix(b"\xef\xbb\xbf")):
                if begun or b"".join(lines).strip():
                    yield _message(lines)
                lines, begun = [], True
            else:
                lines.append(line[1:] if _ESCAPED.match(line) else line)
    if begun or b"".join(lines).strip():
        yield _message(lines)


def _message(lines: list[bytes]) -> bytes:
    # The blank line before the next separator belongs to the mailbox.
    return b"".join(lines[:-1] if lines and not lines[-1].strip() else lines)
