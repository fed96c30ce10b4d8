"""Labels of results: their order, and the descriptions that every variable carries."""

import re
from collections.abc import Iterable

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sensillum.arrays import Labels

_PLAIN_NUMBER = re.compile(r"[-+]?\d*\.?\d+")


def in_natural_order(labels: Iterable[str]) -> Labels:
    """Return the distinct labels, with numbers ordered by value, whatever order they came in.

    >>> in_natural_order(["u10", "u2", "u2", "0.25", "0.5", "-1"]).tolist()
    ['-1', '0.25', '0.5', 'u2', 'u10']
    """

    def key(label: str) -> tuple[float, list[str | float], str]:
        value = float(label) if _PLAIN_NUMBER.fullmatch(label) else np.inf
        parts = re.split(r"(\d+)", label)
        return value, [float(part) if i % 2 else part for i, part in enumerate(parts)], label

    return np.array(sorted(set(map(str, labels)), key=key), dtype=str)


def described(
    dimensions: str | tuple[str, ...], values: ArrayLike, long_name: str, units: str = "1"
) -> xr.Variable:
    """Wrap values with the attributes that every stored variable needs."""
    return xr.Variable(dimensions, np.asarray(values), {"units": units, "long_name": long_name})
