from base64 import encodebytes
from binascii import b2a_uu
from email import message_from_bytes, policy

import pytest
from support import mail, mailbox

from sunlit.formats import Item, unpack
from sunlit.records import PartKind


def read(data, name="message.eml"):
    [found] = unpack(Item(name, data))
    return found.reading.record


def test_only_five_headers_are_visible():
    record = read(mail("Hello.", Bcc="quiet@example.org", Cc="cy@example.org"))
    visible = [part.label for part in record.parts if part.kind is PartKind.HEADER]
    assert visible == ["From", "To", "Cc", "Date", "Subject"]
    assert "quiet@example.org" in record.texts(PartKind.HIDDEN)[0]
    assert (record.body, record.date.year) == ("Hello.", 1998)


def test_headers_that_the_standard_library_rejects_are_kept_as_written():
    record = read(b"Message-ID: <>\nTo: a@\nDate: soon\n\nHello.")
    assert (record.header("To"), record.header("Date"), record.date) == ("a@", "soon", None)
    assert record.texts(PartKind.HIDDEN) == ["Message-ID: <>"]


@pytest.mark.parametrize("charset", [b"iso-8859-1", b"unknown-8bit", b"us-ascii"])
def test_a_windows_apostrophe_survives(charset):
    data = (
        b"From: a@b\nContent-Type: text/plain; charset=%b\n\nAsk Mr O\x92Neil about it." % charset
    )
    assert read(data).body == "Ask Mr O’Neil about it."


@pytest.mark.parametrize(
    "subject",
    ["Łódź Иван".encode(), b"=?utf-8?q?=C5=81=C3=B3d=C5=BA?= \xd0\x98\xd0\xb2\xd0\xb0\xd0\xbd"],
)
def test_subjects_are_decoded(subject):
    assert read(b"Subject: %b\n\nHello." % subject).header("Subject") == "Łódź Иван"


@pytest.mark.parametrize(
    ("markup", "extra"), [("<p>Plain words.</p>", False), ("<p>Other words.</p>", True)]
)
def test_the_html_body_is_shown_when_it_differs(markup, extra):
    message = message_from_bytes(mail("Plain words."), policy=policy.default)
    message.add_alternative(markup, subtype="html")
    record = read(message.as_bytes())
    assert record.body == "Plain words."
    assert (len(record.texts(PartKind.HIDDEN)) == 2) == ("Other words." in record.text) == extra


def test_a_forwarded_message_is_a_member_with_members_of_its_own():
    message = message_from_bytes(mail("See below."), policy=policy.default)
    inner = mail("Inner.", attachments={"note.txt": "Deepest."})
    message.add_attachment(message_from_bytes(inner, policy=policy.default), filename="old.eml")
    [found] = unpack(Item("outer.eml", message.as_bytes()))
    assert found.members[0].reading.record.body == "Inner."
    assert found.members[0].members[0].reading.record.body == "Deepest."


def test_a_truncated_message_says_so():
    assert read(mail("Hello.", attachments={"a.txt": "word " * 200})[:-300]).gaps


def test_a_body_line_does_not_split_a_mailbox():
    box = mailbox(mail("He wrote:\n\nFrom the Minister: no.\n>From here on, yes."), mail("Next."))
    first, second = unpack(Item("box", box))
    assert first.reading.record.body == "He wrote:\n\nFrom the Minister: no.\nFrom here on, yes."
    assert second.path == ("box", "2")


