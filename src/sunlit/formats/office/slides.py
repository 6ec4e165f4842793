"""PowerPoint presentations."""

from sunlit.formats import xml
from sunlit.formats.items import Draft
from sunlit.formats.office import openxml
from sunlit.formats.office.openxml import FLOW
from sunlit.formats.office.package import Package


def strip(package: Package, draft: Draft, converted: bool) -> None:
    openxml.strip(package, draft)
    openxml.comments(package.take(package.main, "commentAuthors", "authors"), draft)
    for entry, part in _slides(package):
        for notes in package.take(part, "notesSlide"):
            for number in xml.below(notes, "fld"):
                xml.remove(number)
            shapes = xml.below(notes, "txBody")
            draft.hidden("Speaker notes", FLOW.text(*shapes))
        openxml.comments(package.take(part, "comments"), draft)
        openxml.strip_shapes(package[part], draft)
        if package[part].get("show") in {"0", "false"}:
            draft.hidden("Hidden slides", FLOW.text(package[part]))
            xml.remove(entry)
        else:
            _strip_off_slide(package[part], xml.child(package[package.main], "sldSz"), draft)
    for part in package.named("ppt/slide*/*.xml"):
        for field in xml.below(package[part], "fld"):
            if field.get("type", "").startswith("datetime"):
                field.tag = field.tag.replace("}fld", "}r")
                field.attrib.clear()
                for words in xml.below(field, "t") if converted else ():
                    words.text = openxml.AUTOMATIC


def text(package: Package, draft: Draft) -> str:
    parts = [part for _, part in _slides(package)]
    layouts = [name for part in parts for name in package.linked(part, "slideLayout").values()]
    masters = [name for part in layouts for name in package.linked(part, "slideMaster").values()]
    # A placeholder of a layout holds only its prompt.
    standing = [
        shape
        for part in dict.fromkeys(layouts + masters)
        for shape in xml.below(package[part], "sp")
        if not xml.below(shape, "ph")
    ]
    texts = [FLOW.text(package[part]) for part in parts]
    return "\n\n".join(filter(None, [*texts, FLOW.text(*standing), openxml.diagrams(package)]))


def _slides(package: Package) -> list[tuple[xml.Element, str]]:
    parts = package.linked(package.main, "slide")
    entries = package[package.main].iterfind("{*}sldIdLst/{*}sldId")
    return [(entry, parts[link]) for entry in entries for link in entry.values() if link in parts]


def _strip_off_slide(slide: xml.Element, size: xml.Element, draft: Draft) -> None:
    for shape in slide.findall("{*}cSld/{*}spTree/*"):
        corner, extent = (shape.find(f".//{{*}}xfrm/{{*}}{each}") for each in ("off", "ext"))
        if any(each is None for each in (corner, extent, size)) or xml.name(shape) == "grpSpPr":
            continue
        for axis in "xy":
            start, length = int(corner.get(axis)), int(extent.get(f"c{axis}"))
            if start >= int(size.get(f"c{axis}")) or start + length < 0:
                draft.hidden("Text off the page", FLOW.text(shape))
                xml.remove(shape)
