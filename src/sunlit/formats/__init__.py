"""Bytes to records. Each family of formats has a module, and a row in `FORMATS`."""

from sunlit.formats.items import Item, Reading
from sunlit.formats.kinds import FORMATS
from sunlit.formats.unpack import Found, split, unpack

__all__ = ["FORMATS", "Found", "Item", "Reading", "split", "unpack"]
