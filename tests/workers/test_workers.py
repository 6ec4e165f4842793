import os
import subprocess
import sys
import time
from pathlib import Path
from threading import Barrier

import pytest
from documents import pdf
from hypothesis import given
from hypothesis import strategies as st
from support import mail, write

from sunlit import workers
from sunlit.errors import Unreadable
from sunlit.workers import confinement, cores


def test_a_crash_is_one_reason_and_the_next_call_works():
    with pytest.raises(Unreadable, match="crashed"):
        confinement.call(os.abort)
    assert confinement.call(os.getpid) != os.getpid()


def test_a_hang_is_stopped_along_with_the_programs_it_started(monkeypatch, tmp_path):
    monkeypatch.setattr(confinement, "SECONDS", 1)
    os.mkfifo(pipe := tmp_path / "pipe")
    held = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(Unreadable, match="no progress for 1 second"):
        confinement.call(os.system, f"exec >{pipe}; echo started; sleep 300")
    os.set_blocking(held, True)
    with open(held) as output:
        assert output.read() == "started\n"  # The pipe ends only once nothing holds it.


def test_work_that_makes_progress_is_not_stopped(monkeypatch):
    monkeypatch.setattr(confinement, "SECONDS", 1)
    assert len(list(confinement.stream(map, time.sleep, [0.3] * 4))) == 4


def test_memory_is_limited():
    with pytest.raises(Unreadable, match="4 GiB of memory"):
        confinement.call(bytearray, confinement.MEMORY + 1)


def test_a_parsers_own_message_is_never_shown():
    with pytest.raises(Unreadable, match="ValueError") as caught:
        confinement.call(int, "Jane Roe")
    assert "Roe" not in str(caught.value)


def test_a_full_disk_is_not_taken_for_damage():
    with pytest.raises(Unreadable, match="folder is full"):
        confinement.call(Path("/dev/full").write_text, "x")


def test_one_file_gets_every_free_core(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(cores, "cpu_count", lambda: 3)
    together = Barrier(3, timeout=30)
    assert list(cores.overlap(lambda n: (together.wait(), n)[1], range(6))) == list(range(6))


def test_a_file_still_gets_one_core_when_none_is_free(monkeypatch):
    monkeypatch.setattr(cores, "_claim", lambda cores: None)
    running = []

    def alone(number):
        running.append(number)
        time.sleep(0.01)
        return [running.pop(), *running]

    assert list(cores.overlap(alone, range(4))) == [[0], [1], [2], [3]]


@given(st.lists(st.integers(0, 9)), st.integers(1, 5), st.integers(1, 20))
def test_loads_keep_every_item_and_their_limits(weights, most, heaviest):
    remaining = iter(weights)
    loads = list(iter(lambda: workers.load(remaining, most, heaviest, int), []))
    assert [weight for load in loads for weight in load] == weights
    assert all(len(load) <= most and sum(load[:-1]) < heaviest for load in loads)


def test_a_script_needs_no_main_guard_and_loads_no_parser(tmp_path):
    write(tmp_path, {"mail/a.eml": mail("One."), "pdfs/b.pdf": pdf("Two."), "pdfs/c.pdf": pdf("3")})
    script = """
import sys, sunlit, sunlit.workers
workspace = sunlit.Workspace("case")
print(workspace.ingest("mail").readable, "loky" in sys.modules)
sunlit.workers._PATIENCE = 0
print(workspace.ingest("pdfs").readable, "sunlit.formats.pdf" in sys.modules)
"""
    write(tmp_path, {"script.py": script})
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("1 False\n2 False\n", "")


def test_a_worker_keeps_numpy_to_one_thread(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", -1)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    assert list(workers.spread(os.getenv, ["OPENBLAS_NUM_THREADS"] * 3)) == [None, "1", "1"]
