"""Received bytes, kept under their SHA-256 and never altered."""

import os
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import mkstemp


@dataclass(frozen=True, slots=True)
class Originals:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def put(self, data: bytes) -> str:
        """Store `data`. The caller flushes to disk before it records the hash anywhere."""
        digest = sha256(data).hexdigest()
        if not self.intact(digest):
            path = self.path(digest)
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_whole(path, data, 0o400)
        return digest

    def intact(self, digest: str) -> bool:
        try:
            with self.path(digest).open("rb") as file:
                return file_digest(file, "sha256").hexdigest() == digest
        except FileNotFoundError:
            return False


def write_whole(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Write a file that is never seen half written."""
    descriptor, draft = mkstemp(dir=path.parent, prefix=".")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        os.chmod(draft, mode)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
