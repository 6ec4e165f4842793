import os
from hashlib import sha256

import pytest
from documents import pdf, zipped
from sqlalchemy import event
from support import mail, mailbox, write

from sunlit import BadInput, workers
from sunlit.workspace.intake import ingest as ingesting

JUNK = bytes(range(256)) * 4


def refs(workspace):
    return [record.ref for record in workspace.show(all=True).records]


def test_the_counts_reconcile(ingest, workspace):
    box = mailbox(
        mail("One.", attachments={"a.txt": "Shared."}),
        JUNK,
        mail("Three.", attachments={"a.txt": "Shared."}),
    )
    result = ingest({"1998/box.mbox": box, "blob.bin": JUNK})
    assert (result.received, result.readable, result.duplicate) == (6, 3, 1)
    assert [each.ref for each in result.unreadable] == ["1998/box.mbox#2", "blob.bin"]
    [copy] = workspace.show("1998/box.mbox#3#a.txt").records
    assert (copy.parent, copy.duplicates) == ("1998/box.mbox#3", ("1998/box.mbox#1#a.txt",))


def test_ingesting_again_has_no_effect(ingest, workspace):
    files = {
        "a.eml": mail("One.", attachments={"x.bin": JUNK}),
        "b.txt": "Two.",
        "c.mbox": mailbox(mail("3")),
    }
    ingest(files)
    before = workspace.check()
    assert ingest(files).received == 0
    assert workspace.check() == before


def test_a_different_record_never_takes_the_first_ones_place(ingest, workspace):
    for text in ("First.", "Second.", "Second.", "First."):
        ingest({"memo.txt": text})
    assert refs(workspace) == ["memo.txt", "memo~2.txt"]
    assert workspace.show("memo.txt").records[0].text.startswith("First.")


def test_a_mailbox_that_grew_adds_only_its_new_messages(ingest):
    ingest({"box.mbox": mailbox(mail("One."))})
    assert ingest({"box.mbox": mailbox(mail("One."), mail("Two."))}).received == 1


def test_an_interrupted_ingest_resumes(ingest, workspace, monkeypatch):
    files = {f"{n:02}.txt": f"Note {n}." for n in range(10)}
    receive = ingesting.receive

    def interrupted(case, change, batch, public):
        result = receive(case, change, batch, public)
        if change.event == 3:
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(ingesting, "_BATCH", 3)
    with monkeypatch.context() as patch:
        patch.setattr(ingesting, "receive", interrupted)
        with pytest.raises(KeyboardInterrupt):
            ingest(files)
    assert ingest(files).received == 4
    assert refs(workspace) == list(files)
    assert workspace.check().ok
    assert workspace.search("note").total == 10


def test_workers_give_the_same_result_in_the_same_order(ingest, workspace, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0)
    files = {f"{n:02}.eml": mail(f"Note {n}.") for n in range(30)}
    assert ingest(files).readable == 30
    assert refs(workspace) == list(files)


def test_what_could_not_be_opened_is_named_and_tried_again(workspace, tmp_path):
    (folder := tmp_path / "transfer").mkdir()
    (folder / "memo.txt").symlink_to(tmp_path / "elsewhere.txt")
    os.mkfifo(folder / "pipe")
    assert [each.ref for each in workspace.ingest(folder).unreadable] == ["memo.txt", "pipe"]
    workspace.decide("retain", "memo.txt")
    write(tmp_path, {"elsewhere.txt": "Here now."})
    result = workspace.ingest(folder)
    assert (result.received, result.read_again) == (0, ("memo.txt",))
    assert workspace.show("memo.txt").records[0].decision is None
    assert workspace.search("here").total == 1
    assert workspace.check().ok


def test_rows_are_records(ingest, workspace):
    result = ingest({"t.csv": "ref,text\na,One.\nb,One.\nc,\n"}, rows=True)
    assert (result.received, result.readable, result.duplicate) == (3, 2, 1)
    assert workspace.show("a").records[0].text == "One."


