"""One self-contained HTML page on which to look at a segmentation and listen to it."""

import base64
import html
import io
import json
import struct
from collections.abc import Callable
from importlib import resources
from string import Template
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP, AudioSource, read_blocks
from prososeg.audio.samples import within_full_scale
from prososeg.cores import map_on_cores
from prososeg.errors import InputError
from prososeg.extraction import CUES, Speech, prosody
from prososeg.outputs.cuts import find_cuts
from prososeg.segmentation.segmenter import Segmenter, closed
from prososeg.transcript.text import direction_of, spaces_before

# MP3 at a constant bit rate is the one compact form that every browser plays and seeks in exactly.
_RATE = 16000
_BIT_RATE = 32000
_FRAME_SAMPLES = round(_RATE * FRAME_STEP)
_LISTENING_MARGIN = 0.1
_LONGEST_SECONDS = 12 * 3600  # the sound is one string in the page, and browsers limit a string's size


def to_report(
    speech: Speech, audio: AudioSource, segmenter: Segmenter, *, title: str, channel: int | None = None
) -> str:
    """The text of the page for `speech`, which was read from `audio`."""
    contours = speech.contours
    if contours is None:
        raise InputError(title, "the page needs audio")
    if contours.duration > _LONGEST_SECONDS:
        raise InputError(title, f"is too long for one page; the limit is {_LONGEST_SECONDS // 3600} hours")
    jobs: list[Callable[[], Any]] = [  # encoding the sound takes as long as all the rest
        lambda: _sound_and_peaks(audio, channel),
        lambda: _pitch_data(contours.pitch, prosody(speech).stylised_pitch) | _word_data(speech, segmenter),
    ]
    (sound, peaks), drawn = map_on_cores(lambda job: job(), jobs)
    cuts = find_cuts(speech.transcript, contours, _LISTENING_MARGIN)
    data = {
        "duration": contours.duration,
        "step": FRAME_STEP,
        "peaks": _base64(
            np.minimum(255 * peaks / max(float(np.percentile(peaks, 99.9)), 1e-4), 255).astype(np.uint8)
        ),
        "soundStarts": _rounded(cuts.starts, 3),
        "soundEnds": _rounded(cuts.ends, 3),
        **drawn,
    }
    return Template(_asset("page.html")).substitute(
        title=html.escape(title.encode(errors="replace").decode()),  # a file's name may not be UTF-8
        style=_asset("page.css"),
        script=_asset("timeline.js") + _asset("page.js"),
        # With no "<" in it, no word can close the script element.
        data=json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c"),
        sound=_base64(sound),
    )


def _word_data(speech: Speech, segmenter: Segmenter) -> dict[str, Any]:
    transcript, words = speech.transcript, speech.transcript.words
    probabilities, cues = segmenter.model.explain(speech)
    return {
        "language": transcript.language or "",
        "threshold": segmenter.cutoff,
        "texts": transcript.texts,
        "spaces": list(map(int, spaces_before(words))),
        "directions": list(map(direction_of, transcript.texts)),
        "starts": _rounded(transcript.starts, 3),
        "ends": _rounded(transcript.ends, 3),
        "speakers": speech.speakers.tolist(),
        "speakerNames": [name or "" for name in dict.fromkeys(word.speaker for word in words)],
        "probabilities": closed(probabilities),
        "cues": {cue: _rounded(cues.get(cue, np.zeros(len(words))), 2) for cue in CUES},
    }


def _pitch_data(raw: NDArray[np.float32], stylised: NDArray[np.float32]) -> dict[str, Any]:
    """Both contours as a byte a frame: 0 where unvoiced, else 1 to 255 along a logarithmic scale."""
    voiced = stylised[np.isfinite(stylised)]
    low, high = np.percentile(voiced, [0.5, 99.5]) * [0.85, 1.15] if len(voiced) else (75.0, 300.0)

    def levels(pitch: NDArray[np.float32]) -> str:
        heights = np.clip(np.log(pitch / low) / np.log(high / low), 0, 1)
        return _base64(np.nan_to_num(np.round(1 + 254 * heights)).astype(np.uint8))

    return {"pitchScale": [low, high], "rawPitch": levels(raw), "stylisedPitch": levels(stylised)}


def _sound_and_peaks(audio: AudioSource, channel: int | None) -> tuple[bytes, NDArray[np.float32]]:
    """The audio as MP3, and its greatest amplitude around each frame."""
    encoded, peaks, position = io.BytesIO(), [], 0
    rest = np.zeros(_FRAME_SAMPLES // 2, np.float32)
    with av.open(encoded, "w", format="mp3") as container:
        options = {"compression_level": "7"}
        stream = container.add_stream("libmp3lame", _RATE, options, layout="mono", bit_rate=_BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        for block in filter(len, read_blocks(audio, rate=_RATE, channel=channel)):
            frame = av.AudioFrame.from_ndarray(within_full_scale(block)[None], format="fltp", layout="mono")
            frame.sample_rate, frame.pts = _RATE, position
            position += len(block)
            container.mux(_encoded(stream, frame))
            samples = np.concatenate([rest, np.abs(block)])
            whole, rest = np.split(samples, [len(samples) - len(samples) % _FRAME_SAMPLES])
            peaks.append(whole.reshape(-1, _FRAME_SAMPLES).max(axis=1))
        container.mux(_encoded(stream, None))
    return encoded.getvalue(), np.concatenate([*peaks, [rest.max(initial=0)]])


def _encoded(stream: av.AudioStream, frame: av.AudioFrame | None) -> list[av.Packet]:
    """Packets whose first names the encoder's whole delay, so that the sound lines up with the timeline.

    The header takes the delay from that packet alone, but at this rate FFmpeg spreads it over two.
    """
    packets = stream.encode(frame)
    for packet in packets:
        if packet.pts == -stream.codec_context.initial_padding:
            skipped = packet.get_sidedata("skip_samples")
            skipped.update(struct.pack("<I6x", -packet.pts))
            packet.set_sidedata(skipped)
    return packets


def _asset(name: str) -> str:
    return (resources.files("prososeg.outputs") / "page" / name).read_text(encoding="utf-8")


def _base64(content: bytes | NDArray[np.uint8]) -> str:
    return base64.b64encode(bytes(content)).decode()


def _rounded(values: NDArray[np.floating], digits: int) -> list[float]:
    return np.round(values.astype(np.float64), digits).tolist()
