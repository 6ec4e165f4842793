"""What is in a release, and what never is."""

import csv
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import mail, public_text, text_of, write

from sunlit import BadInput, Workspace
from sunlit.formats.items import clean


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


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


_cases = count()
_filler = st.text(st.characters(codec="utf-8", exclude_characters="@:"), max_size=12)
_decoration = st.sampled_from(["", "é", "e\N{COMBINING ACUTE ACCENT}", "ﬁ", "İ", "ß", "Ж"])
_gap = st.sampled_from([" ", "\n", "\n> ", "\N{NO-BREAK SPACE}", " 😀 ", "\r\n>> "])
_passages = st.lists(st.tuples(_filler, _decoration, _gap, st.booleans()), min_size=1, max_size=6)


@settings(max_examples=40)
@given(_passages)
def test_whatever_is_withheld_stays_in_and_all_else_goes_out(tmp_path, passages):
    folder = tmp_path / str(next(_cases))
    names = [(f"Qz{n}x{accent}", gap, f"Vk{n}w") for n, (_, accent, gap, _) in enumerate(passages)]
    text = "".join(
        f"Start {p[0]} {''.join(name)} " for p, name in zip(passages, names, strict=True)
    )
    with Workspace(folder / "case") as workspace:
        workspace.ingest(write(folder / "in", {"Qz0x Vk0w.txt": text.encode("utf-8-sig")}))
        expected = clean(text)
        for (*_, withhold), name in zip(passages, names, strict=True):
            if withhold:
                workspace.redact("Qz0x Vk0w.txt", "".join(name).upper(), "40")
                expected = expected.replace(
                    clean("".join(name)), "[up to 5 words withheld under s.40(2)]"
                )
        workspace.decide("open", all=True)
        assert workspace.release(folder / "out").released == 1
    [copy] = (folder / "out" / "public").rglob("000001.txt")
    assert copy.read_bytes().decode() == expected.rstrip() + "\n"
    everything, document = public_text(folder / "out"), text_of(copy.with_suffix(".pdf"))
    for n, (*_, withhold) in enumerate(passages):
        for token in (f"Qz{n}x", f"Vk{n}w"):
            assert token not in everything if withhold else token in document
