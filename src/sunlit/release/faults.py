"""What verification finds wrong."""

from collections.abc import Iterable
from dataclasses import dataclass

from sunlit.errors import Leak


@dataclass(frozen=True, slots=True)
class Fault:
    file: str
    problem: str
    """Never quotes the file."""


def require_none(faults: Iterable[Fault]) -> None:
    for fault in faults:
        raise Leak(f"Verification failed: {fault.file} {fault.problem}. Nothing was released.")
