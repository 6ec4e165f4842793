"""winmail.dat, in which Outlook sends a message's rich text and attachments: [MS-OXTNEF].

The one library for it, tnefparse, is under the LGPL, which the base install keeps clear of.
"""

import io
from collections.abc import Iterator

from sunlit.errors import Unreadable
from sunlit.formats import mail
from sunlit.formats.items import Item, Reading
from sunlit.formats.outlook import mapi

_NEW_ATTACHMENT, _PROPERTIES, _ATTACHMENT_PROPERTIES = 0x9002, 0x9003, 0x9005
_AS_PROPERTY = {
    0x8004: (0x37, mapi.NARROW),
    0x800C: (0x1000, mapi.NARROW),
    0x800F: (mapi.ATTACHED_DATA, mapi.BINARY),
    0x8010: (0x3704, mapi.NARROW),
    0x9007: (mapi.CODE_PAGE, mapi.INTEGER),
}
_SIZES = (
    dict.fromkeys([2, 3, 4, 0xA, 0xB], 4) | dict.fromkeys([5, 6, 7, 0x14, 0x40], 8) | {0x48: 16}
)
_MANY, _NAMED = 0x1000, 0x8000


class _Stream(io.BytesIO):
    def take(self, size: int) -> bytes:
        if len(data := self.read(size)) < size:
            raise Unreadable("It is cut short. Ask for another copy.")
        return data

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def padded(self) -> bytes:
        data = self.take(self.number())
        self.read(-len(data) % 4)
        return data


def read(item: Item) -> Reading:
    return mail.read(Item("", _message(item.data).as_mail()))


def _message(data: bytes) -> mapi.Message:
    stream, message = _Stream(data), mapi.Values()
    attached: list[mapi.Values] = []
    stream.seek(6)
    while len(data) - stream.tell() > 10:
        level, attribute, _ = stream.number(1), stream.number(2), stream.number(2)
        value, _checksum = stream.take(stream.number()), stream.read(2)
        if attribute == _NEW_ATTACHMENT:
            attached.append({})
        values = attached[-1] if level == 2 and attached else message
        if attribute in {_PROPERTIES, _ATTACHMENT_PROPERTIES}:
            values.update(_properties(_Stream(value)))
        elif attribute in _AS_PROPERTY:
            number, kind = _AS_PROPERTY[attribute]
            values[number] = kind, value
    return mapi.Message(message, [], [mapi.Attachment(each, _content(each)) for each in attached])


def _content(values: mapi.Values) -> bytes | None:
    kind, data = values.get(mapi.ATTACHED_DATA, (None, None))
    # An object, such as another message, begins with the id of its interface.
    return data[16:] if data and kind == mapi.OBJECT else data


def _properties(stream: _Stream) -> Iterator[tuple[int, tuple[int, bytes]]]:
    for _ in range(stream.number()):
        kind, number = stream.number(2), stream.number(2)
        if number >= _NAMED:
            stream.take(16)
            stream.padded() if stream.number() else stream.number()
        size = _SIZES.get(kind & ~_MANY)
        for _ in range(stream.number() if kind & _MANY or not size else 1):
            yield number, (kind, stream.take(size) if size else stream.padded())
