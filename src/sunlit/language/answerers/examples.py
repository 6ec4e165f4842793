"""Questions with known answers and evidence, to train on and to score by."""

import re
import string
from dataclasses import dataclass

from sunlit.language.answerers.corpus import Corpus, Paragraph, Spot
from sunlit.language.answerers.protocol import Enquiry

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    question: str
    answer: str
    paragraphs: tuple[Paragraph, ...]
    gold: tuple[int, ...]
    """The paragraphs that support the answer. The first is the one put under review."""
    support: tuple[Spot, ...] = ()
    """The supporting sentences, where they are known."""
    kind: str = ""

    def enquiry(self) -> Enquiry:
        public = [number != self.gold[0] for number in range(len(self.paragraphs))]
        corpus = Corpus.of(self.paragraphs, public)
        return Enquiry(self.question, self.answer, corpus, retrieve=False)


def exact_match(reply: str, answer: str) -> bool:
    """HotpotQA's test: equal but for case, punctuation, articles and spacing."""
    return bool(reply) and _normalised(reply) == _normalised(answer)


def _normalised(text: str) -> list[str]:
    return _ARTICLE.sub(" ", text.lower().translate(_PUNCTUATION)).split()
