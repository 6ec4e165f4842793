import io
from pathlib import Path

import matplotlib
import numpy as np
import pypdfium2
import pytest
from documents import box_of, found, hidden, image, pdf, picture, read, scan, words
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from support import program

registerFont(TTFont("Wide", Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")))

LINE = "The source is Jane Roe of Leeds."
NAME = 20 + stringWidth("The source is ", "Helvetica", 14), 76, 59, 16
"""Left, bottom, width and height of the name in LINE."""


def ink(pixels, box=(0, 0, 1, 1)):
    area = np.asarray(pixels.crop(np.rint(np.multiply(box, pixels.size * 2)).tolist()))
    return np.count_nonzero(area < 128)


def text(canvas, line, mode=0, x=20, y=80):
    written = canvas.beginText(x, y)
    written.setTextRenderMode(mode)
    written.textOut(line)
    written.setTextRenderMode(0)
    canvas.drawText(written)


def box_over(canvas):
    text(canvas, LINE)
    canvas.rect(*NAME, stroke=0, fill=1)


def box_under(canvas):
    canvas.rect(*NAME, stroke=0, fill=1)
    text(canvas, LINE)


def labelled_box(canvas):
    box_over(canvas)
    canvas.setFillGray(1)
    canvas.drawString(NAME[0] + 10, 80, "(b)(6)")


def nearly_opaque_box(canvas):
    text(canvas, LINE)
    canvas.setFillAlpha(0.97)
    canvas.rect(*NAME, stroke=0, fill=1)


def box_in_a_form(canvas):
    canvas.beginForm("inner", 0, 0, 300, 120)
    canvas.setFont("Helvetica", 14)
    labelled_box(canvas)
    canvas.endForm()
    canvas.translate(5, -30)
    canvas.doForm("inner")


def black_annotation(canvas):
    text(canvas, LINE)
    left, bottom, width, height = NAME
    area = PDFArray([left, bottom, left + width, bottom + height])
    black = PDFArray([0, 0, 0])
    canvas._addAnnotation(PDFDictionary({"Subtype": "/Square", "Rect": area, "IC": black}))


def black_picture(canvas):
    text(canvas, LINE)
    canvas.drawImage(ImageReader(Image.new("L", (4, 4))), *NAME)


@pytest.mark.parametrize(
    "draw",
    [
        *(box_over, box_under, labelled_box, nearly_opaque_box),
        *(box_in_a_form, black_annotation, black_picture),
    ],
)
def test_text_under_a_black_box_is_a_failed_redaction(draw):
    record = read(pdf(draw)).record
    assert words(record.body.replace("(b)(6)", "")) == "The source is of Leeds."
    assert hidden(record)["Text under a box"] == "Jane Roe"
    assert record.warnings


@pytest.mark.parametrize("draw", [nearly_opaque_box, black_annotation])
def test_no_trace_of_it_is_left_to_enhance(draw):
    pixels = picture(read(pdf(draw)).layout.pdf)
    left, bottom, width, _ = NAME
    inside = 2 * (left + 1), 2 * (120 - bottom - 14), 2 * (left + width - 2), 2 * (120 - bottom - 3)
    darkest, lightest = pixels.crop(inside).getextrema()
    assert darkest == lightest < 16


def in_white(canvas):
    canvas.setFillGray(1)
    text(canvas, "Jane Roe", y=40)


def without_ink(canvas):
    text(canvas, "Jane Roe", mode=3)


def clipped(canvas):
    (path := canvas.beginPath()).rect(0, 60, 300, 60)
    canvas.clipPath(path, stroke=0)
    text(canvas, "Jane Roe", y=20)


def clipped_on_a_photograph(canvas):
    grain = np.random.default_rng(0).integers(100, 255, (50, 300), np.uint8)
    canvas.drawImage(ImageReader(Image.fromarray(grain)), 0, 0, 100, 40)
    clipped(canvas)


def in_specks(canvas):
    canvas.setFontSize(0.5)
    text(canvas, "Jane Roe", y=20)


def whited_out(canvas):
    text(canvas, "Jane Roe")
    canvas.setFillGray(1)
    canvas.rect(0, 70, 300, 30, stroke=0, fill=1)


def off_the_page(canvas):
    text(canvas, "Jane Roe", y=-40)


@pytest.mark.parametrize(
    "hide",
    [in_white, without_ink, clipped, clipped_on_a_photograph, in_specks, whited_out, off_the_page],
)
def test_text_that_cannot_be_seen_is_hidden_without_alarm(hide):
    def draw(canvas):
        canvas.saveState()
        hide(canvas)
        canvas.restoreState()
        text(canvas, "Shown to everyone.")

    record = read(pdf(draw)).record
    assert (record.body, record.warnings) == ("Shown to everyone.", ())
    assert "Jane Roe" in hidden(record).values()


def white_on_black(canvas):
    canvas.rect(0, 70, 300, 30, fill=1)
    canvas.setFillGray(1)
    text(canvas, LINE)


def highlighted(canvas):
    text(canvas, LINE)
    canvas.setFillColorRGB(1, 1, 0, alpha=0.4)
    canvas.rect(*NAME, stroke=0, fill=1)


def struck_through(canvas):
    text(canvas, LINE)
    canvas.rect(20, 83, 200, 2, stroke=0, fill=1)


def pale(canvas):
    canvas.setFillGray(0.85)
    text(canvas, LINE)


def red_on_green_of_the_same_grey(canvas):
    canvas.setFillColorRGB(0, 0.51, 0)
    canvas.rect(0, 70, 300, 30, stroke=0, fill=1)
    canvas.setFillColorRGB(1, 0, 0)
    text(canvas, LINE)


@pytest.mark.parametrize(
    "draw", [white_on_black, highlighted, struck_through, pale, red_on_green_of_the_same_grey]
)
def test_text_that_can_be_seen_stays_in_the_body(draw):
    record = read(pdf(draw)).record
    assert (record.body, record.warnings) == (LINE, ())


def test_a_filler_under_a_box_is_no_failed_redaction():
    def draw(canvas):
        text(canvas, "XXXXXX", x=NAME[0])
        canvas.rect(*NAME, stroke=0, fill=1)
        text(canvas, "Shown.", y=20)

    assert read(pdf(draw)).record.warnings == ()


@settings(max_examples=16)
@given(st.integers(0, 3), st.integers(0, 3), st.integers(0, 15))
def test_boxes_land_on_their_words_however_the_page_is_turned(page_turns, text_turns, margin):
    def draw(canvas):
        canvas.translate(150, 150)
        canvas.rotate(90 * text_turns)
        canvas.setFillGray(0.6)
        text(canvas, "first line", x=-90, y=60)
        canvas.setFillGray(0)
        text(canvas, "Jane Roe", x=-90, y=30)
        canvas.setFillGray(0.6)
        text(canvas, "last line", x=-90, y=0)

    with pypdfium2.PdfDocument(pdf(draw, size=(300, 340))) as document:
        document[0].set_rotation(90 * page_turns)
        document[0].set_cropbox(margin, 2 * margin, 300, 340)
        document.save(data := io.BytesIO())
    reading = read(data.getvalue())
    pixels, [page] = picture(reading.layout.pdf), reading.record.pages
    assert reading.record.body == "first line\nJane Roe\nlast line"
    assert ink(pixels, box_of(reading, "Jane Roe")) == ink(pixels) > 0
    assert (2 * page.width, 2 * page.height) == pixels.size


def test_a_divided_word_and_a_ligature_are_found_as_plain_words(ingest, workspace):
    def draw(canvas):
        canvas.setFont("Wide", 12)
        for number, line in enumerate(
            ["Mr Grifﬁths met Mr Hender-", "son and Ms Smith-", "Jones."]
        ):
            text(canvas, line, y=80 - 15 * number)

    ingest({"note.pdf": pdf(draw)})
    for name in ("Griffiths", "Henderson", "Jones"):
        assert workspace.search(name).total == 1
        assert workspace.redact("note.pdf", name, code="40").redactions == 1


def test_pages_are_ranges_of_the_body():
    record = read(pdf("One.", "", "Three.")).record
    assert [record.text[page.start : page.end] for page in record.pages] == ["One.", "", "Three."]
    assert record.gaps == ()


def test_what_is_not_on_the_page_is_hidden_and_never_drawn():
    def draw(canvas):
        text(canvas, "Shown.")
        canvas.setTitle("Quiet title")
        canvas.bookmarkPage("top")
        canvas.addOutlineEntry("Quiet bookmark", "top")
        canvas.freeTextAnnotation("Quiet remark", "(/Helv 12 Tf 0 g)", (20, 40, 200, 60))
        canvas.linkURL("https://example.org/quiet", (20, 76, 70, 92))
        canvas.acroForm.textfield(name="Surname", value="Roe", x=20, y=5, height=20)

    with pypdfium2.PdfDocument(pdf(draw)) as document:
        document.new_attachment("note.txt").set_data(b"Quiet file.")
        document.save(data := io.BytesIO())
    item = found(data.getvalue())
    parts = hidden(item.reading.record)
    assert "Title: Quiet title" in parts.pop("Document properties")
    assert parts == {
        "Bookmarks": "Quiet bookmark",
        "Embedded files": "note.txt",
        "Annotations": "Quiet remark",
        "Link targets": "https://example.org/quiet",
        "Form values": "Surname: Roe",
    }
    assert item.members[0].reading.record.body == "Quiet file."
    assert picture(item.reading.layout.pdf) == picture(pdf("Shown.")) != picture(data.getvalue())


def test_only_a_password_to_open_makes_it_unreadable():
    assert "password" in found(pdf(LINE, encrypt="secret")).reason
    unprintable = StandardEncryption("", "owner", canPrint=0, canCopy=0)
    assert read(pdf(LINE, encrypt=unprintable)).record.body == LINE


def scanned(pixels, layer="", stamp=""):
    def draw(canvas):
        canvas.drawImage(ImageReader(pixels), 0, 0, 300, 120)
        text(canvas, layer, mode=3)
        text(canvas, stamp, y=10)

    return draw


def test_only_the_pages_without_text_are_transcribed():
    program("tesseract")
    reading = read(pdf("Typed.", scanned(scan(LINE), stamp="DOC 0001")))
    assert reading.record.body == f"Typed.\n\nDOC 0001\n\n{LINE}"
    left, _, right, _ = box_of(reading, "Jane Roe")
    assert (300 * left, 300 * right) == pytest.approx((NAME[0], NAME[0] + NAME[2]), abs=2)


def test_a_text_layer_is_used_except_where_the_scan_was_blacked_out(no_programs):
    record = read(pdf(scanned(scan(LINE), layer=LINE))).record
    assert (record.body, record.gaps) == (LINE, ())
    left, bottom, width, height = np.multiply(NAME, 200 / 72)
    pixels = scan(LINE)
    top = pixels.height - bottom - height
    ImageDraw.Draw(pixels).rectangle((left, top, left + width, top + height), fill=10)

    def painted_over(canvas):
        scanned(scan(LINE), layer=LINE)(canvas)
        canvas.rect(*NAME, stroke=0, fill=1)
        canvas.setFillGray(1)
        text(canvas, "(b)(6) x", x=NAME[0] + 5)

    for draw in (scanned(pixels, layer=LINE), painted_over):
        record = read(pdf(draw)).record
        assert "Roe" not in record.body
        assert hidden(record)["Text under a box"] == "Jane Roe"


def test_a_scan_is_not_read_without_tesseract_and_is_read_once_it_is_there(
    ingest, workspace, monkeypatch
):
    program("tesseract")
    files = {"scan.pdf": pdf("Typed.", scanned(scan(LINE)))}
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        [gap] = ingest(files).partly_read
    assert gap.reason.startswith("Page 2")
    assert "Install tesseract" in gap.reason
    workspace.redact_box("scan.pdf", (1, NAME[0] / 300, 0, (NAME[0] + NAME[2]) / 300, 1), code="40")
    assert ingest(files).read_again == ("scan.pdf",)
    assert workspace.search("Leeds").total == 1
    [record] = workspace.show("scan.pdf").records
    assert "Jane Roe" in "".join(record.text[each.start : each.end] for each in record.redactions)


def test_a_picture_without_words_is_not_read_rather_than_empty():
    program("tesseract")
    ImageDraw.Draw(pixels := Image.new("L", (300, 200), 255)).ellipse((50, 50, 250, 150), fill=90)
    assert "Look at it" in read(image("PNG", pixels)).record.gaps[0]


def test_each_frame_of_a_fax_is_a_page():
    program("tesseract")
    frames = [scan(line).convert("1", dither=None) for line in ("First sheet", "Second sheet")]
    record = read(image("TIFF", *frames, compression="group4")).record
    assert record.body == "First sheet\n\nSecond sheet"
    assert (record.pages[1].width, record.pages[1].height) == pytest.approx((300, 120), abs=1)


def test_a_photograph_is_turned_upright_and_its_properties_hidden():
    program("tesseract")
    exif = Image.Exif()
    exif.update({274: 6, 315: "Quiet Photographer"})
    record = read(image("JPEG", scan(LINE).rotate(90, expand=True), exif=exif)).record
    assert record.body == LINE
    assert hidden(record) == {"Picture properties": "Artist: Quiet Photographer"}


def test_a_small_picture_alone_on_a_page_is_unread_only_if_it_is_all_there_is(no_programs):
    def crest(canvas):
        canvas.circle(150, 60, 15, fill=1)

    assert read(pdf("Typed.", crest)).record.gaps == ()
    assert "was not read" in read(pdf(crest)).record.gaps[0]


@pytest.mark.parametrize("way", ["in white", "clipped before", "clipped after"])
def test_unseen_text_does_not_pass_for_the_text_that_it_lies_on(way):
    shown = "THE MINISTER WILL ATTEND IT"

    def draw(canvas):
        if way == "clipped after":
            text(canvas, shown)
        canvas.saveState()
        if way == "in white":
            canvas.setFillGray(1)
        else:
            (path := canvas.beginPath()).rect(0, 0, 9, 9)
            canvas.clipPath(path, stroke=0)
        text(canvas, "Jane Roe of Leeds", x=31)
        canvas.restoreState()
        if way != "clipped after":
            text(canvas, shown)

    record = read(pdf(draw)).record
    assert (record.body, hidden(record)["Text not displayed"]) == (shown, "Jane Roe of Leeds")


@pytest.mark.parametrize(("copies", "step"), [(2, 0), (2, 0.3), (4, 0.1), (4, 0.4), (2, 1.2)])
def test_text_made_bold_by_drawing_it_again_stays_in_the_body(copies, step):
    def draw(canvas):
        for copy in range(copies):
            text(canvas, "Jane Roe" + "." * copy, x=20 + copy * step)

    record = read(pdf(draw)).record
    assert "Jane Roe" in record.body
