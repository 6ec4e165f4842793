import subprocess
import sys
from pathlib import Path


def test_no_kill_and_no_full_disk_loses_anything():
    command = [sys.executable, Path(__file__).parents[1] / "faults.py", "10"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert (
        sum(line.startswith("kill") and "stopped" in line for line in run.stdout.splitlines()) == 5
    )
