"""Revisions of the stored format. A released revision is never edited."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import op
from sqlalchemy import inspect


def append_only(table: str, *, but: str | None = None) -> None:
    """Make the database itself refuse to change history, except in the column `but`."""
    connection, fixed = op.get_bind(), ""
    if but:
        names = [column["name"] for column in inspect(connection).get_columns(table)]
        fixed = " OF " + ", ".join(f'"{name}"' for name in names if name != but)
    refusal = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
    if connection.dialect.name == "postgresql":
        op.execute(
            "CREATE OR REPLACE FUNCTION append_only() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE integrity_constraint_violation "
            "USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$"
        )
        refusal = "EXECUTE FUNCTION append_only()"
    for name, action in (("update", f"UPDATE{fixed}"), ("delete", "DELETE")):
        op.execute(f"CREATE TRIGGER {table}_no_{name} BEFORE {action} ON {table} {refusal}")


@contextmanager
def backfilling(table: str) -> Iterator[None]:
    """Let a migration fill a new column of a history table. It must leave sealed ones alone."""
    on = f" ON {table}" if op.get_bind().dialect.name == "postgresql" else ""
    for name in ("update", "delete"):
        op.execute(f"DROP TRIGGER {table}_no_{name}{on}")
    yield
    append_only(table)
