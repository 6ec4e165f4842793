"""The ZIP of XML parts that an Office or OpenDocument file is."""

import io
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from urllib.parse import unquote
from zipfile import ZipFile

from sunlit.errors import Unreadable
from sunlit.formats import xml
from sunlit.formats.items import EXPANDS, allowance


@dataclass(frozen=True, slots=True)
class Relationship:
    id: str
    kind: str
    target: str
    """A part's name or, for an external link, its address."""
    external: bool
    element: xml.Element


class Package:
    """An Office file's parts.

    Changes to parsed ones, and those that are dropped, show in `save`.
    """

    def __init__(self, data: bytes) -> None:
        with ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if sum(entry.file_size for entry in entries) > allowance(len(data)):
                raise Unreadable(EXPANDS)
            self.parts = {entry.filename: archive.read(entry) for entry in entries}
        self._names = {name.lower(): name for name in self.parts}
        self._trees: dict[str, xml.Element] = {}

    def __getitem__(self, name: str) -> xml.Element:
        if name not in self._trees:
            self._trees[name] = xml.parse(self.parts[name])
        return self._trees[name]

    def named(self, *patterns: str) -> list[str]:
        return [name for name in self.parts if any(fnmatch(name, each) for each in patterns)]

    def links(self, part: str) -> Iterator[Relationship]:
        """What a part refers to. The package's own links are those of the part ""."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.parts:
            return
        for each in list(self[listing]):
            target, external = each.get("Target", ""), each.get("TargetMode") == "External"
            if not external:
                path = posixpath.normpath(posixpath.join("/", folder, unquote(target)))
                target = self._names.get(path.lstrip("/").lower(), "")
            if external or target in self.parts:
                kind = each.get("Type", "").rpartition("/")[2]
                yield Relationship(each.get("Id"), kind, target, external, each)

    def linked(self, part: str, *kinds: str) -> dict[str, str]:
        """The parts of these kinds that a part refers to, by the ids that it uses."""
        return {
            link.id: link.target
            for link in self.links(part)
            if link.kind in kinds and not link.external
        }

    def take(self, part: str, *kinds: str) -> list[xml.Element]:
        """Remove the parts of these kinds that a part refers to, and give their content."""
        taken = [self[name] for name in self.linked(part, *kinds).values()]
        for link in self.links(part):
            if link.kind in kinds:
                xml.remove(link.element)
        return taken

    @property
    def main(self) -> str:
        for name in self.linked("", "officeDocument").values():
            return name
        raise Unreadable("The document is damaged: its main part is missing.")

    def save(self) -> bytes:
        with ZipFile(saved := io.BytesIO(), "w") as archive:
            for name, data in self.parts.items():
                changed = name in self._trees
                archive.writestr(name, xml.serialise(self._trees[name]) if changed else data)
        return saved.getvalue()
