"""Compile an inner loop with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]


def compiled(function: Function) -> Function:
    """Compile at the first call on a machine, which takes a second or two, and cache the result.

    The compiled function releases the GIL, so that threads can share the work.
    """
    return cast(Function, numba.njit(nogil=True, cache=True, fastmath=True)(function))


def compiled_exactly(function: Function) -> Function:
    """Compile with no reordering or approximation of sums, which would break ties between scores.

    The compiled function releases the GIL, and is cached on disk for each type of its arguments.
    """
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
