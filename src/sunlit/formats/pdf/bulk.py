"""Calling pdfium for each of thousands of characters or objects, without a loop in Python.

These calls are most of the time that a page takes. Dropping ctypes' argument conversion makes
each about three times faster.
"""

from collections import deque
from collections.abc import Iterable
from ctypes import PYFUNCTYPE, c_int, c_void_p, cast
from functools import cache
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Handle = c_void_p

_ROWS = 2048


def handle(thing: Any) -> Handle:
    return cast(thing.raw, c_void_p)


def numbers(function: Any, *arguments: Iterable[Any]) -> NDArray[np.int64]:
    """What `function` returns for each row of arguments."""
    return np.fromiter(map(_bare(_address(function), c_int), *arguments), np.int64)


def handles(function: Any, owner: Handle, indexes: Iterable[int]) -> list[int]:
    """The address of each numbered thing that `owner` holds, or 0."""
    found = map(_bare(_address(function), c_void_p), repeat(owner), indexes)
    return [address or 0 for address in found]


def quads(
    function: Any, count: int, dtype: DTypeLike, *arguments: Iterable[Any], by: int = 4
) -> NDArray[Any]:
    """Up to four values that `function` writes, `by` that many pointers: one for a struct."""
    call = _bare(_address(function), c_int)
    buffer, pointers = _buffer(np.dtype(dtype))
    result = np.empty((count, 4), dtype)
    remaining = [iter(each) for each in arguments]
    for start in range(0, count, _ROWS):
        rows = min(_ROWS, count - start)
        buffer[:rows] = 0
        taken = [islice(each, rows) for each in remaining]
        deque(map(call, *taken, *pointers[:by]), maxlen=0)
        result[start : start + rows] = buffer[:rows]
    return result


def _address(function: Any) -> int | None:
    return cast(function, c_void_p).value


@cache
def _bare(address: int, result: Any) -> Any:
    function = PYFUNCTYPE(result)(address)
    function.argtypes = None  # type: ignore[assignment]
    return function


@cache
def _buffer(dtype: np.dtype[Any]) -> tuple[NDArray[Any], list[list[c_void_p]]]:
    buffer = np.zeros((_ROWS, 4), dtype)
    cells = range(buffer.ctypes.data, buffer.ctypes.data + buffer.nbytes, dtype.itemsize)
    return buffer, [[c_void_p(cell) for cell in cells[column::4]] for column in range(4)]
