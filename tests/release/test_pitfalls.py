"""The ways in which other tools have let a name out, or mangled what was meant to go out."""

import csv
import io
import re

import numpy as np
import pypdfium2
import pytest
from documents import box_of, pdf, picture, read, scan, words
from PIL import ImageOps
from reportlab.lib.utils import ImageReader
from scipy.ndimage import binary_opening
from selectolax.lexbor import LexborHTMLParser
from support import east_asian_font, mail, program, public_text, text_of

from sunlit import fonts
from sunlit.formats import ocr
from sunlit.records import Place

MARK = "[up to 5 words withheld under s.40(2)]"


def scanned(shown, layer):
    """A picture of one line, over unseen text that may say something else."""

    def draw(canvas):
        canvas.drawImage(ImageReader(scan(shown)), 0, 0, 300, 120)
        for baseline, line in ((80, layer), (8, "." * 25)):
            text = canvas.beginText(20, baseline)
            text.setTextRenderMode(3)
            text.textLine(line)
            canvas.drawText(text)

    return pdf(draw)


def seen(path):
    program("tesseract")
    return ocr.transcribe(picture(path, 3)).lettering.text


def test_one_redaction_takes_every_spelling_and_the_rest_are_suggested(ingest, workspace, release):
    body = (
        "JANE ROE wrote. Jane\N{NO-BREAK SPACE}Roe agreed.\n> I told Jane\n> Roe so.\n"
        "Then Ms Roe left. It is filed under Roe, Jane and came from jane.roe@example.org today."
    )
    ingest({"a.eml": mail(body)})
    [record] = workspace.show("a.eml").records
    for name in re.finditer("(?i)jane|roe", record.text):
        assert any(
            each.start <= name.start() < name.end() <= each.end for each in record.suggestions
        )
    workspace.redact("a.eml", "Jane Roe", "40")
    text = text_of(release() / "records" / "000001.txt")
    assert f"{MARK} wrote. {MARK} agreed.\n> I told {MARK} so." in text
    assert "jane.roe" not in text


def test_a_name_is_nowhere_in_the_package(ingest, workspace, release, out):
    def draw(canvas):
        canvas.drawString(20, 80, "Minutes by Jane Roe")
        canvas.setTitle("Jane Roe's minutes")
        canvas.setAuthor("Jane Roe")
        canvas.bookmarkPage("top")
        canvas.addOutlineEntry("About Jane Roe", "top")
        canvas.textAnnotation("Check with Jane Roe", (10, 10, 30, 30))
        canvas.linkURL("https://example.org/jane-roe", (40, 10, 60, 30))

    message = mail(
        "See the minutes.",
        "Leave for Jane Roe",
        {"Jane Roe.pdf": pdf(draw)},
        From="Jane Roe <jane.roe@example.org>",
        Cc="Jane Roe <office@example.org>",
    )
    ingest({"Jane Roe/Jane Roe.eml": message, "Roe.txt": "Closed, on Jane Roe."})
    workspace.redact(None, "Jane Roe", "40", everywhere=True, reason="Jane Roe asked.")
    workspace.decide("close", "Roe.txt", code="40", reason="About Jane Roe.")
    public = release()
    assert "Minutes by" in public_text(out)
    assert not re.search(r"(?i)jane|\broe\b", public_text(out))
    for path in public.rglob("*.*"):
        assert not re.search(rb"(?i)j\0?a\0?n\0?e\0?\W\0?r\0?o\0?e", path.read_bytes())


def test_a_name_in_a_description_blocks_the_schedule(ingest, workspace, out):
    ingest({"a.txt": "Ask Jane Roe.", "b.txt": "A complaint."})
    workspace.redact("a.txt", "Jane Roe", "40")
    workspace.decide("close", "b.txt", code="40", description="A complaint by JANE ROE")
    assert [each.kind for each in workspace.release(out).blocked] == ["description"]
    assert not out.exists()


