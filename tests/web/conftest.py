import shutil
from functools import partial

import pytest
from support import mail, write
from teams import add_team, client_of, hash_cheaply, work_in_this_process

from sunlit import Workspace
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    hash_cheaply(monkeypatch)
    work_in_this_process(monkeypatch)


@pytest.fixture(scope="session")
def _team_workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    files = {
        "memo.txt": "Jane Roe asked about the ferry.",
        "note.txt": "The lift is out of service.",
        "reply.eml": mail("The ferry leaves at nine.", "Ferry times"),
    }
    with pytest.MonkeyPatch.context() as patch, Workspace(folder / "case") as workspace:
        hash_cheaply(patch)
        workspace.ingest(write(folder / "files", files))
        add_team(workspace)
    return workspace.path


@pytest.fixture
def bench(workspace, _team_workspace):
    """A workbench for a team of three, with three records."""
    shutil.copytree(_team_workspace, workspace.path)
    with Workbench(workspace, Site()) as bench:
        yield bench


@pytest.fixture
def client(bench):
    return partial(client_of, bench)
