"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Told what is being done, how much of it is finished, and the total if that is known."""


def quietly(task: str, done: int, total: int | None) -> None:
    """The `Progress` that tells nobody."""
