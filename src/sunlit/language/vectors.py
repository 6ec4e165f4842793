"""Word vectors: WordLlama's table of 32,000 word pieces, read from inside its wheel.

The package itself is never imported, since that is slow, sets up logging and may download.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer
from tokenizers.models import Model

from sunlit.errors import MissingDependency

WIDTH = 256
"""The leading coordinates say the most, so any prefix of a vector is a vector too."""

# Anything longer is encoded data rather than a word.
_LONGEST_WORD = 40


@cache
def table() -> NDArray[np.float32]:
    """One row for each piece. The rarer a piece, the longer its vector."""
    stored = load_file(_inside_wheel("weights/l2_supercat_256.safetensors"))
    return stored["embedding.weight"].astype(np.float32)


@cache
def directions() -> NDArray[np.float32]:
    """`table()` at unit length, so that `of` and `by` count for as much as a rare word."""
    return _unit(table())


@lru_cache(maxsize=2**18)
def pieces(word: str) -> tuple[int, ...]:
    """The rows of `table()` that spell a word."""
    # Straight to the model, with the mark that opens a word: a quarter of the cost of `encode`.
    return tuple([piece.id for piece in _tokenizer().tokenize(f"▁{word[:_LONGEST_WORD]}")])


def piece_counts(texts: Iterable[str]) -> csr_array:
    """How often each text has each piece."""
    spelt = [np.fromiter(chain.from_iterable(map(pieces, t.split())), np.int32) for t in texts]
    columns = np.concatenate([np.empty(0, np.int32), *spelt])
    starts = np.cumsum([0, *map(len, spelt)])
    shape = len(spelt), len(table())
    counts = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
    counts.sum_duplicates()
    return counts


def embed(texts: Iterable[str]) -> NDArray[np.float32]:
    """The direction of the sum of each text's pieces; zero for a text without any."""
    return _unit(piece_counts(texts) @ table())


def _unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / lengths.clip(1e-9)[:, None])


@cache
def _tokenizer() -> Model:
    path = _inside_wheel("tokenizers/l2_supercat_tokenizer_config.json")
    model: Model = Tokenizer.from_file(str(path)).model
    return model


def _inside_wheel(name: str) -> Path:
    package = find_spec("wordllama")
    if package and package.origin and (path := Path(package.origin).parent / name).is_file():
        return path
    raise MissingDependency("The word vectors are missing. Install Sunlit again to restore them.")
