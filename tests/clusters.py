"""A throwaway Dask cluster on loopback, with TLS, started as docs/cluster.md says."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from support import program

import sunlit

_LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


class Started(NamedTuple):
    address: str
    workers: list[subprocess.Popen]


def certify(folder):
    """Makes an authority and one certificate that it signed. Gives Dask's settings for them."""

    def openssl(name, *options):
        key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"
        files = "-keyout", f"{name}.key", "-out", f"{name}.pem", "-subj", f"/CN={name}"
        command = [program("openssl"), "req", "-x509", *key, *files, *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    openssl("ca")
    openssl("node", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE")
    files = {"ca_file": "ca.pem", "client_cert": "node.pem", "client_key": "node.key"}
    return {f"tls_{name}": str(folder / file) for name, file in files.items()}


@contextmanager
def dask_cluster(folder, workers, *options):
    """`folder` holds the certificates, and takes the log. `options` are for the workers."""
    tls = "--tls-ca-file=ca.pem", "--tls-cert=node.pem", "--tls-key=node.key"
    source = str(Path(sunlit.__file__).parents[1])
    environment = os.environ | {"PYTHONPATH": source, "TMPDIR": str(folder)}
    with ExitStack() as stack, (folder / "log").open("w") as log:

        def start(role, *own):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *_LOOPBACK, *tls, *own]
            process = subprocess.Popen(command, cwd=folder, env=environment, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        found = "--scheduler-file=scheduler.json"
        scheduler = start("scheduler", found, "--port=0", "--protocol=tls")
        own = found, "--protocol=tls", "--no-nanny", "--nthreads=1", *options
        started = [start("worker", *own) for _ in range(workers)]
        while (said := (folder / "log").read_text()).count("Registered to") < workers:
            assert all(each.poll() is None for each in [scheduler, *started]), said
            time.sleep(0.1)
        yield Started(json.loads((folder / "scheduler.json").read_text())["address"], started)
