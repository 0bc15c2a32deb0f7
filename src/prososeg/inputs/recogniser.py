"""Recognising speech with faster-whisper, for audio that comes with no word times."""

import functools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from prososeg.cores import one_at_a_time
from prososeg.errors import InputError
from prososeg.files import StrPath
from prososeg.inputs.words import read_words
from prososeg.progress import track
from prososeg.transcript import Transcript

if TYPE_CHECKING:
    from prososeg.audio import AudioSource

DEFAULT_MODEL = "small"
_MODEL_ADVICE = "check the name and the connection, or give --asr-model a local folder"
_RATE = 16_000
_WINDOW = 600 * _RATE  # recognised at a time, which keeps memory flat
_STEP = _RATE // 2

Samples = NDArray[np.float32]


def recognise(
    audio: AudioSource,
    *,
    model: StrPath | None = None,
    language: str | None = None,
    channel: int | None = None,
) -> Transcript:
    """Recognise `audio` with a faster-whisper model: a size, a hub name or a converted folder."""
    from prososeg.audio import read_blocks

    name = os.fspath(audio) if isinstance(audio, str | os.PathLike) else "audio"

    def recognised() -> Iterator[dict[str, Any]]:
        nonlocal language
        for offset, samples in windows(read_blocks(audio, rate=_RATE, channel=channel)):
            whisper = _load(os.fspath(model or DEFAULT_MODEL), name)
            spoken = {"jv": "jw"}.get(language or "", language)  # Whisper's own code for Javanese
            if spoken and spoken not in whisper.supported_languages:
                raise InputError(model or DEFAULT_MODEL, f"does not recognise the language {language!r}")
            found, info = whisper.transcribe(samples, language=spoken, word_timestamps=True, vad_filter=True)
            for segment in found:
                language = language or info.language
                times = [(round(offset + w.start, 3), round(offset + w.end, 3)) for w in segment.words]
                words = [(w.word, *time, w.probability) for w, time in zip(segment.words, times, strict=True)]
                yield {"text": segment.text if words else "", "words": words}

    segments = list(track(recognised(), "Recognising"))
    words = read_words({"segments": segments}, warn=False).words
    return Transcript(words, language=language, source=name)


def windows(blocks: Iterable[Samples], size: int = _WINDOW) -> Iterator[tuple[float, Samples]]:
    """Gather blocks into windows with their start times, cut at the quietest place in the last tenth."""
    waiting: list[Samples] = []
    count = start = 0
    for block in blocks:
        waiting.append(block)
        count += len(block)
        while count > size:
            samples = np.concatenate(waiting)
            steps = max(size // 10 // _STEP, 1)
            tail = samples[size - steps * _STEP : size].reshape(steps, _STEP)
            cut = size - (steps - int(np.square(tail).sum(axis=1).argmin())) * _STEP + _STEP // 2
            yield start / _RATE, samples[:cut]
            waiting, count, start = [samples[cut:]], count - cut, start + cut
    if count:
        yield start / _RATE, np.concatenate(waiting)


@one_at_a_time
@functools.lru_cache(maxsize=1)
def _whisper_model(model: str) -> Any:
    from faster_whisper import WhisperModel

    return WhisperModel(model, device="cpu", compute_type="int8")


def _load(model: str, audio_name: str) -> Any:
    try:
        return _whisper_model(model)
    except ImportError as error:
        cause = (
            "has no word times; give them with --words, or add the recogniser: pip install 'prososeg[asr]'"
        )
        raise InputError(audio_name, cause) from error
    except Exception as error:  # the hub's client and CTranslate2 each have errors of their own
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        is_unconverted = Path(model).is_dir() or "model.bin" in reason
        advice = "convert it with ct2-transformers-converter" if is_unconverted else _MODEL_ADVICE
        raise InputError(model, f"cannot be loaded as a faster-whisper model ({reason}); {advice}") from error
