"""The database and the originals: tables, transactions, the audit log, migrations and backups."""
