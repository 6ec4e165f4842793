"""How a mosaic check is to be run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sunlit.errors import BadInput, choose
from sunlit.graph.predictors import PREDICTORS
from sunlit.language.answerers import ANSWERERS
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.graph.rules import WrittenRule, starting_rules
from sunlit.progress import Progress, quietly


@dataclass(frozen=True, slots=True)
class Options:
    models: Sequence[str] = ()
    """Predictors and answerers together. A kind that is not named keeps its default."""
    limits: Limits = field(default_factory=Limits)
    below: float | None = None
    """Cut a triple only until its exposure is under this, and not right down to public."""
    thorough: bool = False
    """Cut more of a triple's surroundings, against predictors that were not tried."""
    rules: Sequence[WrittenRule] = field(default_factory=starting_rules)
    endpoint: str | None = None
    allow_remote: bool = False
    seed: int = 0
    folder: Path | None = None
    """Where trained predictors are kept."""
    progress: Progress = quietly

    def __post_init__(self) -> None:
        for name in self.models:
            choose({**PREDICTORS, **ANSWERERS}, name.partition(":")[0], "model")
        if self.below is not None and self.thorough:
            raise BadInput("A cut is either thorough, or only to below an exposure. Choose one.")
        if self.below is not None and not 0 < self.below <= 1:
            raise BadInput("The exposure to cut below is above 0 and at most 1.")

    @property
    def predictors(self) -> list[str]:
        named = (name.lower() for name in self.models if name.lower() in PREDICTORS)
        return list(dict.fromkeys(named)) or ["rulen"]

    @property
    def answerers(self) -> list[str]:
        named = (name for name in self.models if name.lower() not in PREDICTORS)
        return list(dict.fromkeys(named)) or ["lexical"]
