"""A throwaway PostgreSQL server, which listens only on a socket in a private folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from support import program


@contextmanager
def postgres_server():
    psycopg = pytest.importorskip("psycopg")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    pg_ctl = debian[-1] if debian else program("pg_ctl")
    # PostgreSQL will not run as root.
    user = "postgres" if os.geteuid() == 0 else None
    numbers = count(1)
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [pg_ctl, "--silent", f"--pgdata={folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder)

        def new_database():
            with psycopg.connect(
                host=folder, user="sunlit", dbname="postgres", autocommit=True
            ) as server:
                server.execute(f"CREATE DATABASE {(name := f'case{next(numbers)}')}")
            return f"postgresql://sunlit@/{name}?host={folder}"

        control("init", "-o", "--no-sync --username=sunlit --auth=trust --encoding=UTF8")
        control("start", f"--log={folder}/log", "-o", f"-F -k {folder} -c listen_addresses=''")
        try:
            yield new_database
        finally:
            control("stop", "--mode=immediate")
