"""BagIt (RFC 8493): a folder that carries the checksums of its own files."""

from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path

from sunlit.release.faults import Fault
from sunlit.release.folders import digest_of

_MANIFEST, _TAG_MANIFEST = "manifest-sha256.txt", "tagmanifest-sha256.txt"


def seal(folder: Path, payload: Mapping[str, str]) -> None:
    """Make a bag of `folder`. `payload` gives the digest that each file under `data` must have."""
    (folder / "data").mkdir(exist_ok=True)
    size = sum((folder / file).stat().st_size for file in payload)
    tags = {
        "bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": f"Bag-Software-Agent: Sunlit\nBagging-Date: {date.today()}\n"
        f"Payload-Oxum: {size}.{len(payload)}\n",
        _MANIFEST: _manifest(payload),
    }
    for name, text in tags.items():
        (folder / name).write_bytes(text.encode())
    written = {path.name: digest_of(path) for path in folder.iterdir() if path.is_file()}
    (folder / _TAG_MANIFEST).write_bytes(_manifest(written).encode())


def faults(folder: Path) -> Iterator[Fault]:
    for manifest in (_TAG_MANIFEST, _MANIFEST):
        if not (folder / manifest).is_file():
            yield Fault(f"{folder.name}/{manifest}", "is missing")
            continue
        for line in (folder / manifest).read_text("utf-8", "replace").splitlines():
            digest, _, file = line.partition("  ")
            if not (folder / file).is_file() or digest_of(folder / file) != digest:
                yield Fault(f"{folder.name}/{file}", "is missing or altered")


def _manifest(digests: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {file}\n" for file, digest in sorted(digests.items()))
