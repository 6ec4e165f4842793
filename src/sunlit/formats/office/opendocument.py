"""OpenDocument texts, spreadsheets and presentations, and OpenOffice's formats before them."""

import posixpath
from collections.abc import Iterator

from sunlit.errors import Unreadable
from sunlit.formats import embedded, xml
from sunlit.formats.items import LOCKED, PICTURE, Draft
from sunlit.formats.office import openxml
from sunlit.formats.office.flow import Flow
from sunlit.formats.office.package import Package

_FLOW = Flow(
    marks={"s": " ", "tab": "\t", "tab-stop": "\t", "line-break": "\n", "image": PICTURE}
    | {"object": "[object not reproduced]", "binary-data": ""},
    own_text=lambda name: True,
    paragraphs=("p", "h", "creator", "date"),
    rows=("table-row",),
    cells=("table-cell",),
)
_CELLS = "Hidden rows, columns and cells"
_SWITCHED_OFF = {"table": "Hidden sheets", "table-row": _CELLS, "page": "Hidden slides"}
_HIDDEN = {
    "annotation": "Comments",
    "tracked-changes": "Tracked deletions",
    "notes": "Speaker notes",
    "covered-table-cell": _CELLS,
    "title": "Picture descriptions",
    "desc": "Picture descriptions",
}
_FIELDS = "date", "time", "file-name", "author-name", "creator", "initial-creator", "title"


def strip(package: Package, draft: Draft, converted: bool) -> None:
    manifests = [package[name] for name in package.named("META-INF/manifest.xml")]
    if any(xml.below(each, "encryption-data") for each in manifests):
        raise Unreadable(LOCKED)
    openxml.describe([each for name in package.named("meta.xml") for each in package[name]], draft)
    for name in package.named("Object*", "Basic/*/*.xml", "Versions/*"):
        if name.startswith("Basic"):
            draft.hidden("Macros", "[macros not reproduced]")
        elif name.endswith("/content.xml"):
            draft.hidden("Embedded objects", _FLOW.text(package[name]))
        elif "/" not in name or name.startswith("Versions"):
            embedded.embed(posixpath.basename(name), package.parts[name], draft)
    roots = [package[name] for name in package.named("content.xml", "styles.xml")]
    unseen = {
        xml.attribute(style, "name")
        for root in roots
        for style in xml.below(root, "style")
        if any(map(_is_off, style))
    }
    for root in roots:
        for number in root.findall(".//{*}notes//{*}page-number"):
            xml.remove(number)
        for label, element in list(_hidden(root, unseen)):
            draft.hidden(label, xml.attribute(element, "string-value") or _FLOW.text(element))
            if xml.name(element) in {"table-cell", "covered-table-cell"}:
                _empty(element)
            else:
                xml.remove(element)
        _freeze(root, draft)
    for name in package.named("meta.xml"):
        del package[name][:]


def text(package: Package, draft: Draft) -> str:
    # A master page's other frames hold only their prompts.
    margins = (
        each
        for name in package.named("styles.xml")
        for each in package[name].iterfind(".//{*}master-page/*")
        if xml.attribute(each, "class") in {"", "header", "footer"}
    )
    return _FLOW.text(*xml.below(package["content.xml"], "body"), *margins)


def _is_off(element: xml.Element) -> bool:
    display, visibility = xml.attribute(element, "display"), xml.attribute(element, "visibility")
    return display in {"none", "false"} or visibility in {"hidden", "collapse", "filter"}


def _hidden(element: xml.Element, unseen: set[str]) -> Iterator[tuple[str, xml.Element]]:
    """The outermost elements below this one that are not shown, each with its label."""
    for each in element:
        name = xml.name(each)
        switched = name == "hidden-text" or xml.child(each, "hidden-paragraph") is not None
        off = _is_off(each) and name in {"section", "table-row", "header", "footer"}
        if name in _HIDDEN and (each.prefix, name) != ("text", "title"):
            yield _HIDDEN[name], each
        elif switched or off or xml.attribute(each, "style-name") in unseen:
            yield _SWITCHED_OFF.get(name, "Hidden text"), each
        else:
            if name == "table":
                yield from ((_CELLS, cell) for cell in _off_columns(each))
            yield from _hidden(each, unseen)


def _off_columns(table: xml.Element) -> Iterator[xml.Element]:
    off = [span for span, column in _spans(xml.below(table, "table-column")) if _is_off(column)]
    for row in xml.below(table, "table-row") if off else ():
        for span, cell in _spans(list(row)):
            if any(span.start in each and span[-1] in each for each in off):
                yield cell


def _spans(elements: list[xml.Element]) -> Iterator[tuple[range, xml.Element]]:
    start = 0
    for element in elements:
        stop = start + int(xml.attribute(element, "number-columns-repeated", "1"))
        yield range(start, stop), element
        start = stop


def _empty(cell: xml.Element) -> None:
    del cell[:]
    for key in [key for key in cell.attrib if not key.endswith("-repeated")]:
        del cell.attrib[key]


def _freeze(root: xml.Element, draft: Draft) -> None:
    """Keep fields and cells as they were last shown, and cut every link to the outside."""
    for element in list(root.iter("*")):
        name = xml.name(element)
        if name in _FIELDS:
            element.tag = element.tag.removesuffix(name) + "span"
        elif name in {"section-source", "table-source", "cell-range-source", "dde-source"}:
            xml.remove(element)
        for key, value in element.items():
            match key.rpartition("}")[2]:
                case "href" if ":" in value or value.startswith(("/", "../")):
                    draft.hidden("Link targets", value)
                case "formula" if name == "table-cell":
                    draft.hidden("Formulas", value.partition(":")[2])
                case "print-ranges":
                    pass
                case _:
                    continue
            del element.attrib[key]
