"""Compiles numeric inner loops with numba, which takes half a second to load."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiled on first use and kept on disk. It releases the GIL, so threads use every core."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # Nowhere to keep it, as in a read-only container.
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))
