"""Microsoft's compound files: one signature for Outlook, old Office and embedded objects."""

import io
import struct

from olefile import OleFileIO

from sunlit.errors import Unreadable
from sunlit.formats.items import LOCKED, Item, Reading


def read(item: Item) -> Reading:
    with OleFileIO(io.BytesIO(item.data)) as file:
        if file.exists("__properties_version1.0"):
            from sunlit.formats.outlook import msg

            return msg.read(file)
        if file.exists("EncryptedPackage") or file.exists("EncryptedSummary") or _is_locked(file):
            raise Unreadable(LOCKED)
        from sunlit.formats.office import legacy

        if file.exists("WordDocument"):
            return legacy.read_word(item)
        if file.exists("PowerPoint Document"):
            return legacy.read_slides(item)
        for name in filter(file.exists, ["Workbook", "Book"]):
            return legacy.read_workbook(item, file.openstream(name).read())
    raise Unreadable("It belongs to a program whose files Sunlit does not read. Save it as PDF.")


def _is_locked(file: OleFileIO) -> bool:
    if not file.exists("WordDocument"):
        return False
    return bool(struct.unpack_from("<H", file.openstream("WordDocument").read(12), 10)[0] & 0x100)