@pytest.mark.parametrize("layer", ["Smith", "Srnith", "Smi~h"])
def test_a_name_on_a_scan_is_gone_from_the_pixels_and_the_text(ingest, workspace, release, layer):
    ingest({"first.txt": "Smith"})
    workspace.redact(None, "Smith", "40", everywhere=True)
    ingest(
        {
            "a.pdf": scanned(
                "Please ask Smith about the report", f"Please ask {layer} about the report"
            )
        }
    )
    assert [each.text for each in workspace.occurrences("Smith", "a.pdf").whole] == [layer]
    path = release() / "records" / "000002.pdf"
    assert "Please ask about the report" in words(text_of(path))
    assert re.search(r"Please ask(?!.*mith).*the report", seen(path), re.DOTALL)


def test_ocr_finds_a_name_that_the_text_layer_missed(ingest, workspace, out, sunlit):
    program("tesseract")
    line = "Please ask Smith about the report"
    ingest({"a.txt": "Smith", "b.pdf": scanned(line, line.replace("Smith", "Bruce"))})
    ingest({"meant.pdf": scanned("Smith is named here", "Smith is named here")})
    workspace.redact("a.txt", "Smith", "40")
    workspace.decide("open", all=True)
    workspace.accept([each.id for each in workspace.conflicts().blocked], reason="Another Smith.")
    workspace.release(out)
    assert workspace.verify(out).ok
    [fault] = sunlit("verify", workspace.path, out, "--ocr", "--json", status=3)["faults"]
    advice = fault["problem"].partition("cover 'b.pdf' with ")[2].split()
    sunlit("cover", workspace.path, "b.pdf", *advice, "--code", "40")
    workspace.release(again := out.with_name("again"))
    assert "mith" not in seen(again / "public" / "records" / "000002.pdf")


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_the_box_lands_on_the_name_of_a_turned_page(ingest, workspace, release, turn):
    def turned(name):
        def draw(canvas):
            canvas.drawString(20, 90, "First line")
            canvas.drawString(20, 50, "Ask")
            canvas.drawString(70, 50, name)
            canvas.drawString(200, 50, "today")

        with pypdfium2.PdfDocument(pdf(draw)) as document:
            document[0].set_cropbox(5, 10, 290, 115)
            document[0].set_rotation(turn)
            document.save(data := io.BytesIO())
        return data.getvalue()

    ingest({"a.pdf": turned("Jane Roe")})
    workspace.redact("a.pdf", "Jane Roe", "40")
    with pypdfium2.PdfDocument(release() / "records" / "000001.pdf") as document:
        [image] = document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        released = np.array(image.get_bitmap().to_pil().convert("L"), int)
    named, nameless = (np.array(picture(turned(n), 200 / 72), int) for n in ("Jane Roe", ""))
    assert released[named != nameless].max() == 0
    box = binary_opening(released == 0, np.ones((15, 15)))
    assert box.any()
    assert nameless[box].min() == 255


@pytest.mark.parametrize("before", ["😀😀", "İİİ", "ﬁﬁﬁ"])
def test_exactly_the_selected_characters_are_withheld(ingest, workspace, release, before):
    ingest({"a.txt": f"{before} [Jane Roe] {before} (John Doe)."})
    start = workspace.show("a.txt").records[0].text.index("John")
    workspace.redact("a.txt", "jane roe", "40")
    workspace.redact_places([Place("a.txt", start, start + 8)], "40")
    shown = workspace.show("a.txt").records[0].text.partition(" ")[0]
    assert text_of(release() / "records" / "000001.txt") == f"{shown} [{MARK}] {shown} ({MARK}).\n"


def test_a_passage_in_a_reply_or_an_earlier_release_is_a_conflict(ingest, workspace, release, out):
    passage = (
        "The minister told me in private that he means to resign before the autumn conference."
    )
    ingest({"reply.eml": mail(f"Noted.\n\n> {passage[:39]}\n> {passage[40:]}")})
    release()
    workspace.publish(out)
    ingest({"first.eml": mail(passage)})
    workspace.decide("close", "first.eml", code="41")
    assert {each.kind for each in workspace.conflicts().blocked} == {"passage"}
    workspace.decide("close", "reply.eml", code="41")
    assert [each.kind for each in workspace.release(out / "next").blocked] == ["published"]


