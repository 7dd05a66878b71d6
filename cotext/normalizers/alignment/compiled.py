"""What the compiled modules have in common."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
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
    # numba unpickles a cache's index before it checks that it is current, which fails once a type
    # in it has been renamed. The index is named after the function, so each source gets its own.
    function.__qualname__ += f"_{zlib.crc32(Path(inspect.getfile(function)).read_bytes()):08x}"
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """For helpers of inner loops, where a call would cost more than the work."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
