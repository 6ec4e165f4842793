"""What every answerer takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from sunlit.language.answerers.corpus import Corpus, Spot


@dataclass(frozen=True, slots=True)
class Enquiry:
    """A question, and the text that a reader has to answer it from."""

    question: str
    answer: str
    """The secret. Retrieval and `lexical` look for it; no model is told it."""
    corpus: Corpus
    cut: frozenset[Spot] = frozenset()
    """The lines that read `[REDACTED]`."""
    public_only: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """Empty if the answerer found none."""
    support: tuple[Spot, ...] = ()
    """The lines that the answerer itself gives as its evidence, in its own order."""
    read: tuple[Spot, ...] = ()
    """Every line that the reply can have depended on."""
    strength: float = 1.0


class Answerer(Protocol):
    def answer(self, enquiries: Sequence[Enquiry]) -> list[Reply]:
        """One reply for each. Work that enquiries share, now or in the last call, is done once."""
