"""Why a record has its score."""

from dataclasses import dataclass

from sunlit.records import Span, Triple


@dataclass(frozen=True, slots=True)
class Reasons:
    """What raises a record's score, each kind with the strongest first."""

    terms: tuple[str, ...] = ()
    passages: tuple[Span, ...] = ()
    triples: tuple[Triple, ...] = ()
    code: str | None = None
    """The likeliest exemption, should the record be sensitive."""
