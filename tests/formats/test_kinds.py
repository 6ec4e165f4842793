"""What holds for every format in the table, and for containers within containers."""

import gzip
import io
import tarfile
import zipfile

import pytest
from documents import blank_png, compound, docx, found, outlook, paragraph, pdf, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from support import mail, mailbox

from sunlit.formats import FORMATS, Item, unpack
from sunlit.formats.kinds import identify
from sunlit.formats.unpack import DEEPEST
from sunlit.records import PartKind

pytestmark = pytest.mark.usefixtures("no_programs")


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


READABLE = {
    "pdf": pdf("Hello."),
    "image": blank_png(),
    "office": docx(paragraph("Hello.")),
    "compound": compound(outlook({0x37: "Greeting", 0x1000: "Hello."})),
    "rtf": rb"{\rtf1 Hello.}",
    "tnef": b"\x78\x9f\x3e\x22\0\0\1\x0c\x80\2\0\6\0\0\0Hello.\0\0",
    "zip": zipped({"a.txt": "Hello."}),
    "tar": tarred({"a.txt": b"Hello."}),
    "compressed": gzip.compress(b"Hello."),
    "mbox": mailbox(mail("Hello.")),
    "mail": mail("Hello."),
    "html": b"<!DOCTYPE html><p>Hello.",
    "text": b"Hello.",
}
# These need a program to write them, so only their signatures are at hand.
SAMPLES = READABLE | {"early word": b"\xdb\xa5-\0", "wordperfect": b"\xffWPC", "pst": b"!BDN"}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_is_known_by_its_content(name):
    assert identify("misnamed.txt", io.BytesIO(SAMPLES[name])) is FORMATS[name]


@pytest.mark.parametrize("name", READABLE)
def test_a_format_reads_the_same_each_time(name):
    first, second = (found(READABLE[name]).reading for _ in range(2))
    assert first.record == second.record
    assert first.record.body == ("" if name == "image" else "Hello.")


@settings(max_examples=150)
@given(st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_damage_gives_a_sound_record_or_a_reason(name, place, junk, cut):
    data = SAMPLES[name]
    at = int(place * len(data))
    for item in unpack(Item("file", data[:at] + junk + (b"" if cut else data[at + len(junk) :]))):
        assert (item.reading is None) == bool(item.reason)
        assert "Hello" not in (item.reason or "")
        if item.reading:
            record, layout = item.reading.record, item.reading.layout
            edges = [edge for part in record.parts for edge in (part.start, part.end)]
            assert edges == sorted(edges)
            assert edges[-1] == len(record.text)
            assert [part.kind for part in record.parts].count(PartKind.BODY) == 1
            assert not layout or len(layout.boxes) == 8 * record.pages[-1].end


def test_containers_nest():
    box = gzip.compress(mailbox(mail("One.", attachments={"in.zip": zipped({"a/b.txt": "Deep."})})))
    [message] = unpack(Item("all.tgz", gzip.compress(tarred({"box.mbox.gz": box}))))
    assert message.path == ("all.tgz", "box.mbox.gz", "box.mbox", "1")
    assert message.members[0].path == ("in.zip", "a/b.txt")


def test_a_locked_or_damaged_member_does_not_take_the_others():
    data = bytearray(zipped({"locked.txt": "One.", "bad.txt": "Two.", "good.txt": "Three."}))
    data[data.index(b"PK\1\2") + 8] |= 1
    data[data.index(b"bad.txt") + len("bad.txt")] ^= 0xFF
    locked, damaged, good = unpack(Item("all.zip", bytes(data)))
    assert "password" in locked.reason
    assert "damaged" in damaged.reason
    assert good.reading.record.body == "Three."


def test_nesting_has_a_limit():
    data = b"Hello."
    for _ in range(DEEPEST):
        data = zipped({"inner": data})
    assert found(data).reason is None
    assert "containers deep" in found(zipped({"inner": data})).reason


@pytest.mark.parametrize("names", [["zeros"], ["[Content_Types].xml", "_rels/.rels"]])
def test_a_bomb_is_refused_without_being_opened(names):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "0")
            archive.getinfo(name).file_size = 2**29
    assert "expands" in found(data.getvalue()).reason


def test_a_bomb_in_many_small_layers_is_refused_as_one_item(monkeypatch):
    monkeypatch.setitem(unpack.__globals__, "allowance", lambda size: 20_000)
    layer = zipped({str(n): "0" * 1000 for n in range(10)})
    assert "expands" in found(zipped({str(n): layer for n in range(10)})).reason
