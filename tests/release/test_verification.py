"""Each kind of leak is planted, by a faulty writer or in a finished package, and must be caught."""

import io
import shutil
import zlib
from dataclasses import replace

import pypdfium2
import pytest
from documents import pdf
from support import mail, write

from sunlit import Workspace
from sunlit.errors import BadInput, Leak, Stale
from sunlit.release import documents, package, pages, sheets, site
from sunlit.release import pdf as writer
from sunlit.release.canvas import BLACK, WHITE, Picture, Rectangle, Text

SECRET = "Jane Roe"
LETTER, SCAN, CLOSED = "records/000001.pdf", "records/000002.pdf", "slip-sheets/000003.pdf"


def reviewed(folder):
    workspace = Workspace(folder / "case")
    files = {"a.eml": mail(f"Ask {SECRET}."), "b.pdf": pdf(f"By {SECRET}"), "c.txt": "Closed."}
    workspace.ingest(write(folder / "in", files))
    workspace.redact(None, SECRET, "40", everywhere=True)
    workspace.decide("close", "c.txt", code="41")
    workspace.decide("open", all=True)
    return workspace


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with reviewed(folder := tmp_path_factory.mktemp("built")) as workspace:
        workspace.release(folder / "out")
        yield workspace, folder / "out"


def on_each_page(change):
    def plant(patch):
        page = writer._Writer.page
        patch.setattr(writer._Writer, "page", lambda w, canvas: page(w, change(canvas) or canvas))

    return plant


def wrapping(owner, name, wrapper):
    def plant(patch):
        original = getattr(owner, name)
        patch.setattr(owner, name, lambda *given, **named: wrapper(original, *given, **named))

    return plant


def in_dictionary(marker, extra):
    def add(original, self, entries, *rest, **named):
        return original(self, entries + extra * (marker in entries), *rest, **named)

    return wrapping(writer._Writer, "add", add)


def text(x, colour):
    return on_each_page(lambda canvas: canvas.texts.append(Text(SECRET, x, 20, 9, colour)))


def painted_over(original, page, leaf, see_through):
    canvas = original(page, replace(leaf, covers=()), see_through)
    canvas.fills.append((Rectangle(0, 0, 300, 60), BLACK))
    return canvas


def shifted(original, cover, grey):
    return (area := original(cover, grey))._replace(left=area.left + area.width / 3)


def unused_object(original, self):
    self.add("/Filter/FlateDecode", zlib.compress(SECRET.encode()))
    original(self)


def trailing(original, self, information):
    original(self, information)
    self._file.write(f"%{SECRET}\n".encode())


def thumbnail(canvas):
    canvas.picture = canvas.picture or Picture(zlib.compress(b"\0"), (2, 1), (2, 1), jpeg=False)


def unredacted(original, entry, *rest):
    return original(replace(entry, deletions=()), *rest)


def stray(original, folder, *rest):
    (folder / f"{SECRET}.tmp").touch()
    return original(folder, *rest)


def altered_later(original, folder, *rest):
    (folder / "records" / "000001.txt").write_text(SECRET)
    return original(folder, *rest)


