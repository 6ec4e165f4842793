"""The family of taggers, and their files."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from sunlit.errors import choose

if TYPE_CHECKING:
    from sunlit.language.names.network import TaggerNetwork
    from sunlit.language.names.tagging import Tagged
    from sunlit.weights import Arrays

TAGGERS = {"default": Path(__file__).with_name("names.npz")}
"""The file of each tagger that ships."""


class Tagger(Hashable, Protocol):
    """Finds the names in a text. It can key a cache, and be sent to a worker."""

    def tag(self, text: str) -> "Tagged": ...


@dataclass(frozen=True, slots=True)
class NetworkTagger:
    """The convolutional network in a file that never changes. It is read on first use."""

    path: Path

    def tag(self, text: str) -> "Tagged":
        from sunlit.language.names.tagging import tag_with

        return tag_with(_network(self.path), text)


def shipped(name: str) -> Path:
    return choose(TAGGERS, name, "tagger")


def save(path: Path, arrays: "Arrays") -> None:
    from sunlit import weights
    from sunlit.language.names.network import KIND

    weights.save(path, KIND, {}, arrays)


def load(path: Path) -> "TaggerNetwork":
    """The network in a file that `train names` wrote."""
    from sunlit.language.names.network import TaggerNetwork

    return TaggerNetwork.load(path)


_network = lru_cache(maxsize=2)(load)

DEFAULT: Tagger = NetworkTagger(shipped("default"))
tag = DEFAULT.tag
