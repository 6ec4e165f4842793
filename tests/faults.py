"""Kills operations at random points, or denies them disk space, and checks what is left.

`python tests/faults.py TRIALS`. A point is a database statement, a commit or a file operation.
"""

import os
import random
import resource
import shutil
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine, event
from support import mail, write

from sunlit import SunlitError, Workspace

MESSAGES = 12
REFUSED = 2

OPERATIONS = {
    "migration": lambda folder: Workspace(folder / "new").create(),
    "ingest": lambda folder: Workspace(folder / "case").ingest(folder / "second"),
    "assess": lambda folder: Workspace(folder / "case").assess("tc"),
    "decision": lambda folder: Workspace(folder / "case").decide("retain", "8.eml", "9.eml"),
    "release": lambda folder: Workspace(folder / "case").release(folder / "out"),
}


def prepare(folder):
    for name, numbers in (("first", range(MESSAGES)), ("second", range(MESSAGES, 2 * MESSAGES))):
        files = {
            f"{n}.eml": mail(f"Note {n}.", attachments={"a.txt": f"Annex {n}."}) for n in numbers
        }
        write(folder / name, files)
    with Workspace(folder / "case") as workspace:
        workspace.ingest(folder / "first")
        workspace.decide("open", "0.eml", "1.eml", "2.eml")
        workspace.decide("close", "3.eml", "4.eml", "5.eml", code="40")


def inspect(name, folder, acknowledged):
    """Whatever happened, the workspace is whole, and running the operation again finishes it."""
    workspace = Workspace(folder / "case")
    assert workspace.check().problems == ()
    outcomes = workspace.status().outcomes
    assert (outcomes["open"], outcomes["close"]) == (3, 3)
    assert outcomes["retain"] in ({2} if name == "decision" and acknowledged else {0, 2})
    if not (folder / "out").exists():
        assert not (name == "release" and acknowledged)
        OPERATIONS[name](folder)
    if name == "release":
        assert workspace.publish(folder / "out").published == 3
    if name == "ingest":
        assert workspace.status().records == workspace.search("note OR annex").total == 4 * MESSAGES
    assert Workspace(folder / ("new" if name == "migration" else "case")).check().ok


def at_each_point(action):
    for moment in ("after_cursor_execute", "commit"):
        event.listen(Engine, moment, lambda *_: action())
    touching = {"open", "os.rename", "os.mkdir", "os.chmod", "os.remove"}
    sys.addaudithook(
        lambda name, given: name in touching and "site-packages" not in str(given[0]) and action()
    )


def suffer(name, folder, fault, where):
    if fault == "kill":
        points = count()
        at_each_point(lambda: next(points) == where and os.kill(os.getpid(), signal.SIGKILL))
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (where, where))
    try:
        OPERATIONS[name](folder)
    except (SunlitError, OSError):
        os._exit(REFUSED)


def count_points(name, folder, tally):
    points = count()
    at_each_point(lambda: next(points))
    OPERATIONS[name](folder)
    tally.write_text(str(next(points)))


def in_a_child(function, *arguments):
    if not (child := os.fork()):
        os.setpgrp()
        try:
            function(*arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    # Its workers, if it started any.
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(status)


def main(trials):
    chance, points, tally = random.Random(0), {}, Counter()
    with TemporaryDirectory() as scratch:
        base, work = Path(scratch, "base"), Path(scratch, "work")
        assert in_a_child(prepare, base) == 0

        def fresh():
            shutil.rmtree(work, ignore_errors=True)
            return shutil.copytree(base, work)

        for fault, name in islice(cycle(product(["kill", "full disk"], OPERATIONS)), trials):
            if name not in points:
                assert in_a_child(count_points, name, fresh(), Path(scratch, name)) == 0
                points[name] = int(Path(scratch, name).read_text())
            where = (
                chance.randrange(points[name])
                if fault == "kill"
                else int(2 ** chance.uniform(10, 19))
            )
            status = in_a_child(suffer, name, fresh(), fault, where)
            assert status in {0, REFUSED, -signal.SIGKILL}, (fault, name, where)
            assert in_a_child(inspect, name, work, status == 0) == 0, (fault, name, where)
            tally[fault, name, "finished" if status == 0 else "stopped"] += 1
    for key, times in sorted(tally.items()):
        print(*key, times, sep="\t")


if __name__ == "__main__":
    # Loaded once here rather than in every child. A kill loses nothing that is only unflushed.
    for module in ("alembic.command", "sunlit.sensitivity.assess", "sunlit.release.package"):
        __import__(module)
    os.sync = lambda: None
    main(int(sys.argv[1]))