def test_html_keeps_what_is_not_displayed_apart():
    record = read(
        b"<html><head><title>Draft</title><style>.x{display:none}</style></head><body>"
        b"<h1>Notice</h1>"
        b"<p>Ja<b>ne</b>  is <a href='http://intranet/x'>here</a>.<!-- remark --></p>"
        b"<p class=x>classed</p><span hidden>marked</span><font color=white>pale</font>"
        b"<script>code()</script><table><tr><td>a<td>b</table>",
        "page",
    )
    assert record.body == "Notice\n\nJane is here.\n\na\tb"
    hidden = " ".join(record.texts(PartKind.HIDDEN)).split()
    assert sorted(hidden) == ["Draft", "classed", "http://intranet/x", "marked", "pale", "remark"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_any_usual_encoding(encoding):
    text = "The fee for Renée’s café was £500."
    assert read(f"{text}\r\nEnd.\r\n".encode(encoding), "note.txt").text == f"{text}\nEnd."


def test_a_message_saved_with_its_from_line_is_no_mailbox():
    [found] = unpack(Item("saved.eml", mailbox(mail("Hello."))))
    assert (found.path, found.reading.record.body) == (("saved.eml",), "Hello.")


def test_a_uuencoded_file_is_a_member_and_not_part_of_the_body():
    encoded = b2a_uu(b"Quiet file.").decode()
    [found] = unpack(Item("old.eml", mail(f"Here:\nbegin 644 note.txt\n{encoded}`\nend\nBye.")))
    assert found.reading.record.body == "Here:\n[attached file]\nBye."
    assert (found.members[0].path, found.members[0].item.data) == (("note.txt",), b"Quiet file.")


@pytest.mark.parametrize(
    "kind",
    [b"multipart/encrypted; boundary=b", b"application/pkcs7-mime; smime-type=enveloped-data"],
)
def test_an_encrypted_message_is_unreadable(kind):
    [found] = unpack(Item("a.eml", b"From: a@b\nContent-Type: %b\n\n--b\n\nx\n--b--\n" % kind))
    assert "encrypted" in found.reason


def test_a_message_saved_as_utf_16_is_read():
    text = "Message-ID: <1@x>\nSubject: Łódź\nContent-Type: text/plain; charset=latin1\n\nRenée."
    record = read(text.encode("utf-16"), "saved")
    assert (record.header("Subject"), record.body, record.gaps) == ("Łódź", "Renée.", ())


def test_text_without_headers_is_read_and_said_to_be_incomplete():
    [found] = unpack(Item("box", mailbox(b"\nOnly a body.\n")))
    assert found.reading.record.body == "Only a body."
    assert "no mail headers" in found.reading.record.gaps[0]


@pytest.mark.parametrize("junk", [b"\xff\xfe\0\1 junk\n", b"\x9c\xfa\xe3 junk\n", b"\n"])
def test_a_damaged_message_is_named_and_its_neighbours_are_read(junk):
    found = unpack(Item("box", mailbox(mail("One."), junk, mail("Three."))))
    assert [bool(each.reading) for each in found] == [True, False, True]


def test_an_attachment_without_content_is_named():
    [found] = unpack(Item("a.eml", mail("Here.", attachments={"plan.pdf": b"", "note.txt": b""})))
    assert [each.reason for each in found.members] == ["It is empty. Ask for another copy.", None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_mailbox_reads_the_same_however_it_was_saved(encoding, ending):
    box = mailbox(mail("Renée.", attachments={"a.txt": "Enclosed."}), mail("Two.")).decode()
    box = box.replace(": base64", ": base64 ").replace("\n", ending)
    first, second = unpack(Item("box", box.encode(encoding)))
    bodies = [each.reading.record.body for each in (first, *first.members, second)]
    assert bodies == ["Renée.", "Enclosed.", "Two."]


def test_a_terminals_colour_codes_leave_nothing_stuck_to_a_name():
    assert read(mail("Ask \x1b[1;32mJane Roe\x1b[0m.")).body == "Ask Jane Roe."


def test_an_attachment_that_was_quoted_as_base64_is_hidden():
    block = "".join(f"> {line}\n" for line in encodebytes(b"Jane Roe. " * 13).decode().split())
    sums = f"{'ab12' * 16}\n{'cd34' * 16}"
    record = read(mail(f"It bounced:\n{block}\nSums:\n{sums}"))
    assert record.body == f"It bounced:\n[encoded data]\n\nSums:\n{sums}"
    assert block.strip() in record.texts(PartKind.HIDDEN)
