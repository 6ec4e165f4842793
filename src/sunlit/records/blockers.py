"""What stands in the way of a release until a person settles it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256

from sunlit.records.entry import Place
from sunlit.results import INTERNAL


class BlockerKind(StrEnum):
    """Why a release is blocked."""

    PASSAGE = "passage"
    """A long run of withheld words would go out elsewhere."""
    PHRASE = "phrase"
    """A short redacted text, or a short withheld body, would go out elsewhere."""
    BOILERPLATE = "boilerplate"
    """A passage that stands under several subjects, such as a footer."""
    DESCRIPTION = "description"
    """A record's public description repeats withheld text."""
    PUBLISHED = "published"
    """Withheld text is public already."""
    REOPENED = "reopened"
    """Text that an earlier release withheld would go out."""
    MOSAIC = "mosaic"
    """A secret could be inferred."""
    UNASSESSED = "unassessed"
    """The mosaic check could not assess a secret."""
    APPROVAL = "approval"
    """A decision awaits second review."""


@dataclass(frozen=True, slots=True)
class Blocker:
    """One thing that stops a release until a person settles it."""

    id: str
    """What `accept` and `withhold` take. Nothing may be read from its form."""
    kind: BlockerKind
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
    secret: str | None = None
    """The id of the secret that it concerns, for the kinds `mosaic` and `unassessed`."""


def blocker_id(covers: Iterable[str]) -> str:
    """A short digest of these names, whatever their order."""
    return sha256("\n".join(sorted(covers)).encode()).hexdigest()[:10]
