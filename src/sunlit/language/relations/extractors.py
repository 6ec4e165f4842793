"""The family of extractors, and their files."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from sunlit.errors import choose, require_extra
from sunlit.language.relations.mentions import LabelledPassage, RelationMention
from sunlit.progress import Progress
from sunlit.records import Span

if TYPE_CHECKING:
    from sunlit.language.names.tagging import Tagged
    from sunlit.weights import Arrays

_KIND = "relations 1"


class Extractor(Protocol):
    @property
    def relations(self) -> tuple[str, ...]: ...

    def extract(self, tagged: "Tagged", sentences: Sequence[Span]) -> list[RelationMention]:
        """The relations that the sentences state. Both ends of each lie in one sentence."""

    @classmethod
    def train(cls, passages: Sequence[LabelledPassage], seed: int, progress: Progress) -> Self: ...

    def stored(self) -> tuple[dict[str, Any], "Arrays"]: ...

    @classmethod
    def restore(cls, about: dict[str, Any], arrays: "Arrays") -> Self: ...


def _linear() -> type[Extractor]:
    from sunlit.language.relations.linear import LinearExtractor

    return LinearExtractor


def _hierarchical() -> type[Extractor]:
    require_extra("neural", "torch", "The extractor hrl")
    from sunlit.language.relations.hrl import HierarchicalExtractor

    return HierarchicalExtractor


EXTRACTORS: dict[str, Callable[[], type[Extractor]]] = {
    "default": _linear,
    "hrl": _hierarchical,
}


def shipped(name: str) -> Path:
    return choose(
        {each: Path(__file__).with_name(f"{each}.npz") for each in EXTRACTORS}, name, "extractor"
    )


def save(path: Path, name: str, extractor: Extractor) -> None:
    from sunlit import weights

    about, arrays = extractor.stored()
    weights.save(path, _KIND, {**about, "extractor": name}, arrays)


def load(path: Path) -> Extractor:
    from sunlit import weights

    about, arrays = weights.load(path, _KIND)
    return choose(EXTRACTORS, about["extractor"], "extractor")().restore(about, arrays)


loaded = lru_cache(maxsize=2)(load)
"""`load`, for a file that never changes."""
