"""Running one function over a corpus's recordings."""

import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from prososeg.errors import ProsoSegWarning
from prososeg.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")
_WARNINGS_SHOWN = 3


def each_recording(
    function: Callable[[Item], Result], items: Sequence[Item], description: str
) -> list[Result]:
    """`map` on all cores, under a progress bar. The first few warnings are shown and the rest counted."""
    with warnings.catch_warnings(record=True) as caught:
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            results = list(track(pool.map(function, items), description, len(items)))
        finally:
            pool.shutdown(cancel_futures=True)
    for warning in caught[:_WARNINGS_SHOWN]:
        warnings.warn(warning.message, stacklevel=2)
    if len(caught) > _WARNINGS_SHOWN:
        warnings.warn(f"and {len(caught) - _WARNINGS_SHOWN} more, about other recordings", ProsoSegWarning, 2)
    return results
