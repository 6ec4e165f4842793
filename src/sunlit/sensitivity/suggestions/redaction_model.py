"""Everything that suggestions learn from a team's redactions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sunlit import weights
from sunlit.language.names.taggers import DEFAULT, Tagger
from sunlit.records import Record, Suggestion
from sunlit.sensitivity.suggestions.kinds import united
from sunlit.sensitivity.suggestions.lessons import Lesson
from sunlit.sensitivity.suggestions.paragraphs import ParagraphModel
from sunlit.sensitivity.suggestions.spans import SpanModel
from sunlit.wording import count

_KIND = "suggestions 1"


@dataclass(frozen=True, slots=True)
class RedactionModel:
    """The models of which phrases and which paragraphs a team redacts."""

    spans: SpanModel | None = None
    paragraphs: ParagraphModel | None = None

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], seed: int = 0, tagger: Tagger = DEFAULT) -> Self:
        return cls(SpanModel.fit(lessons, seed, tagger), ParagraphModel.fit(lessons, seed))

    @property
    def basis(self) -> str:
        """What they rest on, as a sentence; empty if nothing was learnt."""
        models = (self.spans, "redacted phrase"), (self.paragraphs, "redacted paragraph")
        sources = [count(int(model.examples), noun) for model, noun in models if model]
        return f"Suggestions learnt from {' and '.join(sources)}." if sources else ""

    def revise(
        self, record: Record, suggested: Sequence[Suggestion], tagger: Tagger = DEFAULT
    ) -> list[Suggestion]:
        """`suggest(record)` as the team would have it, given the tagger that was learnt with.

        Only a whole paragraph may overlap another suggestion.
        """
        if self.spans:
            suggested = united(self.spans.revise(tagger.tag(record.content), suggested))
        return [*suggested, *(self.paragraphs.find(record) if self.paragraphs else ())]

    def save(self, path: Path) -> None:
        models = {"spans": self.spans, "paragraphs": self.paragraphs}
        arrays = {
            f"{name}.{field}": array
            for name, model in models.items()
            for field, array in (model._asdict() if model else {}).items()
        }
        weights.save(path, _KIND, {}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = weights.load(path, _KIND)[1]
        spans, paragraphs = (
            {key.removeprefix(name): array for key, array in arrays.items() if key.startswith(name)}
            for name in ("spans.", "paragraphs.")
        )
        return cls(
            SpanModel(**spans) if spans else None,
            ParagraphModel(**paragraphs) if paragraphs else None,
        )
