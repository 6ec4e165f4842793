"""Outlook's mailboxes, through libpff."""

import ctypes
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sunlit.errors import MissingDependency, Unreadable, require_extra
from sunlit.formats.items import LARGEST, Item
from sunlit.formats.outlook import mapi
from sunlit.workers.confinement import reason_for


def messages(path: Path) -> Iterator[Item]:
    """Each item under its folder's name and its number there, as in `Inbox/Budget/3`."""
    try:
        require_extra("pst", "pypff", "An Outlook mailbox")
    except MissingDependency as error:
        raise Unreadable(str(error)) from None
    import pypff

    mailbox = pypff.file()
    mailbox.open(str(path))
    try:
        yield from _folder(mailbox.root_folder, "")
        for index in range(mailbox.number_of_orphan_items):
            if isinstance(mailbox.get_orphan_item(index), pypff.message):
                yield _item(f"Orphans/{index + 1}", mailbox.get_orphan_item, index)
    finally:
        mailbox.close()


def _folder(folder: Any, above: str) -> Iterator[Item]:
    try:
        here = f"{above}{folder.name}/" if folder.name else above
        count, below = folder.number_of_sub_messages, list(folder.sub_folders)
    except OSError:
        yield Item(f"{above}folder", b"", refusal="The folder is damaged. Repair the mailbox.")
        return
    for index in range(count):
        yield _item(f"{here}{index + 1}", folder.get_sub_message, index)
    for each in below:
        yield from _folder(each, here)


def _item(name: str, fetch: Any, index: int) -> Item:
    try:
        return Item(name, _message(fetch(index)).as_mail(), "mail")
    except Exception as error:
        return Item(name, b"", refusal=reason_for(error))


def _message(message: Any) -> mapi.Message:
    recipients = message.recipients.record_sets if message.recipients else []
    attachments = [_attachment(each) for each in message.attachments]
    return mapi.Message(_values(message.record_sets[0]), [*map(_values, recipients)], attachments)


def _values(record_set: Any) -> mapi.Values:
    return {each.entry_type: (each.value_type, each.data or b"") for each in record_set.entries}


def _attachment(attachment: Any) -> mapi.Attachment:
    values = _values(attachment.record_sets[0])
    kind, data = values.pop(mapi.ATTACHED_DATA, (None, None))
    if kind != mapi.OBJECT:
        return mapi.Attachment(values, data)
    if values.get(mapi.ATTACH_METHOD, (0, b""))[1].startswith(b"\x05"):
        embedded = _embedded(attachment)
        return mapi.Attachment(values, _message(embedded) if embedded else None)
    return mapi.Attachment(values, attachment.read_buffer(min(attachment.size, LARGEST)))


def _embedded(attachment: Any) -> Any:
    """An attached message. libpff opens these, but its binding has no method that does."""
    import pypff

    library, inner = ctypes.PyDLL(pypff.__file__), ctypes.c_void_p()
    if not hasattr(library, "libpff_attachment_get_item"):
        return None
    # The first field of each of the binding's objects points to libpff's own.
    item = ctypes.c_void_p.from_address(id(attachment) + object.__basicsize__)
    if library.libpff_attachment_get_item(item, ctypes.byref(inner), None) != 1:
        return None
    library.pypff_item_new.restype = ctypes.py_object
    return library.pypff_item_new(
        ctypes.py_object(pypff.message), inner, ctypes.py_object(attachment)
    )
