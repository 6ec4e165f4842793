import pytest
from support import mail, mailbox, write

from sunlit.errors import BadInput
from sunlit.studies.collection import load

ROWS = "ref,text\na,First.\nb,Second.\nc,Third.\n"


def loaded(folder, labels, rows=ROWS):
    write(folder, {"rows.csv": rows, "labels.csv": labels})
    return load(folder / "rows.csv", folder / "labels.csv")


def test_labelled_rows_are_joined_with_their_folds(tmp_path):
    collection = loaded(tmp_path, "ref,sensitive,fold\nc,yes,K2\na,no,K1\n")
    assert [record.body for record in collection.records] == ["First.", "Third."]
    assert collection.sensitive.tolist() == [False, True]
    assert collection.folds.tolist() == [0, 1]


def test_the_majority_of_several_labels_counts(tmp_path):
    collection = loaded(tmp_path, "ref,sensitive\na,1\na,0\na,0\nb,0\nb,1\n")
    assert collection.sensitive.tolist() == [False, True]
    assert (collection.folds, len(collection.labels)) == (None, 5)


def test_a_folder_has_the_refs_that_ingest_gives(workspace, tmp_path):
    box = mailbox(mail("One."), mail("Two.", attachments={"note.txt": "Three."}))
    folder = write(tmp_path / "in", {"1998/box.mbox": box, "a.txt": "Four.", "junk": b"\0\1\2"})
    workspace.ingest(folder)
    refs = sorted(record.ref for record in workspace.queue().records)
    write(tmp_path, {"labels.csv": "ref,sensitive\n" + "".join(f"{ref},0\n" for ref in refs)})
    collection = load(folder, tmp_path / "labels.csv")
    assert [*collection.refs, *collection.unreadable] == refs
    assert "1998/box.mbox#2#note.txt" in collection.refs
    assert "unreadable: junk" in collection.summary


@pytest.mark.parametrize(
    ("labels", "rows", "cause"),
    [
        ("ref,sensitive\n", ROWS, "no rows"),
        ("ref,sensitive\na,1\nx,1\ny,0\n", ROWS, "line 3: .* no record 'x', 'y'"),
        ("ref,sensitive,fold\na,1,1\nb,1,\n", ROWS, "line 3: the fold is empty"),
        ("ref,sensitive,fold\na,1,1\na,1,2\n", ROWS, "'a' is in two folds"),
        ("ref,sensitive\na,1\n", f"{ROWS}a,Another.\n", "two different records named 'a'"),
    ],
)
def test_a_fault_is_named(tmp_path, labels, rows, cause):
    with pytest.raises(BadInput, match=cause):
        loaded(tmp_path, labels, rows)
