"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sunlit.formats import xml
from sunlit.formats.items import BLACKED_OUT, Draft
from sunlit.formats.office import openxml
from sunlit.formats.office.openxml import FLOW
from sunlit.formats.office.package import Package

_STORIES = "header", "footer", "footnotes", "endnotes"
_HISTORY = (
    *(f"{kind}PrChange" for kind in ("r", "p", "sect", "tbl", "tr", "tc")),
    *(
        f"{kind}Range{end}"
        for kind in ("moveFrom", "moveTo", "comment")
        for end in ("Start", "End")
    ),
    *("tblPrExChange", "tblGridChange", "numberingChange", "cellIns", "cellDel", "cellMerge"),
    *("commentReference", "dataBinding"),
)
_DRAWN_FIELDS = re.compile(
    r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES|FORMCHECKBOX|FORMDROPDOWN|EQ|SYMBOL)\b"
)
_AUTOMATIC_FIELDS = re.compile(r"\s*(?:DATE|TIME|FILENAME)\b")


def strip(package: Package, draft: Draft, converted: bool) -> None:
    openxml.strip(package, draft)
    main = package.main
    openxml.comments(package.take(main, "comments"), draft)
    package.take(main, "commentsExtended", "commentsIds", "people", "customXml")
    for glossary in package.take(main, "glossaryDocument"):
        draft.hidden("Stored data", FLOW.text(glossary))
    for settings in package.linked(main, "settings").values():
        for variable in xml.below(package[settings], "docVar", "mailMerge"):
            draft.hidden("Stored data", " ".join(variable.values()))
            xml.remove(variable)
    styles = _Styles(package)
    for root in _stories(package):
        _accept_changes(root, draft)
        _hide("Hidden text", filter(styles.vanishes, xml.below(root, "r")), draft)
        _freeze_fields(root, draft, converted)
        openxml.strip_shapes(root, draft)
        if xml.below(root, "altChunk"):
            draft.gaps.append("Part of it is a file of another format, read as a record apart.")
    _strip_unused(package, draft)


def text(package: Package, draft: Draft) -> str:
    styles, stories = _Styles(package), _stories(package)
    for root in stories:
        runs = [(run, styles.camouflage(run)) for run in xml.below(root, "r")]
        _hide("Text not displayed", (run for run, colour in runs if colour == "FFFFFF"), draft)
        if _hide("Text under a box", (r for r, c in runs if c not in {None, "FFFFFF"}), draft):
            draft.warnings.append(BLACKED_OUT)
    texts = [*(FLOW.text(root) for root in stories), openxml.diagrams(package)]
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def _stories(package: Package) -> list[xml.Element]:
    others = (name for kind in _STORIES for name in package.linked(package.main, kind).values())
    return [package[name] for name in (package.main, *others)]


def _accept_changes(root: xml.Element, draft: Draft) -> None:
    for change in xml.below(root, "ins", "del", "moveFrom", "moveTo", *_HISTORY):
        draft.hidden("Authors of comments and changes", xml.attribute(change, "author"))
    for change in xml.below(root, *_HISTORY):
        xml.remove(change)
    deleted, emptied = [], []
    for change in xml.below(root, "del", "moveFrom"):
        match xml.name(holder := change.getparent()):
            case "trPr":
                deleted.append(holder.getparent())
            case "rPr":
                emptied.append(holder.getparent().getparent())
                xml.remove(change)
            case _:
                deleted.append(change)
    _hide("Tracked deletions", deleted, draft)
    for paragraph in emptied:
        _join_with_next(paragraph)
    for change in xml.below(root, "ins", "moveTo"):
        xml.unwrap(change)


def _join_with_next(paragraph: xml.Element) -> None:
    """Run a paragraph into the next, as deleting its mark does."""
    following = paragraph.getnext()
    if following is not None and xml.name(paragraph) == xml.name(following) == "p":
        start = int(xml.child(following, "pPr") is not None)
        following[start:start] = [each for each in paragraph if xml.name(each) != "pPr"]
        xml.remove(paragraph)


def _hide(label: str, elements: Iterable[xml.Element], draft: Draft) -> bool:
    """Move elements' text into a hidden part.

    Word divides a phrase into runs anywhere, so neighbours are read as one.
    """
    chosen = dict.fromkeys(elements)
    pieces, last = [], None
    for element in chosen:
        if not any(each in chosen for each in element.iterancestors()):
            before = (each for each in element.itersiblings(preceding=True) if FLOW.inline(each))
            pieces += ["" if last is not None and next(before, None) is last else "\n"]
            pieces += [FLOW.inline(element)]
            last = element if pieces[-1] else last
    for element in chosen:
        xml.remove(element)
    draft.hidden(label, hidden := re.sub(r"\s*\n\s*", "\n", "".join(pieces)))
    return bool(hidden.strip())


@dataclass(slots=True)
class _Field:
    marks: list[xml.Element] = field(default_factory=list)
    results: list[xml.Element] = field(default_factory=list)
    code: str = ""
    separated: bool = False


