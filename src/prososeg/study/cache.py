"""Results kept between runs, under keys made of content, settings and the code that computed them."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import platformdirs

from prososeg.errors import InputError
from prososeg.files import StrPath, replacing

_PACKAGE = Path(__file__).parent.parent


def cache_folder() -> Path:
    return Path(os.environ.get("PROSOSEG_CACHE") or platformdirs.user_cache_path("prososeg") / "study")


def digest(*parts: object) -> str:
    """A key for arrays, and for values whose repr tells them apart."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.tolist() if part.dtype == object else hashlib.sha256(part.tobytes()).digest()
        hasher.update(repr(part).encode() + b"\0")
    return hasher.hexdigest()[:32]


def file_digest(path: StrPath | None) -> str | None:
    if path is None:
        return None
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def code_digest() -> str:
    """A key for the package's source, and the weights that find speakers."""
    return digest(*map(file_digest, sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.npz")])))


def cached[T](
    name: str,
    compute: Callable[[], T],
    save: Callable[[T, Path], object],
    load: Callable[[Path], T],
    is_complete: Callable[[], bool] = lambda: True,
) -> T:
    """The entry `name`, computed if need be. A damaged entry or an unwritable cache only costs time."""
    path = cache_folder() / name
    with contextlib.suppress(Exception):  # whatever the reason that it cannot be read
        return load(path)
    value = compute()
    if is_complete():
        with contextlib.suppress(InputError, OSError), replacing(path) as temporary:
            save(value, temporary)
    return value
