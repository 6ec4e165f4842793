"""A message saved from Outlook, as [MS-OXMSG] lays it out.

olefile opens it. python-oxmsg, which builds on that, gives an attached message as a nameless
attachment without content, and no body where there is only rich text; extract-msg is under the GPL.
"""

import struct
from typing import Any

from olefile import OleFileIO

from sunlit.formats import embedded, mail
from sunlit.formats.items import Item, Reading
from sunlit.formats.outlook import mapi

_EMBEDDED = "__substg1.0_3701000D"
_FIXED = "__properties_version1.0"


def read(file: OleFileIO) -> Reading:
    return mail.read(Item("", _message(file, file.root, [], header=32).as_mail()))


def _message(file: OleFileIO, storage: Any, path: list[str], header: int) -> mapi.Message:
    recipients, attachments = [], []
    for each in sorted(storage.kids, key=lambda each: each.name):
        if each.name.startswith("__recip"):
            recipients.append(_values(file, each, [*path, each.name], header=8))
        elif each.name.startswith("__attach"):
            attachments.append(_attachment(file, each, [*path, each.name]))
    return mapi.Message(_values(file, storage, path, header), recipients, attachments)


def _attachment(file: OleFileIO, storage: Any, path: list[str]) -> mapi.Attachment:
    values = _values(file, storage, path, header=8)
    if (inner := storage.kids_dict.get(_EMBEDDED.lower())) is None:
        kind, data = values.get(mapi.ATTACHED_DATA, (None, b""))
        return mapi.Attachment(values, data if kind == mapi.BINARY else None)
    path = [*path, _EMBEDDED]
    if file.exists([*path, _FIXED]):
        return mapi.Attachment(values, _message(file, inner, path, header=24))
    packaged = embedded.unwrap(file, path)
    return mapi.Attachment(values, packaged[1] if packaged else None)


def _values(file: OleFileIO, storage: Any, path: list[str], header: int) -> mapi.Values:
    """A storage's properties.

    Short values are rows of one stream, after its header. Each long one has its own.
    """
    values: mapi.Values = {}
    if file.exists([*path, _FIXED]):
        rows = file.openstream([*path, _FIXED]).read()[header:]
        for kind, number, data in struct.iter_unpack("<HH4x8s", rows[: len(rows) // 16 * 16]):
            if kind in {mapi.INTEGER, mapi.TIME}:
                values[number] = kind, data
    for each in storage.kids:
        if each.name.startswith("__substg1.0_") and len(each.name) == 20 and not each.kids:
            number, kind = divmod(int(each.name[12:], 16), 0x10000)
            values[number] = kind, file.openstream([*path, each.name]).read() if each.size else b""
    return values