def _fields(root: xml.Element) -> Iterator[_Field]:
    for simple in xml.below(root, "fldSimple"):
        yield _Field([simple], xml.below(simple, "t"), xml.attribute(simple, "instr"))
    unclosed: list[_Field] = []
    for element in xml.below(root, "fldChar", "instrText", "t"):
        if (step := xml.attribute(element, "fldCharType")) == "begin":
            unclosed.append(_Field())
        if not unclosed:
            continue
        # The result of a field inside another's code is part of that code.
        current = next((each for each in unclosed if not each.separated), unclosed[-1])
        if step:
            unclosed[-1].marks.append(element)
            unclosed[-1].separated |= step == "separate"
        elif current.separated and xml.name(element) == "t":
            current.results.append(element)
        else:
            current.marks.append(element)
            current.code += element.text or ""
        if step == "end":
            yield unclosed.pop()


def _freeze_fields(root: xml.Element, draft: Draft, converted: bool) -> None:
    """Keep each field as it was last shown. A live one could give today's date, or fetch a file."""
    for each in _fields(root):
        if _DRAWN_FIELDS.match(each.code):
            continue
        if not each.code.lstrip().startswith(("PAGEREF", "TOC", "SEQ", "REF", "HYPERLINK \\l")):
            draft.hidden("Field codes", each.code)
        if converted and _AUTOMATIC_FIELDS.match(each.code):
            for result in each.results:
                result.text = openxml.AUTOMATIC if result is each.results[0] else ""
        for mark in each.marks:
            (xml.unwrap if xml.name(mark) == "fldSimple" else xml.remove)(mark)


def _strip_unused(package: Package, draft: Draft) -> None:
    """Take out notes whose references were deleted, and headers that are switched off."""
    main, root = package.main, package[package.main]
    for kind in ("footnote", "endnote"):
        used = {xml.attribute(each, "id") for each in xml.below(root, f"{kind}Reference")}
        for part in package.linked(main, f"{kind}s").values():
            notes = [n for n in package[part] if xml.attribute(n, "type", "normal") == "normal"]
            _hide("Unused notes", (n for n in notes if xml.attribute(n, "id") not in used), draft)
    settings = [package[name] for name in package.linked(main, "settings").values()]
    shown = {
        "default": True,
        "first": any(map(_is_on, xml.below(root, "titlePg"))),
        "even": any(_is_on(xml.child(each, "evenAndOddHeaders")) for each in settings),
    }
    references = xml.below(root, "headerReference", "footerReference")
    used = {xml.attribute(r, "id") for r in references if shown.get(xml.attribute(r, "type"), True)}
    for link, part in package.linked(main, "header", "footer").items():
        if link not in used:
            _hide("Unused headers and footers", list(package[part]), draft)


def _is_on(switch: xml.Element) -> bool:
    return switch is not None and xml.attribute(switch, "val") not in {"0", "false", "off"}


class _Styles:
    """A run's formatting, whether it is set on the run or comes from a style."""

    def __init__(self, package: Package) -> None:
        sheets = [package[name] for name in package.linked(package.main, "styles").values()]
        styles = {
            xml.attribute(s, "styleId"): s for each in sheets for s in xml.below(each, "style")
        }
        self._inherited: dict[str, dict[str, xml.Element]] = {}
        for name in styles:
            line = [name]
            while (base := _value(styles[line[0]], "basedOn")) in styles and base not in line:
                line.insert(0, base)
            self._inherited[name] = {k: v for each in line for k, v in _own(styles[each]).items()}

    def vanishes(self, run: xml.Element) -> bool:
        return _is_on(self._formatting(run).get("vanish"))

    def camouflage(self, run: xml.Element) -> str | None:
        """The colour of a run that is the same as its background."""
        formatting = self._formatting(run)
        colour = xml.attribute(formatting.get("color"), "val", "auto").upper()
        if highlight := xml.attribute(formatting.get("highlight"), "val").replace("none", ""):
            return "000000" if highlight == "black" and colour in {"AUTO", "000000"} else None
        if colour == "AUTO":
            return None
        holders = list(run.iterancestors())
        shadings = [xml.child(each, f"{xml.name(each)}Pr", "shd") for each in holders]
        for shading in (formatting.get("shd"), *shadings):
            if (fill := xml.attribute(shading, "fill", "auto").upper()) != "AUTO":
                return colour if colour == fill else None
        # A shape or a table's style may colour the background.
        bare = not any(xml.name(each) in {"txbxContent", "tbl"} for each in holders)
        return colour if bare and colour == "FFFFFF" else None

    def _formatting(self, run: xml.Element) -> dict[str, xml.Element]:
        own, paragraph = _own(run), next(run.iterancestors("{*}p"), None)
        names = _value(paragraph, "pPr", "pStyle"), xml.attribute(own.get("rStyle"), "val")
        return self._inherited.get(names[0], {}) | self._inherited.get(names[1], {}) | own


def _own(element: xml.Element) -> dict[str, xml.Element]:
    return {xml.name(each): each for each in element.iterfind("{*}rPr/*")}


def _value(element: xml.Element, *path: str) -> str:
    return xml.attribute(xml.child(element, *path), "val")
