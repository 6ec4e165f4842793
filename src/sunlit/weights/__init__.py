"""Saving and loading models as arrays and JSON. Loading one runs no code from it."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from sunlit.errors import BadInput, NotFound

Arrays = dict[str, NDArray[Any]]

_ABOUT = "about.json"


def save(
    path: Path,
    kind: str,
    about: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    *,
    compress: bool = True,
) -> None:
    """Write one file, whole or not at all. `kind` names the model and its layout's version."""
    header = json.dumps({"kind": kind, "about": about}).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, "model.npz")
        write = np.savez_compressed if compress else np.savez
        write(draft, allow_pickle=False, **{_ABOUT: np.frombuffer(header, np.uint8), **arrays})
        draft.replace(path)


def load(path: Path, kind: str) -> tuple[dict[str, Any], Arrays]:
    if not path.is_file():
        raise NotFound(f"There is no model at {path}.")
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        header = json.loads(arrays.pop(_ABOUT).tobytes())
    except (BadZipFile, ValueError, KeyError, TypeError, EOFError):
        raise BadInput(f"{path} is not a model that Sunlit saved.") from None
    if header["kind"] != kind:
        raise BadInput(f"{path} holds the model {header['kind']!r}, not {kind!r}.")
    return header["about"], arrays
