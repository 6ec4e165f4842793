from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError
from support import write

from sunlit import BadInput, Workspace
from sunlit.errors import Damaged
from sunlit.workspace.store.tables import metadata


@pytest.fixture
def worked(ingest, workspace, tmp_path):
    ingest({"a.txt": "Ask Jane Roe.", "b.txt": "Closed.", "c.txt": "Waiting."})
    table = f"ref,sensitive,at,seconds\nc.txt,1,{datetime.now(UTC).isoformat()},1.5"
    workspace.label(write(tmp_path, {"labels.csv": table}) / "labels.csv")
    workspace.redact("a.txt", "Jane Roe", "40")
    workspace.decide("open", "a.txt")
    workspace.decide("close", "b.txt", code="41")
    assert workspace.check().ok
    return workspace


def triggers(connection):
    """Each trigger's name and table."""
    if connection.dialect.name == "sqlite":
        query = "SELECT name, tbl_name FROM sqlite_master WHERE type = 'trigger'"
    else:
        query = "SELECT trigger_name, event_object_table FROM information_schema.triggers"
    return connection.exec_driver_sql(query).all()


def behind_its_back(workspace, statements):
    with workspace.writing() as connection:
        if connection.dialect.name == "sqlite":
            lowering = [f"DROP TRIGGER {name}" for name, _ in triggers(connection)]
        else:
            lowering = ["SET LOCAL session_replication_role = replica"]
        for statement in [*lowering, *statements.split(";")]:
            connection.exec_driver_sql(statement)


def test_the_migrations_make_exactly_the_declared_tables(worked):
    with worked.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_database_itself_guards_every_history_table(worked):
    with worked.reading() as connection:
        guarded = {table for _, table in triggers(connection)}
    assert guarded >= {table.name for table in metadata.tables.values() if "sealed" in table.info}
    for statement in (
        "UPDATE decisions SET outcome = 'open'",
        "DELETE FROM events",
        "UPDATE redactions SET kind = 'cut'",
        "UPDATE records SET public = true",
    ):
        with pytest.raises(IntegrityError, match="append-only"), worked.writing() as connection:
            connection.exec_driver_sql(statement)


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE events SET actor = 'someone else' WHERE id = 3",
        "DELETE FROM labels; DELETE FROM events WHERE id = 2",
        "UPDATE events SET id = 9 WHERE id = 4; UPDATE events SET id = 4 WHERE id = 5;"
        "UPDATE events SET id = 5 WHERE id = 9",
        "DELETE FROM decisions WHERE event = 5; DELETE FROM events WHERE id = 5",
        "UPDATE decisions SET outcome = 'open'",
        "INSERT INTO decisions SELECT 9, record, version, 'open', codes, reason, description,"
        " years, event FROM decisions WHERE id = 2",
        "DELETE FROM deletions",
        "UPDATE redactions SET kind = 'cut'",
        "UPDATE texts SET text = 'Other words.'",
        "UPDATE records SET version = (SELECT min(version) FROM readings)",
    ],
)
def test_check_finds_tampering(worked, tampering):
    behind_its_back(worked, tampering)
    assert not worked.check().ok


def test_an_altered_original_fails_the_check_and_stops_a_release(worked, sunlit, tmp_path):
    [original] = [p for p in worked.path.glob("originals/*/*") if p.read_bytes() == b"Closed."]
    original.chmod(0o600)
    original.write_bytes(b"Altered")
    problems = sunlit("check", worked.path, "--json", status=3)["problems"]
    assert problems == ["The original of 'b.txt' is missing or altered."]
    with pytest.raises(Damaged):
        worked.release(tmp_path / "out")


def test_a_workspace_from_a_newer_version_is_refused(worked):
    behind_its_back(worked, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="newer Sunlit"):
        Workspace(worked.path).status()


def test_writers_at_once_lose_nothing(ingest, workspace):
    files = {f"{n}.txt": f"Note {n}." for n in range(20)}
    ingest(files)

    def decide(ref):
        with Workspace(workspace.path, actor=ref) as own:
            own.decide("open", ref)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(decide, files))
    assert workspace.status().decided == 20
    assert workspace.check().ok


def test_a_backup_taken_while_others_write_is_whole(worked, sunlit, tmp_path):
    before = worked.show(all=True)

    def write_meanwhile(task, done, total):
        if done == 1:
            Workspace(worked.path).decide("retain", "c.txt")

    worked.progress = write_meanwhile
    worked.backup(tmp_path / "backup")
    sunlit("backup", tmp_path / "backup", tmp_path / "restored")
    with Workspace(tmp_path / "restored") as restored:
        assert restored.show(all=True) == before != worked.show(all=True)
        assert restored.search("waiting").total == 1
        assert restored.check().ok


def test_a_damaged_workspace_is_not_backed_up_as_if_sound(worked, tmp_path):
    behind_its_back(worked, "UPDATE decisions SET outcome = 'open'")
    with pytest.raises(Damaged, match="No backup"):
        worked.backup(tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


def test_a_backup_moves_a_workspace_to_a_server_and_back(worked, postgres, sunlit, tmp_path):
    sunlit("backup", worked.path, tmp_path / "served", "--database", database := postgres())
    assert not list((tmp_path / "served").glob("*.db"))
    sunlit("decide", tmp_path / "served", "open", "c.txt")
    sunlit("backup", tmp_path / "served", tmp_path / "back")
    assert sunlit("status", tmp_path / "back", "--json")["decided"] == 3
    assert "already has tables" in sunlit(
        "create", tmp_path / "new", "--database", database, status=2
    )
    assert "postgresql://" in sunlit("create", tmp_path / "new", "--database", "nonsense", status=2)
    assert not (tmp_path / "new").exists()
