"""Connecting to a workspace's database, and bringing it up to this version's format.

All that differs between SQLite and PostgreSQL is here and in `migrations`.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    column,
    create_engine,
    event,
    inspect,
    make_url,
    select,
    table,
)
from sqlalchemy.exc import ArgumentError

from sunlit.errors import BadInput, require_extra

FILE = "sunlit.db"
SERVER = "database.url"
"""Stands in the folder instead of `FILE` when the database is on a server."""

MIGRATIONS = Path(__file__).with_name("migrations")
FORMATS = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
"""Every revision of the stored format, oldest first."""

_WAIT_SECONDS = 120
_WRITERS_LOCK = int.from_bytes(b"sunlit")
# Alembic keeps its context in module globals.
_MIGRATING = Lock()

_engine = partial(
    create_engine,
    hide_parameters=True,
    max_overflow=-1,
    json_serializer=partial(json.dumps, separators=(",", ":")),
)


def is_workspace(folder: Path) -> bool:
    return (folder / FILE).is_file() or (folder / SERVER).is_file()


def connect(folder: Path) -> Engine:
    """An engine on the current format. Writers, marked by the option `writes`, take turns."""
    server = folder / SERVER
    engine = _postgres(server.read_text().strip()) if server.exists() else _sqlite(folder / FILE)
    with engine.connect() as connection:
        found = _format(connection)
    if found is not None and found not in FORMATS:
        engine.dispose()
        raise BadInput(f"{folder} was made by a newer Sunlit. Upgrade Sunlit to open it.")
    if found != FORMATS[-1]:
        _migrate(engine)
    return engine


def require_unused(url: str) -> None:
    engine = _postgres(url)
    try:
        if inspect(engine).get_table_names():
            raise BadInput("That database already has tables. Give each workspace an empty one.")
    finally:
        engine.dispose()


def faults(connection: Connection) -> Iterator[str]:
    """Damage to an SQLite file. A server minds its own."""
    if connection.dialect.name == "sqlite":
        if connection.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
            yield "The database file is damaged."
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            yield "The database has rows that refer to missing ones."


def _sqlite(path: Path) -> Engine:
    options = {"timeout": _WAIT_SECONDS, "isolation_level": None}
    engine = _engine(URL.create("sqlite", database=str(path)), connect_args=options)

    @event.listens_for(engine, "connect")
    def configure(driver: Any, _: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            driver.execute(f"PRAGMA {pragma}")

    _on_begin(engine, reading="BEGIN", writing="BEGIN IMMEDIATE")
    return engine


def _postgres(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in {"postgres", "postgresql"}:
        raise BadInput("A database is given as postgresql://USER@HOST/NAME.")
    require_extra("postgres", "psycopg", "PostgreSQL")
    engine = _engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    _on_begin(
        engine,
        reading="SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        writing=f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})",
    )
    return engine


def _on_begin(engine: Engine, *, reading: str, writing: str) -> None:
    """Set how transactions begin: a reader gets a snapshot, and a writer locks at once."""

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql(writing if writes else reading)


def _format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(select(table("alembic_version", column("version_num"))))
    return found


def _migrate(engine: Engine) -> None:
    from alembic.command import upgrade
    from alembic.config import Config

    with _MIGRATING, engine.execution_options(writes=True).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        upgrade(config, "head")
