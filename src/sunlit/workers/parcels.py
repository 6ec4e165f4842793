"""Work packed for a machine that cannot see this one's files, and the files that it sends back."""

import os
import pickle
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from stat import S_IMODE
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

_OUTBOX = -1


class Parcel:
    """A value, with the contents of each file that a `Path` in it names.

    It has no `repr` to speak of, since a cluster logs the arguments of its tasks.
    """

    def __init__(self, value: object, into: Path | None) -> None:
        places: dict[Path, int] = {}

        def place(part: object) -> int | None:
            if not isinstance(part, Path):
                return None
            return _OUTBOX if part == into else places.setdefault(part, len(places))

        packer = pickle.Pickler(packed := BytesIO(), pickle.HIGHEST_PROTOCOL)
        packer.persistent_id = place  # type: ignore[method-assign]
        packer.dump(value)
        self._packed = packed.getvalue()
        self._files = [(path.name, path.read_bytes()) for path in places]

    def __getstate__(self) -> dict[str, object]:
        return {"_packed": self._packed, "_files": self._files}

    def open(self, outbox: Path) -> Any:
        """The value, in which `outbox` stands for the folder `into`, and copies for the files."""
        unpacker = pickle.Unpickler(BytesIO(self._packed))
        unpacker.persistent_load = [*self._copies, outbox].__getitem__  # type: ignore[method-assign]
        return unpacker.load()

    @cached_property
    def _copies(self) -> list[Path]:
        """The files, written out on this machine.

        They stay in one place, so that a model is loaded once, until the parcel is dropped.
        """
        if not self._files:
            return []
        self._scratch = TemporaryDirectory(prefix="sunlit-")
        paths = [Path(self._scratch.name, f"{n}-{name}") for n, (name, _) in enumerate(self._files)]
        for path, (_, data) in zip(paths, self._files, strict=True):
            path.write_bytes(data)
        return paths


class Written(NamedTuple):
    name: str
    mode: int
    data: bytes | None
    """None for a folder."""


def gather(outbox: Path) -> Iterator[Written]:
    """Each folder and file in an outbox. A folder comes before what it holds."""
    for path in sorted(outbox.rglob("*")):
        data = path.read_bytes() if path.is_file() else None
        yield Written(path.relative_to(outbox).as_posix(), S_IMODE(path.stat().st_mode), data)


def deliver(written: Iterable[Written], into: Path) -> None:
    """Write what a worker sent back, each file atomically.

    One that is here already is left alone.
    """
    into.mkdir(exist_ok=True)
    for name, mode, data in written:
        path = into / name
        if data is None:
            path.mkdir(mode, exist_ok=True)
        elif not (path.is_file() and path.read_bytes() == data):
            draft = path.with_name(f".{token_hex(8)}")
            try:
                with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                    file.write(data)
                draft.replace(path)
            except BaseException:
                draft.unlink(missing_ok=True)
                raise
