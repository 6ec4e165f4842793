"""Sensitivity review: find what is sensitive, order the work, release without leaks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sunlit.errors import BadInput, SunlitError

if TYPE_CHECKING:
    from sunlit.sensitivity.estimator import SensitivityClassifier
    from sunlit.workers.cluster import Cluster
    from sunlit.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["BadInput", "Cluster", "SensitivityClassifier", "SunlitError", "Workspace"]

# Loaded on first use, so that `sunlit --help` waits for no database or numerical library.
_HOMES = {
    "Cluster": "sunlit.workers.cluster",
    "SensitivityClassifier": "sunlit.sensitivity.estimator",
    "Workspace": "sunlit.workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sunlit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
