"""Writing a file atomically."""

import os
from pathlib import Path
from secrets import token_hex


def write_whole(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Write a file that is never seen half written."""
    draft = os.path.join(os.path.dirname(path), f".{token_hex(8)}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
