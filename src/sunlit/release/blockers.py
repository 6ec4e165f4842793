"""What stands in the way of a release until a person settles it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from sunlit.records import Place
from sunlit.results import INTERNAL


@dataclass(frozen=True, slots=True)
class Blocker:
    id: str
    kind: str
    ref: str
    """The first record that it concerns."""
    reason: str
    """Never quotes a record."""
    passage: str = ""
    released: tuple[Place, ...] = ()
    """The places that redacting would settle it."""
    withheld: tuple[Place, ...] = ()
    covers: frozenset[str] = field(default=frozenset(), metadata=INTERNAL, repr=False)
    """Names for all that a person agrees to by accepting it; empty if it cannot be accepted.

    An acceptance settles any blocker that covers no more, so a change cancels it.
    """


def blocker_id(covers: Iterable[str]) -> str:
    return sha256("\n".join(sorted(covers)).encode()).hexdigest()[:10]
