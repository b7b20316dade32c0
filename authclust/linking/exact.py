"""Compile an inner loop with Numba, and keep its arithmetic exactly NumPy's."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled_exactly(function: Function) -> Function:
    """Compile with no reordering or approximation of sums, which would break ties between scores.

    The compiled function releases the GIL, and is cached on disk for each type of its arguments.
    """
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
