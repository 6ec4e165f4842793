"""An Outlook item, rewritten as Internet mail. The numbers are those of [MS-OXPROPS]."""

import codecs
import re
from base64 import encodebytes
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import quote

import compressed_rtf

from sunlit.formats import mail
from sunlit.formats.items import one_line
from sunlit.formats.text import decode

Values = dict[int, tuple[int, bytes]]
"""Each property's type and bytes, by its number."""

ATTACHED_DATA, ATTACH_METHOD, LONG_FILE_NAME, CODE_PAGE = 0x3701, 0x3705, 0x3707, 0x3FFD
NARROW, WIDE, BINARY, TIME, INTEGER, OBJECT = 0x1E, 0x1F, 0x102, 0x40, 0x03, 0x0D

_SUBJECT, _BODY, _RTF, _HTML, _HEADERS, _CLASS = 0x37, 0x1000, 0x1009, 0x1013, 0x7D, 0x1A
_SENDER = (0x42, 0x5D02, 0x65), (0xC1A, 0x5D01, 0xC1F)
_RECIPIENT, _RECIPIENT_KIND = (0x3001, 0x39FE, 0x3003), 0xC15
_DISPLAYED = {"To": (1, 0xE04), "Cc": (2, 0xE03), "Bcc": (3, 0xE02)}
_THREADING = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_SENT, _EVENT = (0x39, 0xE06, 0x3007), {"X-Starts": 0x60, "X-Ends": 0x61}
_INTERNET_CODE_PAGE = 0x3FDE
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Attachment:
    values: Values
    content: "bytes | Message | None"
    """None where it is only referred to, or cannot be had."""


@dataclass(frozen=True, slots=True)
class Message:
    values: Values
    recipients: Sequence[Values]
    attachments: Sequence[Attachment]

    def as_mail(self, depth: int = 0) -> bytes:
        """The item as Internet mail. The bytes never vary, so it is known if ingested again."""
        boundary = f"=_part_{depth}_="
        bodies = _multipart("alternative", f"=_body_{depth}_=", list(self._bodies()))
        parts = [bodies, *(self._attached(each, depth) for each in self.attachments)]
        head = "".join(f"{name}: {one_line(value)}\n" for name, value in self._headers() if value)
        return f"{head}MIME-Version: 1.0\n".encode() + _multipart("mixed", boundary, parts)

    def text(self, values: Values, *numbers: int) -> str:
        """The first of these properties that has any."""
        for kind, data in (values[number] for number in numbers if number in values):
            if kind == WIDE:
                text = data.decode("utf-16-le", "replace")
            else:
                text = self._decoded(data.rstrip(b"\0"), CODE_PAGE)
            if text := text.rstrip("\0"):
                return text
        return ""

    def _decoded(self, data: bytes, *pages: int) -> str:
        for page in pages:
            with suppress(LookupError, UnicodeError):
                return codecs.decode(data, f"cp{_integer(self.values, page)}")
        return decode(data)

    def _headers(self) -> Iterator[tuple[str, str]]:
        values = self.values
        sent = mail.headers(self.text(values, _HEADERS))
        as_sent = {name.lower(): value for name, value in sent}
        own = {"From": next(filter(None, (self._address(values, *e) for e in _SENDER)), "")}
        for label, (kind, displayed) in _DISPLAYED.items():
            chosen = (r for r in self.recipients if _integer(r, _RECIPIENT_KIND) & 3 == kind)
            listed = ", ".join(self._address(each, *_RECIPIENT) for each in chosen)
            own[label] = listed or self.text(values, displayed)
        own["Date"] = next(filter(None, (_moment(values, number) for number in _SENT)), "")
        own |= {name: self.text(values, number) for name, number in _THREADING.items()}
        own = {name: as_sent.get(name.lower()) or value for name, value in own.items()}
        # A mailbox keeps the length of "Re: " in two characters before the subject.
        own["Subject"] = re.sub("(?s)^\x01.", "", self.text(values, _SUBJECT))
        own |= {name: _moment(values, number) for name, number in _EVENT.items()}
        own["X-Item-Class"] = self.text(values, _CLASS)
        yield from own.items()
        replaced = {"mime-version", *map(str.lower, own)}
        for name, value in sent:
            if name.lower() not in replaced and not name.lower().startswith("content-"):
                yield name, value
        # A contact's details, and those that a form or a calendar adds.
        for number, (kind, _) in sorted(values.items()):
            if kind in {NARROW, WIDE} and (number >> 8 == 0x3A or number >= 0x8000):
                yield f"X-Property-{number:04X}", self.text(values, number)

    def _address(self, values: Values, name: int, *addresses: int) -> str:
        shown = self.text(values, name)
        # Exchange's own addresses are paths in its directory.
        address = next((a for n in addresses if "@" in (a := self.text(values, n))), "")
        if not address or not shown or address in shown:
            return shown.strip("'") or address
        return f'"{shown}" <{address}>' if "," in shown else f"{shown} <{address}>"

    def _bodies(self) -> Iterator[bytes]:
        values = self.values
        if (plain := self.text(values, _BODY)).strip():
            yield _part("text/plain; charset=utf-8", plain.encode())
        if _HTML in values:
            kind, data = values[_HTML]
            wide = kind == WIDE
            markup = self.text(values, _HTML) if wide else self._decoded(data, _INTERNET_CODE_PAGE)
            yield _part("text/html; charset=utf-8", markup.encode())
        elif _RTF in values:
            yield _part("text/rtf", compressed_rtf.decompress(values[_RTF][1]))

    def _attached(self, attachment: Attachment, depth: int) -> bytes:
        name = self.text(attachment.values, LONG_FILE_NAME, 0x3704, 0x3001)
        disposition = f"Content-Disposition: attachment; filename*=utf-8''{quote(name)}\n".encode()
        match attachment.content:
            case Message() as message:
                return (
                    disposition + b"Content-Type: message/rfc822\n\n" + message.as_mail(depth + 1)
                )
            case bytes() as data:
                return disposition + _part("application/octet-stream", data)
            case None:
                return disposition + b"Content-Type: message/external-body\n\n"


def _integer(values: Values, number: int) -> int:
    return int.from_bytes(values.get(number, (0, b""))[1][:4], "little")


def _moment(values: Values, number: int) -> str:
    ticks = int.from_bytes(values.get(number, (0, b""))[1][:8], "little")
    with suppress(OverflowError):
        return format_datetime(_EPOCH + timedelta(microseconds=ticks // 10)) if ticks else ""
    return ""


def _part(kind: str, data: bytes) -> bytes:
    head = f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + encodebytes(data)


def _multipart(kind: str, boundary: str, parts: list[bytes]) -> bytes:
    head, line = f'Content-Type: multipart/{kind}; boundary="{boundary}"\n', f"\n--{boundary}"
    body = b"".join(f"{line}\n".encode() + part for part in parts or [b"\n"])
    return head.encode() + body + f"{line}--\n".encode()
