"""The decorator for hot loops."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")

# No kernel is passed to another as a value, and the wrapper for that takes a tenth of compiling.
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}
_OPTIONS = {"cache": True, "nogil": True, **_COMMON}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, cache on disk, and let other threads run meanwhile.

    Kernels that call each other must share a file: numba's cache does not notice an edit to a
    callee in another one, and would return the old numbers.
    """
    return cast(Callable[P, R], numba.njit(**_OPTIONS)(function))


def reordered_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """As `kernel`, but sums may be reordered and fused so that they vectorise. NaN stays NaN."""
    return cast(Callable[P, R], numba.njit(**_OPTIONS, fastmath={"reassoc", "contract"})(function))


def threaded_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """As `kernel`, with `prange` loops shared among numba's threads."""
    loops_only = dict.fromkeys(("numpy", "reduction", "setitem", "stencil", "fusion"), False)
    return cast(Callable[P, R], numba.njit(**_OPTIONS, parallel=loops_only)(function))


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a piece of a kernel into its callers, so that their loops still vectorise."""
    compiled = numba.njit(**_COMMON, forceinline=True, fastmath={"contract"})(function)
    return cast(Callable[P, R], compiled)


def finite_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """As `reordered_kernel`, for finite values and no allocation.

    Searches for a maximum then vectorise too, and views of arrays cost no reference counts.
    """
    flags = {"reassoc", "contract", "nnan", "nsz"}
    return cast(
        Callable[P, R],
        numba.njit(**_OPTIONS, fastmath=flags, forceinline=True, _nrt=False)(function),
    )
