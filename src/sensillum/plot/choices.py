"""Checking which part of a result a main panel is asked to show."""

from collections.abc import Iterable
from numbers import Integral

import xarray as xr

from sensillum._utils.errors import InputError, suggestion


def chosen(kind: str, wanted: object, present: Iterable[str]) -> str:
    """Return the name asked for or, if that is None, the first."""
    names = list(present)
    if wanted is None:
        return names[0]
    if str(wanted) not in names:
        raise InputError(f"The result has no {kind} {wanted!r}. {suggestion(str(wanted), names)}")
    return str(wanted)


def position(kind: str, wanted: int, among: xr.DataArray) -> int:
    if not isinstance(wanted, Integral) or not -len(among) <= wanted < len(among):
        raise InputError(f"{kind} must be a position from 0 to {len(among) - 1}, not {wanted!r}.")
    return wanted
