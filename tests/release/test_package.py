"""What is in a release, and what never is."""

import csv
import io
import re
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from documents import pdf, picture
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import mail, public_text, text_of, write

from sunlit import BadInput
from sunlit.formats.items import clean
from sunlit.language.phrases import Phrases
from sunlit.records import Decision, Deletion, Entry, Outcome, Record, Scheme
from sunlit.release import package
from sunlit.release.contents import Contents


def schedule(out):
    with (out / "public" / "schedule.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_only_a_person_releases(ingest, workspace, out):
    ingest({"a.txt": "Opened.", "b.txt": "Undecided."})
    workspace.decide("open", "a.txt")
    result = workspace.release(out)
    assert (result.released, result.withheld, result.undecided) == (1, 0, 1)
    assert "Opened." in public_text(out)
    assert "Undecided" not in public_text(out)


def test_a_deletion_is_marked_with_its_exemption_and_a_rounded_amount(ingest, workspace, out):
    ingest(
        {"Jane Roe.eml": mail("Ask Jane Roe about Łódź and Иван 😀.", subject="<b>Jane Roe</b>")}
    )
    workspace.redact("Jane Roe.eml", "Jane Roe", "40")
    workspace.decide("open", all=True)
    workspace.release(out)
    assert "roe" not in public_text(out).lower()
    [text], [document] = ((out / "public").rglob(f"000001.{kind}") for kind in ("txt", "pdf"))
    line = "Ask [up to 5 words withheld under s.40(2)] about Łódź and Иван"
    assert f"{line} 😀." in text_of(text)
    assert f"{line} 😀." in text_of(document)
    assert "Subject: <b>[" in text_of(document)
    assert schedule(out)[0]["status"] == "released in part"


def test_hidden_parts_go_out_only_if_included(ingest, workspace, out):
    ingest(
        {
            "a.eml": mail("One.", Bcc="first@example.org"),
            "b.eml": mail("Two.", Bcc="second@example.org"),
        }
    )
    workspace.include("b.eml", "Other headers")
    workspace.decide("open", all=True)
    workspace.release(out)
    assert "first@" not in public_text(out)
    assert "second@" in public_text(out)


def test_a_withheld_record_is_a_number_a_label_and_a_description(ingest, workspace, out):
    inner = mail("Kestrel reported.", subject="Operation Heron")
    ingest(
        {"a.eml": mail("See <<Informant list.eml>>.", attachments={"Informant list.eml": inner})}
    )
    workspace.decide(
        "close",
        "a.eml#Informant list.eml",
        code="23",
        reason="Names a source.",
        description="=A report",
    )
    workspace.decide("open", "a.eml")
    assert workspace.release(out).withheld == 1
    for secret in ("Informant", "Kestrel", "Heron", "source", "a.eml"):
        assert secret not in public_text(out)
    row = schedule(out)[1]
    assert (row["record"], row["exemptions"], row["description"]) == (
        "000002",
        "security exemption",
        "'=A report",
    )


def test_archive_and_internal_are_private_and_never_taken_for_public(ingest, workspace, out):
    ingest({"a.txt": "Closed.", "b.txt": "Open."})
    workspace.decide("close", "a.txt", code="41")
    workspace.decide("open", "b.txt")
    workspace.release(out)
    [original] = [p for p in (out / "archive").rglob("*.txt") if p.read_bytes() == b"Closed."]
    assert [(out / name).stat().st_mode & 0o077 for name in ("archive", "internal")] == [0, 0]
    for path in (out, out / "archive", out / "internal", original):
        with pytest.raises(BadInput, match="withheld material"):
            workspace.ingest(path, public=True)
    assert workspace.ingest(out / "public", public=True).received


def test_only_an_unchanged_release_can_be_published(ingest, workspace, out):
    ingest({"a.txt": "One."})
    workspace.decide("open", all=True)
    workspace.release(out)
    assert [workspace.publish(out).published for _ in range(2)] == [1, 1]
    assert workspace.status().published == 1
    write(out / "public", {"extra.txt": "Slipped in."})
    with pytest.raises(BadInput, match="changed since"):
        workspace.publish(out)


def test_an_empty_folder_is_filled_where_it_stands(ingest, workspace, release, out):
    ingest({"a.txt": "One."})
    write(out, {".unfinished/release/left-by-a-crash": ""})
    before = out.stat().st_ino
    release()
    assert out.stat().st_ino == before
    assert sorted(path.name for path in out.iterdir()) == ["archive", "internal", "public"]
    with pytest.raises(BadInput, match="not empty"):
        workspace.release(out)


def test_a_long_record_is_shared_out_and_keeps_its_order(ingest, workspace, release):
    ingest({"a.pdf": pdf(*(f"Leaf {n} of Jane" for n in range(18)), size=(150, 100))})
    workspace.redact("a.pdf", "Jane", "40")
    text = text_of(release() / "records" / "000001.pdf")
    assert re.findall(r"Leaf\s+(\d+)", text) == list(map(str, range(18)))
    assert "Jane" not in text


def test_a_preview_is_what_would_go_out(ingest, workspace, release):
    ingest({"a.pdf": pdf("Ask Jane today")})
    workspace.redact("a.pdf", "Jane", "40")
    preview, png = workspace.preview("a.pdf"), workspace.preview_image("a.pdf", 0, width=300)
    path = release() / "records" / "000001.pdf"
    assert "".join(piece.text for piece in preview.pieces) + "\n" == text_of(
        path.with_suffix(".txt")
    )
    top = 0, 0, 300, 80
    seen, released = (
        list(each.convert("L").crop(top).reduce(10).tobytes())
        for each in (Image.open(io.BytesIO(png)), picture(path, 1))
    )
    assert seen == pytest.approx(released, abs=8)
    assert min(seen) < 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.pdf", "--page", "0"], "Name a page"),
        (["a.pdf", "--pages", "1-2"], "which has 1 page"),
        (["a.pdf", "--pages", "2-1"], "numbers and ranges"),
        (["a.pdf", "--page", "1", "--box", "10", "10", "90", "90"], "fractions from 0 to 1"),
        (["b.txt", "--page", "1"], "no pages of its own"),
    ],
)
def test_a_cover_must_lie_on_a_page(ingest, workspace, sunlit, arguments, cause):
    ingest({"a.pdf": pdf("One"), "b.txt": "Two"})
    assert cause in sunlit("cover", workspace.path, *arguments, "--code", "40", status=2)


