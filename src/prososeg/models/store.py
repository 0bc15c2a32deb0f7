"""What a model is, and the model file: a zip archive of `model.json` and the files that it names.

Nothing in it is code. The shipped models are the same files in folders.
"""

import functools
import importlib
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from prososeg.audio import PitchRange
from prososeg.cores import one_at_a_time
from prososeg.errors import InputError
from prososeg.extraction import DEFINITIONS_VERSION, Speech
from prososeg.files import StrPath, replacing

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped"
SHIPPED_NAMES = ("default", "paper")
_INDEX = "model.json"
_CLASSES = {"stumps": ("stumps", "StumpModel"), "default": ("default", "DefaultModel")}


class Prediction(NamedTuple):
    """For each word, the probability that a sentence ends there, and that it is then a question."""

    probabilities: NDArray[np.floating]
    questions: NDArray[np.floating] | None = None

    def is_question(self, word: int) -> bool:
        return self.questions is not None and bool(self.questions[word] > 0.5)


class Explanation(NamedTuple):
    probabilities: NDArray[np.floating]
    cues: Mapping[str, NDArray[np.floating]]
    """How far each kind of evidence moves each word's log-odds."""


class Model(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def threshold(self) -> float:
        """The probability from which a boundary is called, as chosen on development data."""

    @property
    def pitch_range(self) -> PitchRange:
        """The range in which to track a recording's pitch: that of the training data."""

    def predict(self, speech: Speech) -> Prediction: ...

    def explain(self, speech: Speech) -> Explanation: ...

    def to_parts(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Everything needed to apply the model: data for `model.json`, and other files by name."""


class _Index(msgspec.Struct):
    prososeg_format: int
    definitions: int = 0
    kind: str = ""
    model: dict[str, Any] = {}


def load_model(source: StrPath | Model = "default") -> Model:
    """Load "default", "paper" or a model file. A model already loaded is returned as it is."""
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "predict"):
            raise InputError(
                "model", f"expected a name, a path or a loaded model, not {type(source).__name__}"
            )
        return source
    if source in SHIPPED_NAMES:
        return _load_shipped(str(source))
    path = Path(source)
    try:
        if path.is_dir():
            return _read(path, lambda name: (path / name).read_bytes())
        with zipfile.ZipFile(path) as archive:
            return _read(path, archive.read)
    except (zipfile.BadZipFile, zlib.error, FileNotFoundError, LookupError, TypeError, ValueError) as error:
        missing = f"no such model; give {', '.join(SHIPPED_NAMES)} or a model file"
        raise InputError(
            path, "is not a prososeg model, or is damaged" if path.exists() else missing
        ) from error
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror or error})") from error


@one_at_a_time
@functools.cache
def _load_shipped(name: str) -> Model:
    return load_model(SHIPPED / name)


def _read(path: Path, read: Callable[[str], bytes]) -> Model:
    index = msgspec.json.decode(read(_INDEX), type=_Index)
    if index.prososeg_format > FORMAT_VERSION or index.definitions > DEFINITIONS_VERSION:
        raise InputError(path, "was made by a newer prososeg; upgrade to use it")
    module, name = _CLASSES[index.kind]  # imported on demand: only the default model needs ONNX Runtime
    return getattr(importlib.import_module(f"prososeg.models.{module}"), name).from_parts(index.model, read)


def save_model(model: Model, path: StrPath, *, as_folder: bool = False) -> None:
    """Write a model file. The same model always gives the same bytes."""
    data, files = model.to_parts()
    files = files | {
        _INDEX: msgspec.json.encode(_Index(FORMAT_VERSION, DEFINITIONS_VERSION, model.kind, data))
    }
    if as_folder:
        for name, content in files.items():
            with replacing(Path(path) / name) as temporary:
                temporary.write_bytes(content)
        return
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in files.items():
            packing = zipfile.ZIP_DEFLATED if name.endswith(".json") else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), content, packing)
