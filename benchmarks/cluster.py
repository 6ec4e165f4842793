"""What a cluster costs, and leaves to the client: `python benchmarks/cluster.py [MESSAGES]`.

Both runs use this machine's cores. The client's CPU time is what no number of workers can shorten.
"""

import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from common import timed
from generated import write_mail

from sunlit import Workspace


def steps(case, mail, labels, queues):
    yield "ingest", lambda: case.ingest(mail)
    case.label(labels)
    yield "assess", case.assess
    queues.append(case.queue().records)
    case.decide("open", all=True)
    case.decide("close", all=True, code="40")
    if blocked := case.conflicts().blocked:
        case.accept([each.id for each in blocked], reason="A trial")
    yield "release", lambda: case.release(case.path.with_suffix(".out"))


def run(folder, messages):
    mail, labels = write_mail(folder, messages)
    print(f"{messages:,} messages{'seconds':>19}{'client CPU ms a message':>27}")
    queues = []
    for where in "local", "cluster":
        with ExitStack() as stack:
            address = (
                stack.enter_context(loopback()).scheduler_address if where == "cluster" else None
            )
            case = stack.enter_context(Workspace(folder / where, cluster=address))
            for name, step in steps(case, mail, labels, queues):
                before = process_time()
                seconds, _ = timed(step)
                own = 1000 * (process_time() - before) / messages
                print(f"{where:9}{name:15}{seconds:9.1f}{own:27.2f}", flush=True)
    print("The same scores and order:", queues[0] == queues[1])


def loopback():
    """The scheduler is in this process, so the client's figure includes the scheduler's work."""
    from distributed import LocalCluster

    return LocalCluster(
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


if __name__ == "__main__":
    if find_spec("distributed") is None:
        print("The cluster extra is not installed, so there is nothing to measure.")
    else:
        with TemporaryDirectory() as scratch:
            run(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 500)
