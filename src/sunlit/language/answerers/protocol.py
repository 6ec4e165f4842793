"""What every answerer takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from sunlit.errors import SunlitError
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
    retrieve: bool = True
    """False when the corpus came with the question, and is to be read whole."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """Empty if the answerer found none."""
    support: tuple[Spot, ...] = ()
    """The lines that the answerer itself gives as its evidence, in its own order."""
    read: tuple[Spot, ...] = ()
    """Every line that the reply can have depended on."""
    strength: float = 1.0
    failure: str = ""
    """Why there is no reply. That says nothing of whether the answer can be inferred."""


class Unanswered(SunlitError):
    """A model gave no usable reply to one prompt. It may to the next."""


class TooLong(Unanswered):
    """A prompt is more than the model can read."""


class Answerer(Protocol):
    def answer(self, enquiries: Sequence[Enquiry]) -> list[Reply]:
        """One reply for each enquiry. Work that recent enquiries share is done once."""
