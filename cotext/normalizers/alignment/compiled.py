"""What the compiled modules have in common."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk.

    numba's cache notices changes to a function's own file only, so a compiled function never
    calls one from another file.
    """
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """For helpers of inner loops, where a call would cost more than the work."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
