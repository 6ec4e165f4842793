"""Inductive link predictors, by name."""

from importlib import import_module
from typing import TYPE_CHECKING

from sunlit.errors import choose, require_extra

if TYPE_CHECKING:
    from sunlit.graph.predictors.protocol import Predictor

PREDICTORS = {
    "rulen": ("rulen", "RuleN"),
    "grail": ("grail", "GraIL"),
    "focused-grail": ("grail", "FocusedGraIL"),
    "nbfnet": ("nbfnet", "NBFNet"),
}
"""Each predictor's module and class. All but `rulen` need torch, so they load on demand."""


def predictor(name: str, relations: int) -> "Predictor":
    """An untrained predictor for graphs with so many relations."""
    module, kind = choose(PREDICTORS, name, "predictor")
    if module != "rulen":
        require_extra("neural", "torch", f"The predictor {name}")
    made: Predictor = getattr(import_module(f"{__name__}.{module}"), kind)(relations)
    return made
