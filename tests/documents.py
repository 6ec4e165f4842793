"""Builders of files in each format, and ways to look at what was read from them."""

import io
import struct
import zipfile
from itertools import count

import numpy as np
import pypdfium2
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from sunlit.formats import Item, unpack
from sunlit.records import PartKind

OFFICE = "http://schemas.openxmlformats.org"
RELATION = f"{OFFICE}/officeDocument/2006/relationships"


def found(data, name="file"):
    [item] = unpack(Item(name, data))
    return item


def read(data, name="file"):
    item = found(data, name)
    assert item.reason is None
    return item.reading


def words(text):
    return " ".join(text.split())


def hidden(record):
    """Each hidden part's text, by its label."""
    parts = (part for part in record.parts if part.kind is PartKind.HIDDEN)
    return {part.label: words(record.text[part.start : part.end]) for part in parts}


def box_of(reading, phrase):
    """Left, top, right and bottom of a phrase, in fractions of its page."""
    start = reading.record.text.index(phrase)
    boxes = np.frombuffer(reading.layout.boxes, "<u2").reshape(-1, 4)[start : start + len(phrase)]
    drawn = boxes[boxes.any(axis=1)] / 65535
    return (*drawn[:, :2].min(axis=0), *drawn[:, 2:].max(axis=0))


def picture(pdf, scale=2, page=0):
    """A page as any viewer would draw it, annotations and all."""
    with pypdfium2.PdfDocument(pdf) as document:
        document.init_forms()
        return document[page].render(scale, grayscale=True).to_pil().copy()


def pdf(*pages, size=(300, 120), **options):
    """Each page is a line of text, or a function that draws on a canvas."""
    canvas = Canvas(data := io.BytesIO(), size, invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 14)
        page(canvas) if callable(page) else canvas.drawString(20, 80, page)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def scan(text):
    return picture(pdf(text), scale=200 / 72)


def image(format, first, *rest, **options):
    further = {"save_all": True, "append_images": rest} if rest else {}
    first.save(data := io.BytesIO(), format, **{"dpi": (200, 200)} | further | options)
    return data.getvalue()


def blank_png():
    return image("PNG", Image.new("L", (40, 40), 255))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relations(**targets):
    """Each relation's id is the name of its kind, which a digit may follow."""
    rows = (
        f'<Relationship Id="{name}" Type="{RELATION}/{name.rstrip("0123456789")}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for name, target in targets.items()
    )
    namespace = f"{OFFICE}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(rows)}</Relationships>'


def _package(main, kind, files):
    vendor = "application/vnd.openxmlformats"
    types = (
        f'<Types xmlns="{OFFICE}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{vendor}-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/{main}" ContentType="{vendor}-officedocument.{kind}.main+xml"/>'
        "</Types>"
    )
    top = relations(**{"officeDocument": main, "core-properties": "docProps/core.xml"})
    core = "<core><creator>Quiet Author</creator><created>1998-03-02T09:30:00Z</created></core>"
    return zipped(
        {"[Content_Types].xml": types, "_rels/.rels": top, "docProps/core.xml": core} | files
    )


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(each if each[0] == '<' else run(each) for each in content)}</w:p>"


def docx(body, links=None, files=None, **parts):
    """`parts` are the contents of further parts, such as `comments`, by their kind."""
    names = (
        f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:r="{RELATION}" '
        'xmlns:v="urn:schemas-microsoft-com:vml"'
    )
    listed = {kind: f"{kind}.xml" for kind in parts} | (links or {})
    contents = parts | {"document": f"<w:body>{body}</w:body>"}
    roots = {kind: {"header": "hdr", "footer": "ftr"}.get(kind, kind) for kind in contents}
    written = {
        f"word/{kind}.xml": f"<w:{roots[kind]} {names}>{content}</w:{roots[kind]}>"
        for kind, content in contents.items()
    }
    written["word/_rels/document.xml.rels"] = relations(**listed)
    return _package("word/document.xml", "wordprocessingml.document", written | (files or {}))


def shape(text, left=500_000, label=""):
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="2" name="Text" {label}/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>'
        f'<p:spPr><a:xfrm><a:off x="{left}" y="500000"/><a:ext cx="6000000" cy="900000"/></a:xfrm>'
        '<a:prstGeom prst="rect"/></p:spPr>'
        f"<p:txBody><a:bodyPr/><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    )


