"""Plain text."""

import chardet
import webencodings

from sunlit.errors import Unreadable
from sunlit.formats.items import Draft, Item, Reading


def decode(data: bytes, charset: str | None = None) -> str:
    """Text in its declared charset, as a browser reads that label, or else in the likeliest."""
    if declared := webencodings.lookup(charset or ""):
        return str(webencodings.decode(data, declared)[0])
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise Unreadable("It is not text, nor in a format that Sunlit reads. Convert it first.")
    return data.decode(found["encoding"], "replace")


def read(item: Item) -> Reading:
    draft = Draft("text")
    draft.body(decode(item.data, item.charset))
    return draft.reading()