_SCHEME = Scheme.load(Scheme.locate("uk-foia"))
_cases = count()
_filler = st.text(st.characters(codec="utf-8", exclude_characters="@:"), max_size=12)
_decoration = st.sampled_from(["", "é", "e\N{COMBINING ACUTE ACCENT}", "ﬁ", "İ", "ß", "Ж"])
_gap = st.sampled_from([" ", "\n", "\n> ", "\N{NO-BREAK SPACE}", " 😀 ", "\r\n>> "])
_passages = st.lists(st.tuples(_filler, _decoration, _gap, st.booleans()), min_size=1, max_size=6)


@settings(max_examples=40)
@given(_passages)
def test_whatever_is_withheld_stays_in_and_all_else_goes_out(tmp_path, passages):
    (out := tmp_path / str(next(_cases))).mkdir()
    names = [f"Qz{n}x{accent}{gap}Vk{n}w" for n, (_, accent, gap, _) in enumerate(passages)]
    text = clean("".join(f"Start {p[0]} {name} " for p, name in zip(passages, names, strict=True)))
    secrets = [name for name, (*_, withhold) in zip(names, passages, strict=True) if withhold]
    matches = Phrases(name.upper() for name in secrets).find(text)
    entry = Entry(
        1,
        "Qz0x Vk0w.txt",
        Record.of(text).named("Qz0x Vk0w.txt"),
        "version",
        decision=Decision(1, Outcome.OPEN, (), "", "", None, "tester", datetime.now(UTC)),
        deletions=tuple(Deletion(*match.span, ("40(2)",)) for match in matches),
    )
    contents = Contents([entry], _SCHEME, Path, {})
    list(package.write(out / "public", contents, package.plan(contents, "A", {}), max))
    for name in secrets:
        text = text.replace(clean(name), "[up to 5 words withheld under s.40(2)]")
    copy = out / "public" / "records" / "000001.txt"
    assert copy.read_bytes().decode() == f"{text}\n"
    everything, document = public_text(out), text_of(copy.with_suffix(".pdf"))
    for n, (*_, withhold) in enumerate(passages):
        for token in (f"Qz{n}x", f"Vk{n}w"):
            assert token not in everything if withhold else token in document
