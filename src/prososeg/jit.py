"""Compiling hot loops with Numba."""

import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. The flags that assume away NaN stay off: NaN means missing.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and release the GIL in it.

    Arrays are allocated by the caller and loops are written out: NumPy calls inside a kernel
    multiply its compile time, which the first run after installing has to wait for.
    """
    compiler = functools.partial(numba.njit, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
    try:
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, compiler()(function))


class _Announcer(event.Listener):
    """Says once why a run is slow. Loading a kernel from disk is not compiling, and says nothing."""

    has_spoken = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.has_spoken and compiling.data["dispatcher"].py_func.__module__.startswith("prososeg."):
            self.has_spoken = True
            logging.getLogger("prososeg").warning(
                "prososeg: first run: compiling for this processor takes a few seconds"
            )

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
