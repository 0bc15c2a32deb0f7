"""Fit the small network that describes voices, on the corpus's train split.

    python -m recipes.speakers

The corpus has few speakers, so each is played at five speeds that count as five people, through
simulated microphones, noise and telephone lines. Two stretches of one voice are pulled together and
those of other voices pushed apart. The two often have different backgrounds, so that music or noise
that starts makes no new speaker.
"""

import argparse
import collections
from pathlib import Path

import numpy as np
import torch

from prososeg import audio, inputs, speakers
from prososeg.progress import track
from prososeg.speakers import voices
from recipes import noises

SPEEDS = (0.84, 0.92, 1.0, 1.09, 1.19)
ROWS_A_SPEAKER = 90000
HIDDEN = 128
VOICES_A_BATCH, CROP, WORD = 64, 64, 16  # the last two in rows
LINES = 2  # groups in a batch that share a microphone and a room


def gather(manifest):
    """Return {(speaker, speed): speech rows}, a row being its spectrum, pitch and voicing."""
    gathered = collections.defaultdict(list)
    recordings = [each for each in inputs.read_manifest(manifest) if each.split == "train"]
    rng = np.random.default_rng(0)
    for index in track(rng.permutation(len(recordings)), "Measuring"):
        recording = recordings[index]
        if sum(map(len, gathered.get((recording.speaker, 1.0), []))) > ROWS_A_SPEAKER:
            continue
        turns = inputs.read_turns(recording.speakers) if recording.speakers else None
        transcript = speakers.assign_speakers(inputs.read_words(recording.words), None, turns=turns)
        names = np.array([speaker_name(recording, word) for word in transcript.words])
        samples = np.concatenate(list(audio.read_blocks(recording.audio)))
        for speed in SPEEDS:
            clean, noisy = (
                audio.analyse((sound, round(16000 * speed)))
                for sound in (samples, noises.changing(samples, rng))
            )
            words = [
                word._replace(start=word.start / speed, end=word.end / speed) for word in transcript.words
            ]
            rows, owners = voices.speech_rows(type(transcript)(tuple(words)), clean)
            for contours in (clean, noisy):
                table = np.column_stack([contours.spectrum, contours.pitch[::2], contours.voicing[::2]])
                for name in np.unique(names).tolist():
                    gathered[name, speed].append(table[rows[names[owners] == name]].astype(np.float16))
    return {key: np.concatenate(parts) for key, parts in gathered.items()}


def speaker_name(recording, word):
    """Names with a slash are voices within one programme, which may be anybody's in another."""
    if word.speaker:
        return f"interview/{recording.id}/{word.speaker}"
    return f"broadcast/{recording.id}/" if recording.genre == "broadcast" else recording.speaker


def may_be_one_person(keys):
    """Pairs of voices that must not be pushed apart: unnamed people in different programmes."""
    parts = [(*f"{name}//".split("/")[:2], speed) for name, speed in keys]
    return np.array([[a[0] == b[0] and a[1] != b[1] and a[2] == b[2] for b in parts] for a in parts])


def colouring(rng, shape, depth):
    """Smooth random frequency responses, in natural-log power."""
    orders = np.arange(1, 9)
    cosines = np.cos(np.pi * orders[:, None] * np.linspace(0, 1, audio.BANDS))
    return (depth * rng.standard_normal((*shape, len(orders))) / orders**0.7 @ cosines).astype(np.float32)


def noise_like(bands, rng):
    """The powers of a steady noise."""
    flutter = np.linspace(0.7, 0.3, audio.BANDS, dtype=np.float32)
    return np.exp(flutter * rng.standard_normal(bands.shape, np.float32))


