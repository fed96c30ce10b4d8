"""Short names for array types, and arrays that suit vector instructions."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Labels = NDArray[np.str_]
Singles = NDArray[np.float32]


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike = float) -> NDArray[Any]:
    """Return zeros that start on a cache line, so that no vector load straddles two."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    room = np.zeros(length + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + length].view(dtype).reshape(shape)
