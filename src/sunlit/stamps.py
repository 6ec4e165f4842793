"""Telling when what was worked out and kept is out of date."""

from functools import cache
from pathlib import Path
from zlib import crc32


@cache
def source_stamp(*packages: str) -> str:
    """A checksum of the code, rules and models in these folders of Sunlit, or in all of it."""
    checksum = 0
    for package in packages or [""]:
        for path in sorted((Path(__file__).parent / package).rglob("*")):
            if path.suffix in {".py", ".npz", ".toml"}:
                checksum = crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
