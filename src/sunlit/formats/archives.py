"""ZIP and tar files, and single files that are compressed."""

import bz2
import gzip
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from sunlit.errors import Unreadable
from sunlit.formats.items import EXPANDS, LARGEST, LOCKED, TOO_LARGE, Item, allowance

_COMPRESSIONS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}


def zipped(path: Path) -> Iterator[Item]:
    with ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > allowance(path.stat().st_size):
            raise Unreadable(EXPANDS)
        for entry in entries:
            yield _extract(archive, entry)


def _extract(archive: ZipFile, entry: ZipInfo) -> Item:
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & 1:
        return Item(name, b"", refusal=LOCKED)
    if entry.file_size > LARGEST:
        return Item(name, b"", refusal=TOO_LARGE)
    try:
        with archive.open(entry) as member:
            return Item(name, member.read(entry.file_size + 1))
    except NotImplementedError:
        return Item(name, b"", refusal="Sunlit cannot undo its compression. Unpack it first.")
    except (BadZipFile, EOFError, OSError, lzma.LZMAError, zlib.error):
        return Item(name, b"", refusal="Its part of the archive is damaged. Ask for another copy.")


def tarred(path: Path) -> Iterator[Item]:
    left = allowance(path.stat().st_size)
    with tarfile.open(path) as archive:
        for entry in archive:
            if (left := left - entry.size - tarfile.BLOCKSIZE) < 0:
                raise Unreadable(EXPANDS)
            name = entry.name.removeprefix("./")
            if entry.size > LARGEST:
                yield Item(name, b"", refusal=TOO_LARGE)
            elif entry.isfile() and (member := archive.extractfile(entry)):
                yield Item(name, member.read())
            elif not entry.isdir():
                yield Item(name, b"", refusal="It is a link or a device, not a file.")


def compressed(path: Path) -> Iterator[Item]:
    with path.open("rb") as file:
        opener = _COMPRESSIONS.get(file.read(2), gzip.open)
    most = min(LARGEST, allowance(path.stat().st_size))
    with opener(path) as inside:
        head = inside.read(tarfile.BLOCKSIZE)
        if head[257:262] == b"ustar":
            yield from tarred(path)
        elif len(data := head + inside.read(most)) > most:
            raise Unreadable(TOO_LARGE if most == LARGEST else EXPANDS)
        else:
            yield Item(path.stem, data)
