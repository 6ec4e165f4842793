"""What the benchmarks share. Each is a script: `python benchmarks/NAME.py`."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

DATA = Path(os.environ.get("SUNLIT_DATA", Path(__file__).parents[2] / "shared" / "data"))


def data(*parts: str) -> Path:
    if not (path := DATA.joinpath(*parts)).exists():
        sys.exit(f"{path} is missing. Set SUNLIT_DATA to the folder of public data sets.")
    return path


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds that `work` took, and what it gave."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result
