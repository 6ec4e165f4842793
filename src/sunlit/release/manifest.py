"""The list of a release's public files as they were verified, kept so that it can be done again."""

import gzip
import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from io import BytesIO

from sunlit.records import Box
from sunlit.release.verify import Approved, Expected


def dump(files: Iterable[Approved]) -> tuple[str, dict[str, str]]:
    """The manifest as compressed text, and each file's digest."""
    digests = {}
    with gzip.GzipFile(fileobj=(output := BytesIO()), mode="wb", compresslevel=3, mtime=0) as lines:
        for each in files:
            lines.write(f"{json.dumps(each)}\n".encode())
            digests[each.file] = each.sha256
    return b64encode(output.getvalue()).decode(), digests


def read(manifest: str) -> Iterator[Approved]:
    with gzip.open(BytesIO(b64decode(manifest))) as lines:
        for file, digest, pdf in map(json.loads, lines):
            if pdf:
                pdf = Expected(*pdf)._replace(black=tuple(Box(*box) for box in pdf[-1]))
            yield Approved(file, digest, pdf)
