"""Finding the files below the paths that a user names."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line


def walk(path: Path, skip: Callable[[Path], bool] = lambda folder: False) -> list[tuple[str, Path]]:
    """Each file with its ref: its path below the folder, or its own name."""
    if not path.exists():
        raise NotFound(f"There is no file or folder at {path}.")
    if not path.is_dir():
        return [(_ref(Path(path.name)), path)]
    return [(_ref(file.relative_to(path)), file) for file in _below(path, skip, set())]


def _below(folder: Path, skip: Callable[[Path], bool], seen: set[Path]) -> Iterator[Path]:
    real = folder.resolve()
    if real in seen or skip(folder):
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except PermissionError:
        raise BadInput(f"You may not list the folder {folder}. Change its permissions.") from None
    for entry in entries:
        if entry.is_dir():
            yield from _below(Path(entry), skip, seen | {real})
        else:
            yield Path(entry)


def _ref(path: Path) -> str:
    return one_line(os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace")) or "unnamed"
