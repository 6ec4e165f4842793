"""What Word, Excel and PowerPoint files have in common."""

import posixpath
import re
from contextlib import suppress
from datetime import UTC, datetime

from sunlit.formats import embedded, xml
from sunlit.formats.items import PICTURE, Draft
from sunlit.formats.office.flow import Flow
from sunlit.formats.office.package import Package

AUTOMATIC = "[automatic field]"
"""Stands for a date or file name that conversion has overwritten with its own."""

FLOW = Flow(
    marks={"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    | dict.fromkeys(["blip", "imagedata"], PICTURE)
    | {"chart": "[chart not reproduced]", "relIds": "[diagram not reproduced]"}
    | dict.fromkeys(["Fallback", "pPr", "lstStyle", "rPh"], ""),
    own_text={"t", "delText", "text"}.__contains__,
    paragraphs=("p", "si", "comment", "threadedComment", "cm"),
    rows=("tr",),
    cells=("tc",),
)

_COUNTS = re.compile(r"[\d.]+|true|false")


def strip(package: Package, draft: Draft) -> None:
    """Take out properties, links, embedded files and other data that no page shows."""
    properties = package.take("", "core-properties", "extended-properties", "custom-properties")
    describe(properties, draft)
    for name in package.named("customXml/item*.xml", "*/connections.xml"):
        if "Props" not in name and b"contentTypeSchema" not in package.parts[name][:400]:
            draft.hidden("Stored data", " ".join(" ".join(package[name].itertext()).split()))
    for name in package.named("*/charts/chart*.xml"):
        draft.hidden("Chart data", "\t".join(v.text or "" for v in xml.below(package[name], "v")))
    for listing in package.named("*.rels"):
        folder, name = posixpath.split(listing)
        part = posixpath.join(posixpath.dirname(folder), name.removesuffix(".rels"))
        for link in package.links(part):
            if link.external:
                draft.hidden("Link targets", link.target)
            elif link.kind in {"oleObject", "package", "aFChunk"}:
                embedded.embed(posixpath.basename(link.target), package.parts[link.target], draft)
            elif link.kind == "vbaProject":
                draft.hidden("Macros", "[macros not reproduced]")
            else:
                continue
            xml.remove(link.element)


def describe(properties: list[xml.Element], draft: Draft) -> None:
    for element in (each for root in properties for each in root):
        name = xml.attribute(element, "name") or xml.name(element)
        value = " ".join(" ".join(element.itertext()).split())
        if value and not _COUNTS.fullmatch(value) and name != "HeadingPairs":
            draft.hidden("Document properties", f"{name}: {value}")
        if name in {"created", "creation-date"}:
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(value)
                draft.date = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def strip_shapes(root: xml.Element, draft: Draft) -> None:
    for label in xml.below(root, "docPr", "cNvPr"):
        draft.hidden("Picture descriptions", f"{label.get('title', '')} {label.get('descr', '')}")
        if label.get("hidden") in {"1", "true"}:
            holder = label.getparent()
            shape = holder if xml.name(label) == "docPr" else holder.getparent()
            draft.hidden("Hidden shapes", FLOW.text(shape))
            xml.remove(shape)


def diagrams(package: Package) -> str:
    return FLOW.text(*(package[name] for name in package.named("*/diagrams/data*.xml")))


def comments(roots: list[xml.Element], draft: Draft) -> None:
    for root in roots:
        for comment in xml.below(root, "comment", "threadedComment", "cm"):
            author, text = xml.attribute(comment, "author"), FLOW.text(comment)
            draft.hidden("Comments", f"{author}: {text}" if author else text)
        for author in xml.below(root, "author", "cmAuthor", "person"):
            name = author.text or author.get("name") or author.get("displayName")
            draft.hidden("Authors of comments and changes", name or "")
