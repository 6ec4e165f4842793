"""What a released version stored opens whole."""

import json
import shutil

import pytest
from storing import STORED, contents

from sunlit import Workspace
from sunlit.workspace.store.database import FORMATS


def holds(now, then):
    """Later versions may add keys, but not lose or change one."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def public_texts(release):
    files = [*(release / "public").glob("records/*.txt"), *(release / "public").glob("*.[ct]sv")]
    return {path.name: path.read_bytes() for path in files}


def test_the_current_format_is_stored():
    assert (STORED / f"{FORMATS[-1]}.zip").exists(), "Run tests/storing.py."


@pytest.mark.parametrize("stored", sorted(STORED.glob("[0-9]*.zip")), ids=lambda path: path.stem)
def test_a_stored_workspace_opens_whole_and_takes_more_work(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    with Workspace(tmp_path / "case", actor="tester") as workspace:
        assert workspace.check().ok
        assert holds(contents(workspace), json.loads((tmp_path / "contents.json").read_text()))
        assert workspace.verify(tmp_path / "case" / "releases" / "1").ok
        assert [each.ref for each in workspace.search("waiting").records] == ["c.html"]
        workspace.configure(second_review=False)
        workspace.decide("open", "c.html")
        assert workspace.release(tmp_path / "out").released == 3


@pytest.mark.parametrize("stored", sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_a_stored_workspace_gives_the_same_public_text(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    with Workspace(tmp_path / "case", actor="tester") as workspace:
        workspace.configure(second_review=False)
        assert not workspace.release(tmp_path / "out").blocked
    before = public_texts(tmp_path / "case" / "releases" / "1")
    assert public_texts(tmp_path / "out") == before != {}


@pytest.mark.parametrize("stored", sorted(STORED.glob("redactions-*")), ids=lambda path: path.stem)
def test_each_stored_redaction_has_its_kind_and_its_seal(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    with Workspace(tmp_path / "case", actor="tester") as workspace:
        assert workspace.check().ok
        assert holds(contents(workspace), json.loads((tmp_path / "contents.json").read_text()))
        records = workspace.show(all=True).records
        kinds = {each.redaction: each.kind for record in records for each in record.redactions}
        assert kinds == {1: "rule", 2: "text", 3: "selection", 4: "area", 5: "cut"}
