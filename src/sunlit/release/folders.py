"""Where a release is built, and how its folders are told apart afterwards."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path

from sunlit.errors import BadInput

NOT_PUBLIC = "NOT-FOR-RELEASE.txt"
"""Marks a folder that holds withheld material."""


def require_empty(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty. Name a new folder, so that nothing is overwritten.")


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A private folder that becomes `out` in one step if all goes well, and otherwise vanishes."""
    out = out.resolve()
    shelter = out.with_name(f".{out.name}.unfinished")
    shutil.rmtree(shelter, ignore_errors=True)
    shelter.mkdir(0o700, parents=True)
    try:
        (staging := shelter / "release").mkdir()
        yield staging
        flush_to_disk()
        staging.replace(out)
    finally:
        shutil.rmtree(shelter, ignore_errors=True)


def flush_to_disk() -> None:
    """One flush for many small files, which is far quicker than one each."""
    if hasattr(os, "sync"):
        os.sync()


def private_folder(path: Path) -> Path:
    path.mkdir(0o700)
    (path / NOT_PUBLIC).write_text("This folder holds withheld material. Do not publish it.\n")
    return path


def fingerprint(public: Path) -> str:
    """Identifies a public folder by its files' names and content, wherever it is moved."""
    digest = sha256()
    for path in sorted(path for path in public.rglob("*") if path.is_file()):
        if not path.name.startswith("."):
            with path.open("rb") as file:
                digest.update(os.fsencode(path.relative_to(public).as_posix()) + b"\0")
                digest.update(file_digest(file, "sha256").digest())
    return digest.hexdigest()