def pptx(*slides, notes="", skipped=()):
    """The first slide has the notes, and those numbered in `skipped` are hidden."""
    names = (
        f'xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:r="{RELATION}" '
        f'xmlns:a="{OFFICE}/drawingml/2006/main"'
    )

    def sheet(root, shapes, shown=True):
        tree = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
        return f'<p:{root} {names} show="{int(shown)}">{tree}</p:{root}>'

    numbers = range(1, len(slides) + 1)
    listed = "".join(f'<p:sldId id="{255 + n}" r:id="slide{n}"/>' for n in numbers)
    files = {f"ppt/slides/{n}.xml": sheet("sld", slides[n - 1], n not in skipped) for n in numbers}
    files |= {
        "ppt/presentation.xml": f"<p:presentation {names}><p:sldIdLst>{listed}</p:sldIdLst>"
        '<p:sldSz cx="9144000" cy="6858000"/></p:presentation>',
        "ppt/_rels/presentation.xml.rels": relations(
            **{f"slide{n}": f"slides/{n}.xml" for n in numbers}
        ),
        "ppt/slides/_rels/1.xml.rels": relations(notesSlide="../notes.xml"),
        "ppt/notes.xml": sheet("notes", shape(notes)),
    }
    return _package("ppt/presentation.xml", "presentationml.presentation", files)


def xlsx(workbook):
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def opendocument(kind, body, styles=""):
    prefixes = ("office", "text", "table", "style", "manifest")
    names = " ".join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{p}:1.0"' for p in prefixes)
    media = f"application/vnd.oasis.opendocument.{kind}"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{type}"/>'
        for path, type in {"/": media, "content.xml": "text/xml"}.items()
    )
    return zipped(
        {
            "mimetype": media,
            "META-INF/manifest.xml": f"<manifest:manifest {names}>{entries}</manifest:manifest>",
            "content.xml": f"<office:document-content {names}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
            "</office:body></office:document-content>",
        }
    )


def compound(tree):
    """A compound file of small streams (bytes) and storages (dictionaries), as in [MS-CFB]."""
    none, end = 0xFFFFFFFF, 0xFFFFFFFE
    entries, small, small_links = [], bytearray(), []

    def chain(links, data, size):
        first, length = len(links), -(-len(data) // size)
        links += [*range(first + 1, first + length), end][: length or 0]
        return (first if data else end), data.ljust(length * size, b"\0")

    def add(name, content, kind):
        entries.append(entry := {"name": name, "kind": kind, "next": none, "child": none})
        number, entry["start"], entry["size"] = len(entries) - 1, 0, 0
        if kind == 2:
            entry["start"], padded = chain(small_links, content, 64)
            entry["size"] = len(content)
            small.extend(padded)
        for key, value in content.items() if kind != 2 else ():
            child = add(key, value, 1 if isinstance(value, dict) else 2)
            entries[child]["next"], entry["child"] = entry["child"], child
        return number

    add("Root Entry", tree, 5)
    links = [0xFFFFFFFD]
    entries[0]["start"], streams = chain(links, bytes(small), 512)
    entries[0]["size"] = len(small)
    table_start, table = chain(links, struct.pack(f"<{len(small_links)}I", *small_links), 512)
    rows = b"".join(
        struct.pack(
            "<64sHBxIII36xIQ",
            *(each["name"].encode("utf-16-le"), 2 * len(each["name"]) + 2, each["kind"]),
            *(none, each["next"], each["child"], each["start"], each["size"]),
        )
        for each in entries
    )
    directory_start, directory = chain(links, rows, 512)
    header = struct.pack(
        "<8s16x5H10x9I",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6),
        *(1, directory_start, 0, 4096, table_start, len(table) // 512, end, 0, 0),
    )
    sectors = struct.pack(f"<{len(links)}I", *links)
    return header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + streams + table + directory


def outlook(properties, *attachments, header=32):
    """The storage of an Outlook message. An attachment is a name with bytes or another storage."""

    def streams(values):
        for number, value in values.items():
            kind = {str: "001F", bytes: "0102", dict: "000D"}[type(value)]
            data = value.encode("utf-16-le") if isinstance(value, str) else value
            yield f"__substg1.0_{number:04X}{kind}", data

    storage = {"__properties_version1.0": bytes(header), **dict(streams(properties))}
    for number, (name, content) in zip(count(), attachments):
        storage[f"__attach_version1.0_#{number:08X}"] = dict(
            streams({0x3707: name, 0x3701: content})
        )
    return storage
