"""Excel workbooks."""

import re
from collections.abc import Iterator

from sunlit.formats import xml
from sunlit.formats.items import BLACKED_OUT, Draft
from sunlit.formats.office import grids, openxml, page_setup
from sunlit.formats.office.openxml import FLOW
from sunlit.formats.office.package import Package

_CHANGING = re.compile(r"\b(?:NOW|TODAY|RAND\w*|CELL|INFO)\(", re.IGNORECASE)
_REACHING = re.compile(r"\b(?:WEBSERVICE|DDE)\(|[\[|]|://", re.IGNORECASE)
_PRINT_CODES = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z])')
_WHITE = {("rgb", "FFFFFF"), ("theme", "0"), ("indexed", "1"), ("indexed", "9")}
_BLACK = {("rgb", "000000"), ("theme", "1"), ("indexed", "0"), ("indexed", "8")}


def strip(package: Package, draft: Draft, converted: bool) -> None:
    main = package.main
    _strip_caches(package, draft)
    openxml.strip(package, draft)
    openxml.comments(package.take(main, "person"), draft)
    for name in xml.below(package[main], "definedName"):
        if not name.get("name", "").startswith("_xlnm."):
            draft.hidden("Formulas", f"{name.get('name')}={name.text}")
        elif name.get("name") == "_xlnm.Print_Area":
            xml.remove(name)
    strings = [s for name in package.linked(main, "sharedStrings").values() for s in package[name]]
    used, concealed = set(), {}
    for entry, part in _sheets(package):
        sheet = package[part]
        openxml.comments(package.take(part, "comments", "threadedComment"), draft)
        package.take(part, "pivotTable")
        for drawing in package.linked(part, "drawing").values():
            openxml.strip_shapes(package[drawing], draft)
        if not _is_shown(entry):
            draft.hidden("Hidden sheets", _around_cells(package, part))
        _freeze(sheet, draft, converted)
        used |= {int(v.text or 0) for v in sheet.iterfind(".//{*}c[@t='s']/{*}v")}
        concealed[entry.get("name")] = _concealed(sheet, {})
    unused = (string for number, string in enumerate(strings) if number not in used)
    draft.hidden("Text that no cell uses", FLOW.text(*unused))
    grids.tabulate(package.save(), concealed, draft)
    shared = [FLOW.text(string) for string in strings]
    for _, part in _sheets(package):
        page_setup.fit(package[part], _styles(package), shared)


def text(package: Package, draft: Draft) -> str:
    sheets, unseen = _sheets(package), _unseen_styles(_styles(package))
    concealed = {entry.get("name"): _concealed(package[part], unseen) for entry, part in sheets}
    cells = (cell for _, part in sheets for cell in package[part].iter("{*}c") if len(cell))
    if "black" in unseen.values() and any(unseen.get(c.get("s")) == "black" for c in cells):
        draft.warnings.append(BLACKED_OUT)
    around = [_around_cells(package, part) for entry, part in sheets if _is_shown(entry)]
    texts = [grids.tabulate(package.save(), concealed, draft), *around, openxml.diagrams(package)]
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def _sheets(package: Package) -> list[tuple[xml.Element, str]]:
    parts = package.linked(package.main, "worksheet", "chartsheet")
    entries = xml.below(package[package.main], "sheet")
    return [(e, parts[link]) for e in entries if (link := xml.attribute(e, "id")) in parts]


def _is_shown(entry: xml.Element) -> bool:
    return bool(entry.get("state", "visible") == "visible")


def _styles(package: Package) -> xml.Element:
    return next((package[name] for name in package.linked(package.main, "styles").values()), None)


def _around_cells(package: Package, part: str) -> str:
    """A sheet's headers, footers and drawings."""
    margins = (each.text or "" for each in package[part].iterfind("{*}headerFooter/*"))
    drawings = (package[name] for name in package.linked(part, "drawing").values())
    lines = [*(_PRINT_CODES.sub(" ", each).strip() for each in margins), FLOW.text(*drawings)]
    return "\n".join(filter(None, lines))