def with_own_noise(bands, rng):
    """Give half of the stretches, shaped as for `degrade`, a noise of their own."""
    each = (*bands.shape[:2], 1, 1)
    level = bands.max(axis=-1).mean(axis=(1, 2), keepdims=True)[..., None] - rng.uniform(3, 8, each)
    shape = colouring(rng, each[:-1], 0.7) + rng.uniform(-0.6, 1.5, each) * np.linspace(-1, 1, audio.BANDS)
    gains = np.exp(level + shape) * (rng.random(each) < 0.5)
    return np.log(np.exp(bands) + gains.astype(np.float32) * noise_like(bands, rng))


def degrade(bands, rng):
    """Pass spectra shaped (voices, 2, rows, bands) through one room and line."""
    count = len(bands)
    level = bands.max(axis=-1).mean(axis=(1, 2))[:, None, None, None]
    power = np.exp(bands - level + colouring(rng, (count, 1, 1), 0.25) + colouring(rng, (count, 2, 1), 0.1))
    if rng.random() < 0.25:
        decay, share = rng.uniform(0.3, 0.7), rng.uniform(0.05, 0.5)
        delays = np.arange(CROP)[:, None] - np.arange(CROP)
        power += np.where(delays > 0, share * decay ** np.abs(delays), 0).astype(np.float32) @ power
    if rng.random() < 0.4:
        power += noise_like(bands, rng) * np.exp(colouring(rng, (), 1.0) - rng.uniform(4, 9))
    response = colouring(rng, (), 0.6)
    if rng.random() < 0.3:
        response -= np.clip((audio.BAND_CENTRES - rng.uniform(3400, 4000)) / 40, 0, 25)
        response -= rng.choice([0, 4]) * np.log(np.maximum(rng.uniform(150, 350) / audio.BAND_CENTRES, 1))
    return np.log(power + 1e-20) + response


def batch(tables, chosen, rng):
    crops = np.array(
        [
            [tables[voice][start : start + CROP] for start in rng.integers(len(tables[voice]) - CROP, size=2)]
            for voice in chosen
        ]
    ).astype(np.float32)
    for group in np.split(crops, LINES):
        group[..., : audio.BANDS] = degrade(with_own_noise(group[..., : audio.BANDS], rng), rng)
    rows = crops.reshape(-1, crops.shape[-1])
    return torch.from_numpy(voices.network_inputs(rows[:, : audio.BANDS], rows[:, -2], rows[:, -1]))


def fit(gathered, steps):
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    keys = sorted(gathered)
    tables = [gathered[key] for key in keys]
    shares = np.sqrt([len(table) for table in tables])
    doubtful = torch.from_numpy(may_be_one_person(keys))
    layers = [
        torch.nn.Linear(*size)
        for size in [(voices.INPUTS, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, voices.DIMENSIONS)]
    ]
    model = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    own = torch.arange(VOICES_A_BATCH)
    for _ in track(range(steps), "Fitting"):
        chosen = rng.choice(len(keys), VOICES_A_BATCH, replace=False, p=shares / shares.sum())
        outputs = model(batch(tables, chosen, rng)).view(VOICES_A_BATCH, 2, CROP // WORD, WORD, -1)
        words = (outputs[..., :-1] * outputs[..., -1:].sigmoid()).sum(3)
        whole = torch.nn.functional.normalize(words.sum(2), dim=-1)
        queries = torch.cat([14 * whole[:, :, None], 8 * torch.nn.functional.normalize(words, dim=-1)], 2)
        scores = torch.einsum("vsqd,wsd->vwsq", queries, whole.flip(1))
        scores = scores.masked_fill(doubtful[chosen][:, chosen, None, None], -1e4)
        losses = -scores.log_softmax(1)[own, own]
        loss = losses[..., 0].mean() + losses[..., 1:].mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {
        f"{name}{depth}": values.detach().numpy().T.astype(np.float16)
        for depth, layer in enumerate(layers)
        for name, values in layer.named_parameters()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("-o", "--output", default=Path(voices.__file__).with_name(voices.NETWORK_FILE))
    options = parser.parse_args()
    torch.set_num_threads(1)
    np.savez(options.output, **fit(gather(options.shared / "corpus" / "manifest.csv"), options.steps))
