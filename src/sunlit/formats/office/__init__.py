"""Office documents.

Hidden content is first taken out of the file and into hidden parts. LibreOffice then lays out what
is left as pages, which therefore cannot show any. Without LibreOffice, it is read as text.
"""

import posixpath
import re
from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from sunlit.errors import Unreadable
from sunlit.formats import programs, xml
from sunlit.formats.items import Draft, Item, Reading
from sunlit.formats.kinds import FORMATS
from sunlit.formats.office import libreoffice
from sunlit.formats.office.package import Package

_LARGEST_PRINTED_SHEETS = 2**24
"""Bytes of worksheets. More than this, about 400,000 cells, is data rather than a document."""

_FAMILIES = {"docx": "word", "xlsx": "excel", "pptx": "slides", "odf": "opendocument"}
_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_WORD = re.compile(r"[^\W\d_]+")
_MARK = re.compile(r"\[\w+ not reproduced\]")


class _Family(Protocol):
    def strip(self, package: Package, draft: Draft, converted: bool) -> None:
        """Move all that is hidden from the package into the draft."""

    def text(self, package: Package, draft: Draft) -> str:
        """What the stripped package shows."""


def read(item: Item) -> Reading:
    return _read(Package(item.data), None)


def read_converted(item: Item, source: str, target: str) -> Reading:
    """Read an older format by way of the newer one, in which hidden content can be told apart."""
    package = Package(libreoffice.convert(item.data, source, target))
    for name in package.named("docProps/*.xml"):
        for own in xml.below(package[name], "Application", "language"):
            xml.remove(own)  # LibreOffice's, not the document's.
    return _read(package, source)


def _read(package: Package, source: str | None) -> Reading:
    kind = _kind(package)
    family = cast(_Family, import_module(f"{__name__}.{_FAMILIES[kind]}"))
    draft = Draft(source or kind)
    family.strip(package, draft, converted=bool(source))
    if pages := _pages(package, kind):
        from sunlit import fonts
        from sunlit.formats import pdf

        pdf.paginate(draft, pages)
        _keep_what_was_cut(text := family.text(package, Draft(kind)), draft)
        if fonts.lacks_a_font(text):
            draft.gaps.append(fonts.DRAWN_WITHOUT)
    else:
        draft.body(family.text(package, draft))
        for name in package.named("*media/*", "Pictures/*"):
            if FORMATS["image"].recognises(package.parts[name]):
                draft.embed(posixpath.basename(name), package.parts[name])
    return draft.reading()


def _kind(package: Package) -> str:
    if "content.xml" in package.parts:
        return "odf"
    if package.main.endswith(".xml") and (kind := _FOLDERS.get(package.main.partition("/")[0])):
        return kind
    raise Unreadable("Sunlit does not read this kind of Office file. Save it as PDF or XLSX.")


def _pages(package: Package, kind: str) -> bytes | None:
    sheets = sum(len(package.parts[name]) for name in package.named("xl/worksheets/*.xml"))
    if programs.libreoffice() and sheets <= _LARGEST_PRINTED_SHEETS:
        with suppress(Unreadable):  # Its text can still be read.
            return libreoffice.convert(package.save(), "odt" if kind == "odf" else kind, "pdf")
    return None


def _keep_what_was_cut(text: str, draft: Draft) -> None:
    """Keep as a hidden part the text that overflows its box, or that LibreOffice does not draw."""
    found = _WORD.findall(draft.reading().record.text.casefold())
    # Run together as well, since a narrow column breaks a word anywhere.
    known, drawn = set(found), "".join(found)
    for line in dict.fromkeys(re.split(r"[\t\n]", _MARK.sub("", text))):
        if any(w not in known and w not in drawn for w in _WORD.findall(line.casefold())):
            draft.hidden("Text that the pages do not show", line)