def test_public_material_is_not_under_review(ingest, workspace):
    ingest({"press.txt": "A notice."}, public=True)
    assert ingest({"copy.txt": "A notice."}).duplicate == 0
    assert refs(workspace) == ["copy.txt"]
    with pytest.raises(BadInput, match="already public"):
        workspace.decide("close", "press.txt", code="40")


def test_a_workspace_inside_the_transfer_is_not_ingested(workspace, tmp_path):
    write(tmp_path, {"memo.txt": "One."})
    assert [workspace.ingest(tmp_path).received for _ in range(2)] == [1, 0]


def test_a_workspace_is_its_owners_alone(ingest, workspace):
    ingest({"memo.txt": "One."})
    assert workspace.path.stat().st_mode & 0o077 == 0


def test_a_team_may_edit_its_scheme_but_not_swap_it_by_accident(ingest, workspace):
    ingest({"a.txt": "One."}, scheme="us-foia")
    with (workspace.path / "scheme.toml").open("a") as scheme:
        scheme.write('"P5" = { title = "Presidential advice" }\n')
    assert workspace.decide("close", "a.txt", code="p5").decided == 1
    with pytest.raises(BadInput, match="uses us-foia"):
        ingest({"b.txt": "Two."}, scheme="uk-foia")


def test_one_decision_covers_an_attachment_that_two_messages_share(ingest, workspace):
    ingest({f"{n}.eml": mail(f"Note {n}.", attachments={"a.pdf": pdf("Jane Roe")}) for n in "12"})
    workspace.redact("1.eml#a.pdf", "Roe", code="40")
    [first] = workspace.show("1.eml#a.pdf").records
    assert workspace.decide("open", first.ref, first.duplicates).decided == 2
    assert workspace.show("2.eml#a.pdf").records[0].redactions == first.redactions != ()


def test_a_damaged_archive_is_named_and_kept(ingest, workspace):
    data = zipped({"a.txt": "One."})[:-30]
    assert [each.ref for each in ingest({"all.zip": data}).unreadable] == ["all.zip"]
    assert workspace.originals.intact(sha256(data).hexdigest())


def test_a_container_that_opens_at_last_is_no_longer_unreadable(workspace, tmp_path):
    (folder := tmp_path / "transfer").mkdir()
    (folder / "all.zip").symlink_to(tmp_path / "elsewhere.zip")
    assert workspace.ingest(folder).unreadable
    write(tmp_path, {"elsewhere.zip": zipped({"a.txt": "One."})})
    result = workspace.ingest(folder)
    assert (result.readable, result.read_again) == (1, ("all.zip",))


def test_a_file_that_is_too_large_is_refused_unread(ingest, monkeypatch):
    monkeypatch.setattr(ingesting, "LARGEST", 5)
    [refused] = ingest({"big.txt": "Too long.", "box.mbox": mailbox(mail("Fits."))}).unreadable
    assert (refused.ref, "larger than" in refused.reason) == ("big.txt", True)


def test_an_addition_takes_no_more_steps_in_a_larger_workspace(ingest, workspace):
    def steps_to_add(name):
        steps = []

        def count(driver, *_):
            driver.set_progress_handler(lambda: steps.append(1), 10)

        event.listen(workspace._connected(), "checkout", count)
        ingest({name: mail(name)})
        workspace.related(name)
        event.remove(workspace._connected(), "checkout", count)
        return len(steps)

    ingest({"few.mbox": mailbox(*(mail(f"Few {n}.", str(n)) for n in range(3)))})
    if workspace._connected().name != "sqlite":
        pytest.skip("only SQLite counts its steps")
    workspace.related("few.mbox#1")
    small = steps_to_add("a.eml")
    ingest({"many.mbox": mailbox(*(b"Subject: %d\n\nMany." % n for n in range(300)))})
    workspace.related("few.mbox#1")
    assert steps_to_add("b.eml") < 1.3 * small
