"""Compiling hot loops with Numba."""

import contextlib
import logging
import pickle
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.runtime import rtsys

# Reordering sums lets loops vectorise. The flags that assume away NaN stay off: NaN means missing.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
_CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)  # a full disk, or a file that a crash cut short


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and release the GIL in it.

    Arrays are allocated by the caller and loops are written out: NumPy calls inside a kernel
    multiply its compile time, which the first run after installing has to wait for.
    """
    compiled = numba.njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy")(function)
    for cache in (_WritableCache, _InstalledCache):
        with contextlib.suppress(RuntimeError):  # Numba has no folder for it
            compiled._cache = cache(function)  # type: ignore[attr-defined]
            break
    return cast(Function, compiled)


class _QuickCache(FunctionCache):
    """Numba's own cache first imports its whole compiler, which is a quarter of our start-up."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that stored machine code needs
        try:
            return self._load_overload(signature, context)
        except _CACHE_FAULTS:
            with contextlib.suppress(OSError):
                self.flush()  # a damaged index would also stop the saving
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(*_CACHE_FAULTS):
            super().save_overload(signature, compiled)


class _InstalledLocator(InTreeCacheLocator):
    def ensure_cache_path(self) -> None:
        """The folder need not be writable."""


class _InstalledImplementation(CompileResultCacheImpl):
    _locator_classes = [_InstalledLocator]  # noqa: RUF012


class _InstalledCache(_QuickCache):
    """What was compiled while the installation could be written, as when an image was built."""

    _impl_class = _InstalledImplementation  # type: ignore[assignment]


class _WritableCache(_QuickCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        found = super().load_overload(signature, context)
        if found is None and not numba.config.CACHE_DIR:  # type: ignore[attr-defined]
            with contextlib.suppress(RuntimeError):
                return _InstalledCache(self._py_func).load_overload(signature, context)
        return found


class _Announcer(event.Listener):
    """Says once why a run is slow. Loading a kernel from disk is not compiling, and says nothing."""

    has_spoken = False

    def on_start(self, compiling: event.Event) -> None:
        dispatcher = compiling.data["dispatcher"]
        if not self.has_spoken and dispatcher.py_func.__module__.startswith("prososeg."):
            self.has_spoken = True
            logging.getLogger("prososeg").warning(
                "prososeg: first run: compiling for this processor takes a few seconds"
                if isinstance(dispatcher._cache, _WritableCache)
                else "prososeg: compiling takes a few seconds on every run; "
                "to keep the result, set NUMBA_CACHE_DIR to a folder that can be written"
            )

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
