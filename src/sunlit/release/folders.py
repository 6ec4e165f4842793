"""Where a release is built, and how its folders are told apart afterwards."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path

from sunlit.errors import BadInput, NotFound

NOT_PUBLIC = "NOT-FOR-RELEASE.txt"
"""Marks a folder that holds withheld material."""
_UNFINISHED = ".unfinished"


def require_empty(out: Path) -> None:
    if out.exists() and (not out.is_dir() or set(os.listdir(out)) - {_UNFINISHED}):
        raise BadInput(f"{out} is not empty. Name a new folder, so that nothing is overwritten.")


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A private folder that becomes `out` if all goes well, and otherwise vanishes."""
    out = out.resolve()
    # An empty folder may be a drive of its own, or where the user stands, so it is not replaced.
    is_there = out.is_dir()
    shelter = out / _UNFINISHED if is_there else out.with_name(f".{out.name}{_UNFINISHED}")
    shutil.rmtree(shelter, ignore_errors=True)
    shelter.mkdir(0o700, parents=True)
    try:
        (staging := shelter / "release").mkdir()
        yield staging
        flush_to_disk()
        for path in sorted(staging.iterdir()) if is_there else [staging]:
            path.replace(out / path.relative_to(staging))
    finally:
        shutil.rmtree(shelter, ignore_errors=True)


def flush_to_disk() -> None:
    """Flush every pending write. One flush for many small files is far quicker than one each."""
    if hasattr(os, "sync"):
        os.sync()


def private_folder(path: Path) -> Path:
    path.mkdir(0o700)
    (path / NOT_PUBLIC).write_text("This folder holds withheld material. Do not publish it.\n")
    return path


def public_folder(out: Path) -> Path:
    """The public folder of `out`, which may be a release or that folder itself."""
    public = out / "public" if (out / "public").is_dir() else out
    if not public.is_dir():
        raise NotFound(f"There is no release at {out}.")
    return public


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def digests(public: Path) -> dict[str, str]:
    """Each file's SHA-256, leaving aside the hidden files that a desktop scatters."""
    paths = (path for path in public.rglob("[!.]*") if path.is_file())
    return {path.relative_to(public).as_posix(): digest_of(path) for path in paths}


def fingerprint(public: Path) -> str:
    """A digest of a public folder's file names and content, which holds wherever it is moved."""
    return fingerprint_of(digests(public))


def fingerprint_of(files: Mapping[str, str]) -> str:
    return sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()
