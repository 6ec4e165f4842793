"""Revisions of the stored format. A released revision is never edited."""

from alembic import op


def append_only(table: str, *, but: str | None = None) -> None:
    """Make the database itself refuse to change history, except in the column `but`."""
    fixed = ""
    if but:
        columns = op.get_bind().exec_driver_sql(f"SELECT * FROM {table} LIMIT 0").keys()
        fixed = " OF " + ", ".join(f'"{column}"' for column in columns if column != but)
    for name, action in (("update", f"UPDATE{fixed}"), ("delete", "DELETE")):
        op.execute(
            f"CREATE TRIGGER {table}_no_{name} BEFORE {action} ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )
