"""Internet mail: one message, with its attachments as members."""

import codecs
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email import errors, message_from_bytes
from email.header import decode_header
from email.message import Message
from email.parser import HeaderParser
from email.policy import Compat32
from email.utils import parsedate_to_datetime
from itertools import takewhile
from mimetypes import guess_extension

from sunlit.errors import Unreadable
from sunlit.formats.items import Draft, Item, Reading
from sunlit.formats.text import decode, detach

VISIBLE = ("From", "To", "Cc", "Date", "Subject")
OTHER_HEADERS = "Other headers"

_SIGNS = {"from", "to", "subject", "date", "message-id", "received", "mime-version", "content-type"}
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1a\ufffd]")
_WIDE = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_TRANSPORT = re.compile(
    rb"^(?:message-id|received|mime-version|return-path):", re.IGNORECASE | re.MULTILINE
)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_HEADER = re.compile(rb"[\w-]+:")
_LOSSES: dict[type, str] = {
    errors.CloseBoundaryNotFoundDefect: "The message is cut short.",
    errors.StartBoundaryNotFoundDefect: "The message's parts cannot be told apart.",
    errors.NoBoundaryInMultipartDefect: "The message's parts cannot be told apart.",
    errors.InvalidBase64LengthDefect: "The encoding of one part is damaged.",
    errors.InvalidBase64CharactersDefect: "The encoding of one part is damaged.",
}


