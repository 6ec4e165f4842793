import json
import os
from functools import partial
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from servers import postgres_server
from support import write
from typer.testing import CliRunner

from sunlit import Workspace, fonts
from sunlit.cli import app
from sunlit.release import shaping

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_flush(monkeypatch):
    """No test cuts the power, and flushing the whole disk is slow."""
    monkeypatch.setattr(os, "sync", lambda: None)


def _create_on_a_server(workspace, database, scheme=None):
    Workspace.create(workspace, scheme, database=None if workspace.path.exists() else database)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Keep workspaces in PostgreSQL.")


@pytest.fixture(scope="session")
def postgres():
    """Gives the URL of a new, empty database, on a server that only these tests can reach."""
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture
def workspace(tmp_path, request):
    """A workspace that nothing has been ingested into yet."""
    with Workspace(tmp_path / "case", actor="tester") as workspace:
        if request.config.getoption("postgres"):
            database = request.getfixturevalue("postgres")()
            workspace.create = partial(_create_on_a_server, workspace, database)
        yield workspace


@pytest.fixture
def ingest(workspace, tmp_path):
    """Ingests files, given as a dictionary from name to content."""
    transfers = count(1)

    def ingest(files, **options):
        return workspace.ingest(write(tmp_path / f"transfer{next(transfers)}", files), **options)

    return ingest


@pytest.fixture
def sunlit():
    """Runs a command and checks its exit status. Gives its JSON if asked for, or all it printed."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments and status != 2 else result.output

    return run


@pytest.fixture
def no_installed_fonts(monkeypatch):
    """This process sees a machine that has no font of its own."""
    caches = fonts.font_for, shaping._source
    monkeypatch.setattr(fonts, "_installed", list)
    monkeypatch.setattr("sunlit.workers._PATIENCE", 60)
    for each in caches:
        each.cache_clear()
    yield
    for each in caches:
        each.cache_clear()
