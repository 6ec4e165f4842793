from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from documents import (
    blank_png,
    compound,
    docx,
    found,
    hidden,
    opendocument,
    paragraph,
    pdf,
    picture,
    pptx,
    read,
    run,
    shape,
    unzipped,
    words,
    xlsx,
    zipped,
)
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from support import east_asian_font, program, public_data, public_text

from sunlit import fonts
from sunlit.formats.office import libreoffice
from sunlit.workers import confinement

BY = 'w:id="1" w:author="Quiet Editor"'


def deleted(text):
    return f"<w:del {BY}><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def field(code, result):
    steps = [f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end")]
    return (
        f"{steps[0]}<w:r><w:instrText>{code}</w:instrText></w:r>{steps[1]}{run(result)}{steps[2]}"
    )


def edited_document():
    text_box = (
        '<w:r><w:pict><v:shape style="width:200pt;height:40pt"><v:textbox><w:txbxContent>'
        f"{paragraph('Boxed words.')}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )
    body = [
        paragraph("We ", deleted("ref"), deleted("used"), f"<w:ins {BY}>{run('agreed')}</w:ins>"),
        paragraph("Noted", '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph(f'<w:del {BY}><w:r><w:footnoteReference w:id="3"/></w:r></w:del>'),
        paragraph(run("Vanished.", "<w:vanish/>"), run("Styled.", '<w:rStyle w:val="Heir"/>')),
        paragraph(run("Whitened.", '<w:color w:val="FFFFFF"/>')),
        paragraph(text_box),
        '<w:sectPr><w:headerReference w:type="first" r:id="header"/></w:sectPr>',
    ]
    notes = {2: "Cited source.", 3: "Dropped source."}
    return docx(
        "".join(body),
        comments=f"<w:comment {BY}>{paragraph('Are you sure?')}</w:comment>",
        footnotes="".join(
            f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>' for n, text in notes.items()
        ),
        header=paragraph("Old letterhead."),
        styles='<w:style w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Base"/></w:style>',
    )


def test_a_document_shows_what_word_would_and_hides_the_rest(paged):
    record = read(edited_document()).record
    assert bool(record.pages) == paged
    shown = sorted(record.body.translate(dict.fromkeys(map(ord, "12."))).split())
    assert shown == ["Boxed", "Cited", "Noted", "We", "agreed", "source", "words"]
    assert hidden(record) == {
        "Document properties": "creator: Quiet Author created: 1998-03-02T09:30:00Z",
        "Comments": "Quiet Editor: Are you sure?",
        "Authors of comments and changes": "Quiet Editor",
        "Tracked deletions": "refused",
        "Hidden text": "Vanished.Styled.",
        "Unused notes": "Dropped source.",
        "Unused headers and footers": "Old letterhead.",
        "Text not displayed": "Whitened.",
    }
    assert (record.date.year, record.warnings, record.gaps) == (1998, (), ())


def test_hidden_content_leaves_no_mark_on_the_page():
    program("soffice")
    edited = docx(paragraph("We ", deleted("refused"), f"<w:ins {BY}>{run('agreed')}</w:ins>"))
    clean = docx(paragraph("We ", "agreed"))
    assert picture(read(edited).layout.pdf) == picture(read(clean).layout.pdf)


def test_black_highlighting_is_a_failed_redaction(paged):
    blacked = run("Jane Roe", '<w:color w:val="000000"/><w:highlight w:val="black"/>')
    record = read(docx(paragraph("Ask ", blacked, " first."))).record
    assert (words(record.body), hidden(record)["Text under a box"]) == ("Ask first.", "Jane Roe")
    assert record.warnings


def test_a_date_field_keeps_the_date_that_it_last_showed(paged):
    record = read(docx(paragraph("Sent ", field(" DATE ", "2 March 1998")))).record
    assert record.body == "Sent 2 March 1998"


def test_embedded_files_become_members(no_programs):
    inner = b"Quiet file."
    packaged = b"\0\0\0\0\2\0note.txt\0C:\\note.txt\0" + bytes(8) + b"C:\\tmp\0"
    objects = {
        "oleObject1": compound({"\1Ole10Native": packaged + bytes([len(inner), 0, 0, 0]) + inner}),
        "oleObject2": compound({"CONTENTS": pdf("Quiet pages.")}),
        "oleObject3": compound({"Equation Native": b"x"}),
    }
    files = {f"word/{name}.bin": data for name, data in objects.items()}
    item = found(docx(paragraph("Shown."), {name: f"{name}.bin" for name in objects}, files))
    assert {member.path[0]: member.reading.record.body for member in item.members} == {
        "note.txt": "Quiet file.",
        "oleObject2.bin": "Quiet pages.",
    }


def test_without_pages_a_picture_is_marked_and_becomes_a_member(no_programs):
    drawn = '<w:r><w:pict><v:shape><v:imagedata r:id="image"/></v:shape></w:pict></w:r>'
    item = found(
        docx(paragraph(drawn), {"image": "media/a.png"}, {"word/media/a.png": blank_png()})
    )
    assert item.reading.record.body == "[picture not reproduced]"
    assert [member.reading.record.format for member in item.members] == ["image"]


def test_a_presentation_hides_its_notes_and_what_is_not_shown(paged):
    first = shape("Shown.") + shape("Parked.", left=9_500_000) + shape("Off.", label='hidden="1"')
    record = read(pptx(first, shape("Skipped."), notes="Say nothing.", skipped=[2])).record
    assert (record.body, len(record.pages)) == ("Shown.", paged)
    assert hidden(record).items() >= {
        ("Speaker notes", "Say nothing."),
        ("Hidden slides", "Skipped."),
        ("Hidden shapes", "Off."),
        ("Text off the page", "Parked."),
    }


def secretive_workbook():
    sheet = (book := Workbook()).active
    sheet.title = "Pay"
    for row in (["Grade", "Hiddencolumn", "Total"], ["Hiddenrow", 2, 3], ["Clerk", 4, "=40+2"]):
        sheet.append(row)
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["A1"].comment = Comment("Hiddenremark", "Quiet Editor")
    sheet["A5"], sheet["A5"].font = "Hiddenwhite", Font(color="FFFFFF")
    (buried := book.create_sheet("Names")).append(["Hiddensheet"])
    buried.sheet_state = "veryHidden"
    cache = '<c><cacheField name="Name"><s v="Hiddenpivot"/></cacheField></c>'
    return zipped(unzipped(xlsx(book)) | {"xl/pivotCache/pivotCacheDefinition1.xml": cache})


def test_a_workbook_hides_its_hidden_sheets_rows_and_caches(paged, ingest, workspace, tmp_path):
    record = read(data := secretive_workbook()).record
    assert words(record.body) == ("Grade Total Clerk 42" if paged else "Pay Grade Total Clerk")
    parts = hidden(record)
    assert (parts["Hidden sheets"], parts["Formulas"]) == ("Names Hiddensheet", "=40+2")
    assert parts["Pivot table data"] == "Name Hiddenpivot"
    for name in ("column", "row", "remark", "white"):
        assert f"Hidden{name}" in " ".join(parts.values())
    ingest({"pay.xlsx": data})
    workspace.decide("open", "pay.xlsx")
    workspace.release(tmp_path / "out")
    assert "Clerk" in public_text(tmp_path / "out")
    assert "Hidden" not in public_text(tmp_path / "out")


def test_a_black_cell_is_a_failed_redaction(paged):
    (sheet := (book := Workbook()).active).append(["Source", "Jane Roe"])
    sheet["B1"].fill, sheet["B1"].font = PatternFill("solid", "000000"), Font(color="000000")
    record = read(xlsx(book)).record
    assert ("Roe" in record.body, "Jane Roe" in record.text) == (False, True)
    assert record.warnings


def test_no_cell_is_cut_short_or_left_off_the_page():
    program("soffice")
    cells = ["Alexandra Featherstonehaugh", "went on and on " * 12 + "until the end", 1234567890]
    (sheet := (book := Workbook()).active).append(cells)
    sheet.append(["Outside"])
    sheet.print_area = "A1:A1"
    record = read(xlsx(book)).record
    assert sorted(record.body.split()) == sorted(" ".join([*map(str, cells), "Outside"]).split())


def test_an_opendocument_text_hides_the_same_things(paged):
    body = (
        '<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>refused'
        "</text:p></text:deletion></text:changed-region></text:tracked-changes>"
        '<text:p>We <text:change text:change-id="c"/>agreed<office:annotation><text:p>Sure?'
        '</text:p></office:annotation> on<text:span text:style-name="V">Vanished.</text:span> '
        "<text:date>2 March 1998</text:date>.</text:p>"
    )
    style = '<style:style style:name="V"><style:text-properties text:display="none"/></style:style>'
    record = read(opendocument("text", body, style)).record
    assert (record.body, bool(record.pages)) == ("We agreed on 2 March 1998.", paged)
    assert hidden(record) == {
        "Tracked deletions": "refused",
        "Comments": "Sure?",
        "Hidden text": "Vanished.",
    }


def test_an_opendocument_sheet_hides_its_rows_and_columns(paged):
    def row(*texts, state="visible"):
        cells = "".join(f"<table:table-cell><text:p>{t}</text:p></table:table-cell>" for t in texts)
        return f'<table:table-row table:visibility="{state}">{cells}</table:table-row>'

    columns = '<table:table-column table:visibility="collapse"/><table:table-column/>'
    rows = row("column", "Shown") + row("corner", "row", state="collapse")
    record = read(opendocument("spreadsheet", f"<table:table>{columns}{rows}</table:table>")).record
    assert (record.body.split()[-1], bool(record.pages)) == ("Shown", paged)
    assert not {"column", "corner", "row"} & set(record.body.split())
    assert set(hidden(record)["Hidden rows, columns and cells"].split()) == {
        "column",
        "corner",
        "row",
    }


def test_rich_text_hides_what_word_would(paged):
    record = read(
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}"
        rb"{\info{\author Quiet Author}}O\'92Neil {\f1\'c8\'e2\'e0\'ed} \u321?\'f3d\u378? "
        rb"{\v vanished}{\deleted refused}agreed.\par}"
    ).record
    assert record.body == "O’Neil Иван Łódź agreed."
    parts = hidden(record)
    assert (parts["Hidden text"], parts["Tracked deletions"]) == ("vanished", "refused")
    assert "Quiet Author" in parts["Document properties"]


def test_old_formats_hide_the_same_things_and_name_the_program_they_need(monkeypatch):
    program("soffice")
    letter = docx(paragraph("We ", deleted("refused"), "agreed on ", field("DATE", "2 March")))
    sources = {"doc": (letter, "docx"), "xls": (secretive_workbook(), "xlsx")}
    old = {
        kind: confinement.call(libreoffice.convert, *each, kind) for kind, each in sources.items()
    }
    record = read(old["doc"]).record
    assert (record.format, record.body) == ("doc", "We agreed on [automatic field]")
    assert hidden(record)["Tracked deletions"] == "refused"
    assert words(read(old["xls"]).record.body) == "Grade Total Clerk 42"
    monkeypatch.setenv("PATH", "")
    assert "needs LibreOffice" in found(old["doc"]).reason
    record = read(old["xls"]).record
    assert ("Clerk" in record.body, "Hiddenrow" in record.text) == (True, True)
    assert not {"Hiddenrow", "Hiddencolumn", "Hiddensheet"} & set(record.body.split())


def test_a_locked_document_says_so():
    assert "password" in found(compound({"EncryptedPackage": b"x"}), "memo.docx").reason


def test_libreoffice_follows_no_link():
    program("soffice")
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/picture.png"
        linked = '<w:r><w:pict><v:shape><v:imagedata r:id="image"/></v:shape></w:pict></w:r>'
        rich = (
            rf'{{\rtf1 Shown.{{\field{{\*\fldinst INCLUDEPICTURE "{address}" \\d}}{{\fldrslt}}}}}}'
        )
        for data in (docx(paragraph("Shown.", linked), {"image": address}), rich.encode()):
            assert read(data).record.pages
        server.shutdown()
    assert asked == []


@pytest.mark.parametrize(
    "case", ["RP003-Inserted-Text", "RP015-MoveFrom-MoveTo", "RP050-Deleted-Footnote"]
)
def test_a_tracked_document_reads_as_its_accepted_copy(case, no_programs):
    tracked, accepted = (
        read(public_data("files", "docxodus", f"{case}{suffix}.docx").read_bytes()).record
        for suffix in ("", "-Accepted")
    )
    assert words(tracked.body) == words(accepted.body)


def test_east_asian_letters_are_drawn_with_a_font_that_has_them():
    program("soffice")
    east_asian_font()
    first, second = (picture(read(docx(paragraph(each))).layout.pdf) for each in ("尾崎", "東京"))
    assert first != second


def test_pages_that_lack_a_font_are_read_only_in_part():
    program("soffice")
    if fonts.font_for(letter := "\N{TANGUT COMPONENT-001}"):
        pytest.skip("this machine has a font for Tangut")
    assert read(docx(paragraph(f"Signed {letter}"))).record.gaps == (fonts.DRAWN_WITHOUT,)
    assert read(docx(paragraph("Signed Łódź"))).record.gaps == ()
