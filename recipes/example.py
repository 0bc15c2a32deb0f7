"""Make the bundled example: synthetic speech from Piper's LJSpeech voice, timed by PocketSphinx.

Run: pip install piper-tts pocketsphinx huggingface_hub praatio && python recipes/example.py
"""

import json
import re
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from pocketsphinx import Decoder
from praatio import textgrid

from prososeg.audio import read_blocks

FOLDER = Path(__file__).parent.parent / "src" / "prososeg" / "example"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RATE = 16000
SENTENCES = [
    "This voice was made by a computer.",
    "When people talk, they do not say where one sentence ends and the next begins.",
    "How can a listener tell?",
    "The pitch falls, the last word slows down, and there is often a short pause.",
    "The words themselves help too.",
    "Together they are enough to find the sentences again.",
]


def synthesise() -> np.ndarray:
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))
    parts = [np.zeros(RATE // 4, np.float32)]
    for chunk in voice.synthesize(" ".join(SENTENCES)):
        parts += [*read_blocks((chunk.audio_float_array, chunk.sample_rate)), np.zeros(RATE // 2, np.float32)]
    samples = np.concatenate(parts)
    return (samples * 20000 + np.random.default_rng(0).normal(0, 10, len(samples))).astype(np.int16)


def align(samples: np.ndarray) -> dict[str, list[tuple[float, float, str]]]:
    decoder = Decoder(samprate=RATE, bestpath=False)

    def listen() -> None:
        decoder.start_utt()
        decoder.process_raw(samples.tobytes(), full_utt=True)
        decoder.end_utt()

    def timed(unit) -> tuple[float, float, str]:
        return unit.start / 100, (unit.start + unit.duration) / 100, re.sub(r"\(\d\)", "", unit.name)

    decoder.set_align_text(" ".join(re.findall(r"\w+", " ".join(SENTENCES).lower())))
    listen()
    decoder.set_alignment()
    listen()
    tiers = {"words": [], "phones": []}
    for word in decoder.get_alignment():
        if word.name[0].isalpha():
            tiers["words"].append(timed(word))
            tiers["phones"] += map(timed, word)
    return tiers


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    samples = synthesise()
    with av.open(FOLDER / "talk.opus", "w") as file:
        stream = file.add_stream("libopus", rate=RATE, layout="mono", bit_rate=24000)
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    tiers = align(samples)
    grid = textgrid.Textgrid()
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, len(samples) / RATE))
    grid.save(str(FOLDER / "talk.TextGrid"), "short_textgrid", includeBlankSpaces=True)
    words = [{"word": f" {text}", "start": start, "end": end} for start, end, text in tiers["words"]]
    (FOLDER / "talk.json").write_text(json.dumps({"language": "en", "segments": [{"words": words}]}) + "\n")
    (FOLDER / "talk.txt").write_text("\n".join(SENTENCES) + "\n")


if __name__ == "__main__":
    main()
