import struct

import compressed_rtf
import pytest
from documents import compound, found, hidden, outlook, read
from support import mail, public_data

SUBJECT, BODY, RTF, SENDER, ADDRESS, TO, BCC = 0x37, 0x1000, 0x1009, 0xC1A, 0xC1F, 0xE04, 0xE02


def test_a_message_reads_as_mail_does():
    properties = {SUBJECT: "Łódź", BODY: "Hello.", SENDER: "Ann", ADDRESS: "ann@example.org"}
    record = read(compound(outlook(properties | {TO: "Bob", BCC: "Quiet"}))).record
    assert record.text.startswith("From: Ann <ann@example.org>\nTo: Bob\nSubject: Łódź\n\nHello.")
    assert "Bcc: Quiet" in hidden(record)["Other headers"]


@pytest.mark.parametrize(
    "rich",
    [
        rb"{\rtf1\ansi Ask O\'92Neil.{\v Quiet.}}",
        rb"{\rtf1\ansi\fromhtml1{\*\htmltag <p>}\htmlrtf{\b x}\htmlrtf0 Ask O\'92Neil."
        rb"{\*\htmltag <span hidden>}Quiet.{\*\htmltag </span></p>}}",
    ],
)
def test_a_body_that_exists_only_as_rich_text(rich):
    record = read(compound(outlook({SUBJECT: "S", RTF: compressed_rtf.compress(rich)}))).record
    assert record.body == "Ask O’Neil."
    assert "Quiet." in hidden(record).values()


def test_an_embedded_message_is_a_member_with_members_of_its_own():
    inner = outlook({SUBJECT: "Old", BODY: "Inner."}, ("é.txt", b"Deepest."), header=24)
    [member] = found(compound(outlook({SUBJECT: "New", BODY: "Outer."}, ("Old", inner)))).members
    assert (member.path, member.reading.record.body) == (("Old",), "Inner.")
    assert (member.members[0].path, member.members[0].item.data) == (("é.txt",), b"Deepest.")


def test_an_attachment_that_is_absent_is_named():
    storage = outlook({SUBJECT: "S"}, ("plan.doc", b""))
    del storage["__attach_version1.0_#00000000"]["__substg1.0_37010102"]
    [member] = found(compound(storage)).members
    assert (member.path, member.reading) == (("plan.doc",), None)


def test_winmail_dat_gives_up_its_body_and_attachments():
    def attribute(level, number, value):
        return struct.pack("<BHHI", level, number, 6, len(value)) + value + b"\0\0"

    rich = compressed_rtf.compress(rb"{\rtf1 Rich words.}")
    listing = struct.pack("<IHHIHHII", 2, 3, 0x17, 1, 0x102, RTF, 1, len(rich)) + rich
    winmail = b"\x78\x9f\x3e\x22\0\0" + attribute(1, 0x9003, listing)
    for number, value in {0x9002: bytes(14), 0x8010: b"note.txt\0", 0x800F: b"Enclosed."}.items():
        winmail += attribute(2, number, value)
    [member] = found(mail("See this.", attachments={"winmail.dat": winmail})).members
    assert member.reading.record.body == "Rich words."
    assert (member.members[0].path, member.members[0].item.data) == (("note.txt",), b"Enclosed.")


def test_a_real_mailbox_is_read_down_to_a_forwarded_attachment(workspace, no_programs):
    pytest.importorskip("pypff")
    mailbox = public_data("files", "tika", "testPST.pst")
    result = workspace.ingest(mailbox)
    assert (result.received, result.readable) == (9, 9)
    assert workspace.search("docx").records[0].ref.endswith("/7#First email#attachment.docx")
    assert workspace.ingest(mailbox).received == 0
