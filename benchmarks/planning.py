"""Speed of planning a queue: the arrays alone against a sort, then a workspace and the command.

python benchmarks/planning.py [RECORDS IN THE LARGE WORKSPACE]
"""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import numpy as np

from sunlit import Workspace
from sunlit.effort.backlog import Backlog
from sunlit.effort.orders import ORDERS
from sunlit.effort.pace import stated_seconds
from sunlit.effort.planning import plan

random = np.random.default_rng(0)


def cpu():
    children = os.times()
    return process_time() + children.children_user + children.children_system


def show(name, work, repeats=5):
    spent = repeat(work, timer=cpu, repeat=repeats, number=1)
    print(f"  {name:44}{1000 * min(spent):10,.1f} ms of CPU")


def arrays(size):
    print(f"{size:,} scored records, a fifth of them attachments and a tenth duplicates")
    each = np.arange(size)
    version = np.where(random.random(size) < 0.1, random.integers(size, size=size), each)
    words, chance = random.lognormal(5, 1.2, size)[version], random.beta(1, 6, size)[version]
    backlog = Backlog.of(stated_seconds(words, chance), chance, words, random.random(size))
    backlog = replace(backlog, version=version, family=np.cumsum(random.random(size) < 0.8))
    worth = (1 - chance) / backlog.seconds
    show("peer: sorted()", partial(sorted, range(size), key=worth.tolist().__getitem__))
    show("peer: numpy.argsort, stable", partial(np.argsort, worth, kind="stable"))
    for order in ORDERS:
        show(order, partial(plan, backlog, order))
    show("openness, filling 40 hours", partial(plan, backlog, "openness", 40))


def workspace(size, folder):
    print(f"A workspace of {size:,} records")
    lengths = random.integers(5, 120, size)
    rows = (f"{n},Note {n} {'on the budget. ' * length}\n" for n, length in enumerate(lengths))
    (folder / "rows.csv").write_text("ref,text\n" + "".join(rows))
    log = (f"{n},{n % 8 == 0},{random.lognormal(4, 0.7):.1f}\n" for n in range(size // 20))
    (folder / "log.csv").write_text("ref,sensitive,seconds\n" + "".join(log))
    with Workspace(folder / "case") as case:
        case.ingest(folder / "rows.csv", rows=True)
        case.label(folder / "log.csv")
        show("queue(), measuring the timed twentieth", case.queue, 1)
        show("queue()", case.queue, 2)
        show("queue(limit=25)", partial(case.queue, limit=25), 2)
        show("forecast()", case.forecast, 2)
    for options in [], ["--json"]:
        command = [sys.executable, "-m", "sunlit", "queue", folder / "case", *options]
        show(" ".join(["sunlit queue", *options]), partial(subprocess.check_output, command), 1)


if __name__ == "__main__":
    for size in 1000, 100_000:
        arrays(size)
    for size in 200, int(sys.argv[1]) if sys.argv[1:] else 10_000:
        with TemporaryDirectory() as folder:
            workspace(size, Path(folder))
