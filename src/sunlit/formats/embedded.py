"""Objects that are embedded in Office documents and Outlook messages."""

import io
import re
from contextlib import suppress
from pathlib import PureWindowsPath

from olefile import MAGIC, OleFileIO

from sunlit.formats.items import Draft

_EQUATION, _PACKAGED = "Equation Native", "\x01Ole10Native"


# A label and a path, two numbers, another path, and the file's length.
_PACKAGE_HEAD = re.compile(rb"(?s).{4}\x02\0([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})")


def embed(name: str, data: bytes, draft: Draft) -> None:
    """Make a member of an embedded object, or of the file that it is only a wrapper for."""
    if data.startswith(MAGIC):
        # If it is damaged, reading the member says so.
        with suppress(OSError), OleFileIO(io.BytesIO(data)) as file:
            if file.exists(_EQUATION):
                return  # Its picture is all that it holds.
            if inside := unwrap(file, []):
                name, data = inside[0] or name, inside[1]
    draft.embed(name, data)


def unwrap(file: OleFileIO, storage: list[str]) -> tuple[str, bytes] | None:
    """The file that an object holds, with its name if it has one."""
    for stream in ("CONTENTS", "Package", "package_stream", _PACKAGED):
        if file.exists([*storage, stream]):
            data = file.openstream([*storage, stream]).read()
            if stream != _PACKAGED:
                return "", data
            if not (head := _PACKAGE_HEAD.match(data)):
                return "", data[4:]
            label, size = head[1].decode("cp1252", "replace"), int.from_bytes(head[2], "little")
            return PureWindowsPath(label).name, data[head.end() :][:size]
    return None
