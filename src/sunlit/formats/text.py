"""Plain text."""

import re
from binascii import a2b_uu

import webencodings

from sunlit.errors import Unreadable
from sunlit.formats.items import Draft, Item, Reading

_UUENCODED = re.compile(r"begin [0-7]{3,4} ([^\r\n]+)\r?\n((?:[ -`]*\r?\n)+?)end\b")
_BASE64 = re.compile(
    r"(?:\n[> ]*+[A-Za-z0-9+/]{60,}+=?=?[ \r]*$){2,}(?:\n[> ]*+[A-Za-z0-9+/]{4,}+=?=?[ \r]*$)?",
    re.MULTILINE,
)


def decode(data: bytes, charset: str | None = None) -> str:
    """Text in its declared charset, as a browser reads that label, or else in the likeliest."""
    if declared := webencodings.lookup(charset or ""):
        return str(webencodings.decode(data, declared)[0])
    import chardet

    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise Unreadable("It is not text, nor in a format that Sunlit reads. Convert it first.")
    return data.decode(found["encoding"], "replace")


def detach(text: str, draft: Draft) -> str:
    """Take out what a reviewer cannot read, but anyone could decode from a released copy."""

    def attach(block: re.Match[str]) -> str:
        lines = filter(None, block[2].splitlines())
        # Encoders pad a line in their own ways, but its first character gives its true length.
        data = b"".join(
            a2b_uu(line[: 1 + ((ord(line[0]) - 32) % 64 + 2) // 3 * 4]) for line in lines
        )
        draft.members.append(Item(block[1], data))
        return "[attached file]"

    def hide(block: re.Match[str]) -> str:
        if block[0].islower() or block[0].isupper() or not re.search("[A-Za-z]", block[0]):
            return block[0]  # A list of checksums or figures.
        draft.hidden("Encoded data", block[0])
        return "\n[encoded data]"

    return _BASE64.sub(hide, "\n" + _UUENCODED.sub(attach, text))[1:]


def read(item: Item) -> Reading:
    draft = Draft("text")
    draft.body(detach(decode(item.data, item.charset), draft))
    return draft.reading()
