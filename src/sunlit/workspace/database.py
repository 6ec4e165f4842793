"""Connecting to a workspace's database, and bringing it up to this version's format."""

import json
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text

from sunlit.errors import BadInput

MIGRATIONS = Path(__file__).with_name("migrations")
FORMATS = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
"""Every revision of the stored format, oldest first."""

_WAIT_SECONDS = 120
# Alembic keeps its context in module globals.
_MIGRATING = Lock()


def connect(path: Path) -> Engine:
    """An engine on a database in the current format. `execution_options(writes=True)` locks it."""
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
        hide_parameters=True,
        max_overflow=-1,
        json_serializer=lambda value: json.dumps(value, separators=(",", ":")),
    )
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    with engine.connect() as connection:
        found = _format(connection)
    if found is not None and found not in FORMATS:
        engine.dispose()
        raise BadInput(f"{path.parent} was made by a newer Sunlit. Upgrade Sunlit to open it.")
    if found != FORMATS[-1]:
        _migrate(engine)
    return engine


def _configure(driver: Any, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        driver.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A writer locks at once, so that what it reads stays true until it commits.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def _migrate(engine: Engine) -> None:
    from alembic.command import upgrade
    from alembic.config import Config

    with _MIGRATING, engine.execution_options(writes=True).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        upgrade(config, "head")