def _strip_caches(package: Package, draft: Draft) -> None:
    """Take out the cached data of pivots, links and past versions. It may be nowhere else."""
    caches = {
        "Pivot table data": "*/pivotCache/*.xml",
        "Data from linked workbooks": "*/externalLinks/*.xml",
        "Tracked changes": "*/revisions/*.xml",
    }
    for label, pattern in caches.items():
        for part in package.named(pattern):
            draft.hidden(label, "\n".join(_cached(package[part])))
    package.take(package.main, "pivotCacheDefinition", "externalLink", "revisionHeaders")
    package.take(package.main, "connections")
    for listing in xml.below(package[package.main], "pivotCaches", "externalReferences"):
        xml.remove(listing)


def _cached(root: xml.Element) -> Iterator[str]:
    for row in xml.below(root, "cacheField", "r", "row", "rcc", "header"):
        # An `x` holds only the position of a shared item.
        values = (
            each.get("v") or each.get("name") or each.get("userName") or (each.text or "").strip()
            for each in row.iter()
            if xml.name(each) != "x"
        )
        if line := "\t".join(filter(None, values)):
            yield line


def _freeze(sheet: xml.Element, draft: Draft, converted: bool) -> None:
    """Keep each cell as it was last shown, and its formula as a hidden part."""
    for formula in sheet.findall(".//{*}c/{*}f"):
        cell, code = formula.getparent(), formula.text or ""
        draft.hidden("Formulas", code and f"={code}")
        value = xml.child(cell, "v")
        if converted and value is not None and _CHANGING.search(code):
            cell.set("t", "str")
            value.text = openxml.AUTOMATIC
        # A file that a program wrote may have no values until its formulas are worked out.
        if (value is not None and value.text) or _CHANGING.search(code) or _REACHING.search(code):
            xml.remove(formula)
    for margin in sheet.iterfind("{*}headerFooter/*"):
        margin.text = re.sub(r"&(&)|&[DTFZ]", r"\1\1", margin.text or "")
    for rule in xml.below(sheet, "dataValidation"):
        choices = (each.text for each in rule if (each.text or "").startswith('"'))
        draft.hidden("Prompts", " ".join([rule.get("prompt", ""), *choices]))


def _concealed(sheet: xml.Element, unseen_styles: dict[str, str]) -> grids.Concealed:
    found = grids.Concealed()
    for column in sheet.iterfind("{*}cols/{*}col"):
        if page_setup.is_hidden(column, "width"):
            column.set("hidden", "1")
            found.columns.update(range(int(column.get("min")) - 1, int(column.get("max"))))
    for number, row in page_setup.rows(sheet):
        if page_setup.is_hidden(row, "ht"):
            row.set("hidden", "1")
            found.rows.add(number)
        elif unseen_styles:
            cells = page_setup.cells(row)
            found.cells |= {(number, at) for at, cell in cells if cell.get("s") in unseen_styles}
    return found


def _unseen_styles(styles: xml.Element) -> dict[str, str]:
    """The cell styles that show nothing, each with the colour that is seen instead."""
    if styles is None:
        return {}
    fonts, fills = (styles.findall(f"{{*}}{each}s/{{*}}{each}") for each in ("font", "fill"))
    blank = {f.get("numFmtId") for f in xml.below(styles, "numFmt") if f.get("formatCode") == ";;;"}
    found = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        ink = _colour(xml.child(fonts[int(style.get("fontId", 0))], "color"), "black")
        fill = fills[int(style.get("fillId", 0))].find("*[@patternType='solid']")
        paper = "white" if fill is None else _colour(xml.child(fill, "fgColor"), "black")
        if ink == paper or style.get("numFmtId") in blank:
            found[str(number)] = paper
    return found


def _colour(colour: xml.Element, default: str) -> str:
    if colour is None or colour.get("auto"):
        return default
    given = {(key, value[-6:].upper()) for key, value in colour.items()}
    return "white" if given <= _WHITE else "black" if given <= _BLACK else str(sorted(given))