class _AsWritten(Compat32):
    """A policy that leaves headers unparsed. The modern one is slow, and raises on real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value.strip()  # Or "base64 " would not be decoded.
        return value if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))


_POLICY = _AsWritten(mangle_from_=False, max_line_length=None)


def is_mail(head: bytes) -> bool:
    """Whether a file is mail.

    Only transport headers tell, since a memo can open with From and To.
    """
    block = b"\n".join(takewhile(bool, _narrow(head).splitlines()))
    return bool(_HEADER.match(block) and _TRANSPORT.search(block))


def headers(block: str) -> list[tuple[str, str]]:
    """The names and values in a block of headers, which Exchange opens with a line of its own."""
    start = re.search(r"(?m)^[\w-]+:", block)
    return _fields(HeaderParser(policy=_POLICY).parsestr(block[start.start() :] if start else ""))


def _fields(message: Message) -> list[tuple[str, str]]:
    return [(name, _header_text(value)) for name, value in message.items()]


def read(item: Item) -> Reading:
    message = _parse(data := _narrow(item.data).lstrip())
    fields = _fields(message)
    draft = Draft("mail")
    if _SIGNS.isdisjoint(name.lower() for name, _ in fields):
        if not data or _NOT_TEXT.search(item.data.decode(errors="replace")):
            raise Unreadable("The message is damaged: it has no mail headers. Export it again.")
        draft.gaps.append("It has no mail headers, and may be only part of a message.")
    if item.data.startswith(_WIDE):
        _declare_utf8(message)
    visible: dict[str, list[str]] = {label: [] for label in VISIBLE}
    others = []
    for name, value in fields:
        if (label := name.title()) in visible:
            visible[label].append(value)
        elif value:
            others.append(f"{name}: {value}")
    for label, values in visible.items():
        draft.header(label, ", ".join(values))
    draft.hidden(OTHER_HEADERS, "\n".join(others))
    draft.date = _date(message["Date"])
    draft.body("\n\n".join(_bodies(message, draft)))
    for part in message.walk():
        draft.gaps += [_LOSSES[type(defect)] for defect in part.defects if type(defect) in _LOSSES]
    return draft.reading()


def _narrow(data: bytes) -> bytes:
    """The message without its byte order mark, and in UTF-8 if an editor saved it as UTF-16."""
    if data.startswith(_WIDE):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _declare_utf8(message: Message) -> None:
    for part in message.walk():
        encoded = part.get("Content-Transfer-Encoding", "").lower() in {
            "base64",
            "quoted-printable",
        }
        if part.get_content_maintype() == "text" and not encoded:
            part.set_param("charset", "utf-8")


def _parse(data: bytes) -> Message:
    """Parse a message. A plain body bypasses the parser, which goes through it line by line."""
    start = blank.end() if (blank := _BLANK_LINE.search(data)) else 0
    message = message_from_bytes(data[:start], policy=_POLICY)
    if not start or message.get_payload() or message.get_content_maintype() != "text":
        return message_from_bytes(data, policy=_POLICY)
    message.set_payload(data[start:].decode("ascii", "surrogateescape"))
    return message


def _bodies(part: Message, draft: Draft) -> Iterator[str]:
    """The texts that a mail program would show. Whatever else is there becomes a member."""
    kind = part.get_content_type()
    children = (
        [child for child in part.get_payload() if isinstance(child, Message)]
        if part.is_multipart()
        else []
    )
    if kind == "multipart/encrypted" or _is_enveloped(part, kind):
        raise Unreadable("It is encrypted. Ingest a copy that its recipient has decrypted.")
    if kind.endswith(("pkcs7-signature", "pgp-signature")):
        draft.hidden("Digital signature", "[signature not reproduced]")
    elif kind == "message/external-body":
        refusal = "Its message refers to it, but does not hold it. Ingest it by itself."
        draft.members.append(Item(_name(part), b"", refusal=refusal))
    elif kind in {"message/rfc822", "message/global"} and children:
        draft.members.append(Item(_name(part), _forwarded(part, children[0]), "mail"))
    elif kind == "multipart/alternative" and children:
        versions = ["\n\n".join(_bodies(child, draft)) for child in children]
        shown = next((version for version in versions if version.strip()), "")
        for version in versions:
            if re.findall(r"\w+", version) != re.findall(r"\w+", shown):
                draft.hidden("Other version of the body", version)
        yield shown
    elif part.get_content_maintype() == "message" and children:
        yield from (child.as_string(policy=_POLICY) for child in children)
    elif children:
        for child in children:
            yield from _bodies(child, draft)
    else:
        yield from _leaf(part, kind, draft)


def _leaf(part: Message, kind: str, draft: Draft) -> Iterator[str]:
    data = payload if isinstance(payload := part.get_payload(decode=True), bytes) else b""
    charset: str | None = part.get_content_charset("us-ascii")
    # Mail programs write or imply us-ascii whatever the bytes are. Japanese has escapes among them.
    if charset == "us-ascii" and (not data.isascii() or b"\x1b" in data or b"\0" in data):
        charset = None
    attached = part.get_content_disposition() == "attachment" or part.get_filename()
    if attached or not kind.startswith(("text/plain", "text/html", "text/rtf", "multipart/")):
        draft.members.append(Item(_name(part), data, charset=charset))
    elif kind == "text/html":
        from sunlit.formats import html

        yield html.visible_text(decode(data, charset), draft)
    elif kind == "text/rtf":
        from sunlit.formats import rtf

        yield rtf.visible_text(data, draft)
    else:
        yield detach(decode(data, charset), draft)


def _is_enveloped(part: Message, kind: str) -> bool:
    return kind.endswith("pkcs7-mime") and part.get_param("smime-type") == "enveloped-data"


def _forwarded(part: Message, message: Message) -> bytes:
    data = message.as_bytes(policy=_POLICY)
    # The standard forbids encoding an attached message, and some programs do it all the same.
    if not message.keys() and part.get("Content-Transfer-Encoding", "").lower() == "base64":
        with suppress(ValueError):
            return b64decode(data)
    return data


def _name(part: Message) -> str:
    name = _header_text(part.get_filename() or "")
    return name or f"attachment{guess_extension(part.get_content_type()) or ''}"


def _header_text(value: str) -> str:
    if "=?" in value:
        with suppress(errors.HeaderParseError, Unreadable):
            value = "".join(_chunk_text(*chunk) for chunk in decode_header(value))
    return " ".join(value.split())


def _chunk_text(chunk: bytes | str, charset: str | None) -> str:
    if isinstance(chunk, str):
        return chunk
    return decode(chunk, charset) if charset else chunk.decode("raw-unicode-escape", "replace")


def _date(value: str | None) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
