"""Every benchmark in turn, or those named: `python benchmarks/all.py reading`."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from common import timed

SHARED = {"all", "common", "generated"}


def main(names: list[str]) -> int:
    folder = Path(__file__).parent
    failed = []
    for name in names or sorted({path.stem for path in folder.glob("*.py")} - SHARED):
        print(f"\n=== {name}", flush=True)
        seconds, status = timed(partial(subprocess.call, [sys.executable, folder / f"{name}.py"]))
        print(f"({seconds:.0f} s)")
        if status:
            failed.append(name)
    if failed:
        print(f"\nDid not finish: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
