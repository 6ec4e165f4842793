"""How a mosaic check is to be run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sunlit.errors import BadInput, choose
from sunlit.graph.predictors import PREDICTORS, predictor
from sunlit.graph.predictors.training import PredictorTrainer, learn
from sunlit.language.answerers import ANSWERERS, answerer
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.rules import WrittenRule, starting_rules
from sunlit.progress import Progress, quietly


@dataclass(frozen=True, slots=True)
class MosaicOptions:
    """The evaluators, limits and rules of one mosaic check."""

    models: Sequence[str] = ()
    """The evaluators for this check: predictors and answerers together."""
    defaults: Sequence[str] = ()
    """Stand in for a kind that `models` lacks. Failing those, `rulen` and `lexical` do."""
    limits: Limits = field(default_factory=Limits)
    below: float | None = None
    """Cut a triple only until its exposure is under this, and not right down to public."""
    thorough: bool = False
    """Cut more of a triple's surroundings, against predictors that were not tried."""
    rules: Sequence[WrittenRule] = field(default_factory=starting_rules)
    endpoint: str | None = None
    allow_remote: bool = False
    seed: int = 0
    learn: PredictorTrainer = learn
    """Gives a predictor that is trained on the public graph."""
    progress: Progress = quietly

    def __post_init__(self) -> None:
        for name in (*self.models, *self.defaults):
            choose({**PREDICTORS, **ANSWERERS}, name.partition(":")[0], "model")
        if self.below is not None and self.thorough:
            raise BadInput("A cut is either thorough, or only to below an exposure. Choose one.")
        if self.below is not None and not 0 < self.below <= 1:
            raise BadInput("The exposure to cut below is above 0 and at most 1.")

    @property
    def predictors(self) -> list[str]:
        return _predictors(self.models) or _predictors(self.defaults) or ["rulen"]

    @property
    def answerers(self) -> list[str]:
        return _answerers(self.models) or _answerers(self.defaults) or ["lexical"]


def usable_evaluators(names: Iterable[str]) -> list[str]:
    """The predictors and answerers that these names give, each shown to load on this machine.

    Paths are made absolute, so that the names can be stored and used from any folder.
    """
    options = MosaicOptions([name.strip() for name in names if name.strip()])
    answerers = [_anchored(name) for name in options.answerers]
    for name in options.predictors:
        predictor(name, relations=1)
    for name in answerers:
        answerer(name)
    return [*options.predictors, *answerers]


def _anchored(name: str) -> str:
    kind, colon, models = name.partition(":")
    paths = ((each, Path(each).expanduser()) for each in models.strip().split("+") if each)
    anchored = (str(path.absolute()) if path.exists() else each for each, path in paths)
    return f"{kind.strip().lower()}{colon}{'+'.join(anchored)}"


def _predictors(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name.lower() for name in names if name.lower() in PREDICTORS))


def _answerers(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name for name in names if name.lower() not in PREDICTORS))
