"""Sentences from speech: audio and word timings in, sentences out."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from prososeg.api import contours, features, segment
    from prososeg.errors import InputError, ProsoSegError, ProsoSegWarning
    from prososeg.models import load_model
    from prososeg.outputs import SubtitleLimits, render
    from prososeg.segmentation.stream import Stream
    from prososeg.transcript import Segmentation, Sentence, Word

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "ProsoSegError",
    "ProsoSegWarning",
    "Segmentation",
    "Sentence",
    "Stream",
    "SubtitleLimits",
    "Word",
    "contours",
    "features",
    "load_model",
    "render",
    "segment",
]

# ONNX Runtime otherwise reports its use to Microsoft, and keeps an identifier in the user's home.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = ("errors", "transcript", "models", "api", "outputs", "segmentation.stream")


def _imported(name: str) -> Any:
    """Import on first use, so that the command line can start without NumPy and Numba."""
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"prososeg.{home}"), name, None):
                return found
    raise AttributeError(f"module 'prososeg' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name
    __getattr__ = _imported


def __dir__() -> list[str]:
    return __all__
