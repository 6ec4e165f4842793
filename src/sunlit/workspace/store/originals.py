"""Received bytes, kept under their SHA-256 and never altered."""

import os
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path

from sunlit.files import write_whole


@dataclass(frozen=True, slots=True)
class Originals:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / f"{digest[:2]}/{digest}"

    def put(self, data: bytes) -> str:
        """Store `data`. The caller flushes to disk before it records the hash anywhere."""
        path = self.path(digest := sha256(data).hexdigest())
        if not (os.access(path, os.F_OK) and self.intact(digest)):
            try:
                write_whole(path, data, 0o400)
            except FileNotFoundError:
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                write_whole(path, data, 0o400)
        return digest

    def intact(self, digest: str) -> bool:
        try:
            with self.path(digest).open("rb") as file:
                return file_digest(file, "sha256").hexdigest() == digest
        except FileNotFoundError:
            return False