FAULTY = {
    "visible text": (text(20, BLACK), "text that was not approved"),
    "white text": (text(20, WHITE), "text that was not approved"),
    "unseen text": (text(20, None), "text that was not approved"),
    "text off the page": (text(-500, BLACK), "text that was not approved"),
    "lost text": (on_each_page(lambda canvas: canvas.texts.clear()), "lacks approved text"),
    "a box laid on top": (wrapping(pages, "_burn", painted_over), "should be black"),
    "a box that misses": (wrapping(pages, "_area", shifted), "should be black"),
    "a further picture": (on_each_page(thumbnail), "picture that was not approved"),
    "metadata": (in_dictionary("/Producer", f"/Author({SECRET})"), "metadata"),
    "a private key": (in_dictionary("/Catalog", f"/Note({SECRET})"), "bytes that are no part"),
    "an annotation": (
        in_dictionary("/MediaBox", f"/Annots[<</Subtype/Text/Contents({SECRET})>>]"),
        "annotations",
    ),
    "a bookmark": (
        in_dictionary("/Catalog", f"/Outlines<</First<</Title({SECRET})>>>>"),
        "bookmarks",
    ),
    "an unused object": (wrapping(writer._Writer, "font", unused_object), "bytes that are no part"),
    "trailing bytes": (wrapping(writer._Writer, "finish", trailing), "bytes that are no part"),
    "a comment": (
        wrapping(writer._Writer, "_texts", lambda f, *given: [f"%{SECRET}", *f(*given)]),
        "bytes that are no part",
    ),
    "a forgotten redaction": (wrapping(package, "copy_of", unredacted), "not the approved text"),
    "a text layer of everything": (
        wrapping(documents, "public_pages", unredacted),
        "should be black",
    ),
    "a listing": (
        wrapping(package, "released_listing", lambda f, *given: replace(f(*given), title=SECRET)),
        "not drawn from the approved text",
    ),
    "a schedule": (
        wrapping(sheets.Dialect, "dump", lambda f, self, rows: f(self, [*rows, [SECRET]])),
        "not hold exactly the approved rows",
    ),
    "the index": (
        wrapping(site, "_row", lambda f, listed: ([SECRET] * 8, *f(listed)[1:])),
        "not hold exactly the approved rows",
    ),
    "a file's name": (wrapping(package, "_put_table", stray), "too many"),
    "a later change": (wrapping(package, "_put_table", altered_later), "differs"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_faulty_writer_releases_nothing(built, tmp_path, monkeypatch, fault):
    workspace, _ = built
    plant, problem = FAULTY[fault]
    # The fault is planted in this process alone.
    monkeypatch.setattr(workspace, "spread", lambda work, items, into=None: map(work, items))
    plant(monkeypatch)
    with pytest.raises(Leak, match=problem) as caught:
        workspace.release(tmp_path / "out")
    assert "Roe" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def attach(path):
    with pypdfium2.PdfDocument(path.read_bytes()) as document:
        document.new_attachment("notes.txt").set_data(SECRET.encode())
        document.save(data := io.BytesIO())
    path.write_bytes(data.getvalue())


def append(path):
    path.write_bytes(path.read_bytes() + SECRET.encode())


TAMPERED = [
    (f"public/{LETTER}", attach, "holds attachments or bookmarks"),
    (f"public/{SCAN}", lambda path: path.write_bytes(pdf(SECRET)), "text that was not approved"),
    (f"public/{CLOSED}", append, "bytes that are no part of its pages"),
    (f"public/{LETTER}", lambda path: path.write_bytes(b"%PDF"), "cannot be read back"),
    (f"public/{SCAN}", lambda path: path.unlink(), "is missing"),
    ("public/records/000001.txt", append, "differs"),
    ("public/schedule.csv", append, "differs"),
    ("public/production.dat", append, "differs"),
    ("public/index.html", append, "differs"),
    ("public/search/words-0001.js", append, "differs"),
    (f"public/records/.{SECRET}", lambda path: path.mkdir(), "no part of the release"),
    ("archive/metadata.csv", append, "altered"),
    ("archive/data/transfer/000003.txt", append, "altered"),
]


@pytest.mark.parametrize(("file", "tamper", "problem"), TAMPERED)
def test_a_change_to_a_finished_package_is_named(built, out, file, tamper, problem):
    workspace, original = built
    tamper(shutil.copytree(original, out) / file)
    result = workspace.verify(out)
    assert not result.ok
    assert {each.file for each in result.faults} == {file.removeprefix("public/")}
    assert any(problem in each.problem for each in result.faults)


def test_a_sound_package_passes_wherever_it_is_moved(built, out, sunlit):
    workspace, original = built
    shutil.copytree(original / "public", out)
    assert sunlit("verify", workspace.path, out, "--json") == {
        "ok": True,
        "files": 11,
        "faults": [],
    }
    with pytest.raises(BadInput, match="not a release of this workspace"):
        workspace.verify(original / "internal")


LATER = {
    "a redaction": (lambda workspace: workspace.redact("a.eml", "Ask", "40"), LETTER),
    "a closure": (lambda workspace: workspace.decide("close", "b.pdf", code="41"), SCAN),
    "a box": (lambda workspace: workspace.cover("b.pdf", 1, "40", box=(0, 0.8, 1, 1)), SCAN),
}


@pytest.mark.parametrize("change", LATER)
def test_what_is_withheld_during_or_after_the_build_is_caught(built, tmp_path, out, change):
    withhold, file = LATER[change]

    def meanwhile(task, done, total):
        if task == "Numbering pages":
            withhold(workspace)

    with Workspace(shutil.copytree(built[0].path, tmp_path / "case")) as workspace:
        workspace.progress = meanwhile
        with pytest.raises(Stale, match="while the release was being built"):
            workspace.release(out)
        assert not out.exists()
        assert [each.file for each in workspace.verify(built[1]).faults] == [file]