def test_every_letter_is_drawn_as_itself_or_spelt_out(ingest, release):
    lines = ["Łódź Иван", "東京", "京東", "שלום", "\ue000", "\ue001"]
    ingest({f"{number}.txt": line for number, line in enumerate(lines)})
    paths = sorted((release() / "records").glob("*.pdf"))
    assert lines[0] in text_of(paths[0])
    assert lines[1] in text_of(paths[1])
    with pypdfium2.PdfDocument(paths[0]) as document:
        [first, *_] = document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
        assert pypdfium2.raw.FPDFFont_GetIsEmbedded(pypdfium2.raw.FPDFTextObj_GetFont(first))
    tops = [ImageOps.invert(picture(path, 1).crop((0, 0, 300, 100))) for path in paths]
    # Squares would all be alike.
    assert len({top.tobytes() for top in tops if top.getbbox()}) == len(lines)


def test_a_subject_stays_text(ingest, workspace, release, out):
    subject = '=HYPERLINK("x") </span><script>alert(1)</script> <font size=40>(þ)\\ {{ 7*7 }}'
    ingest({"=a.eml": mail("Ask Jane.", subject)})
    workspace.redact("=a.eml", "Jane", "40", reason=subject)
    workspace.decide("open", "=a.eml", description=f"{subject}\nSecond line")
    public = release()
    assert words(subject) in words(text_of(public / "records" / "000001.pdf"))
    for path in (public / "index.html", out / "internal" / "vaughn-index.html"):
        page = LexborHTMLParser(path.read_text())
        assert subject in page.body.text()
        assert not any(script.text() for script in page.css("script"))
    for path in out.rglob("*.csv"):
        rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
        assert not any(cell.startswith("=") for row in rows for cell in row)
    assert (public / "production.dat").read_bytes().count(b"\n") == 2


def test_a_drawn_box_takes_the_text_under_it_and_a_whole_page_all(ingest, workspace, release):
    data = pdf("Signed by Jane Roe today", "The second page", "The third page")
    ingest({"a.pdf": data})
    workspace.cover("a.pdf", 1, "40", box=tuple(map(float, box_of(read(data), "Jane Roe"))))
    workspace.cover("a.pdf", [2], "41")
    path = release() / "records" / "000001.pdf"
    text = words(text_of(path))
    assert re.match(r"Signed by today .*s\.40\(2\).* page 2 of 3.*s\.41.* The third page", text)
    assert "second" not in text + text_of(path.with_suffix(".txt"))
    assert np.array(picture(path, 1, 1))[:40].max() == 0


def test_a_release_names_each_record_that_lacks_a_font(no_installed_fonts, ingest, workspace, out):
    ingest({"a.txt": "東京", "b.txt": "Łódź 🙂", "c.txt": "Ask 尾崎 now.", "d.txt": "京都"})
    workspace.redact("c.txt", "尾崎", "40")
    workspace.decide("open", "a.txt", "b.txt", "c.txt")
    workspace.decide("close", "d.txt", code="40")
    [note] = [each for each in workspace.release(out).notes if "font" in each]
    assert "letters of a.txt, so" in note
    assert "fonts-noto-cjk" in note
    assert text_of(out / "internal" / "missing-fonts.csv").split()[1:] == ["000001,a.txt"]
    assert text_of(out / "public" / "records" / "000001.txt") == "東京\n"


def test_east_asian_text_takes_a_regular_font_of_the_machines(ingest, workspace, out):
    east_asian_font()
    ingest({"a.txt": "東京の手紙"})
    workspace.decide("open", "a.txt")
    assert not [each for each in workspace.release(out).notes if "font" in each]
    assert "bold" not in fonts.east_asian().lower()
