"""The trees' examples: every recording in several of the forms that users' input takes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prososeg.audio import FRAME_STEP
from prososeg.extraction import Speech, prepare_speech
from prososeg.inputs import Recording, read_reference, read_turns, read_words, resolve_words
from prososeg.models.evidence import Columns, gather
from prososeg.models.words import WordModel
from prososeg.odds import logistic
from prososeg.segmentation.stream import recent_speech
from prososeg.study.corpus import load_recording
from prososeg.transcript import Transcript
from prososeg.transcript.align import reference_boundaries
from recipes import noises
from recipes.default import conditions

LIVE_MOMENTS_A_MINUTE = 9
LIVE_FORMS = (
    "aligned",
    "recognised bare",
    "recognised",
    "no audio",
    "unknown language",
    "punctuated",
    "poor audio",
    "background",
    "room",
)


@dataclass(frozen=True)
class Example:
    form: str
    speech: Speech
    labels: np.ndarray


def forms(recording: Recording, recognised: Path, seed: int) -> Iterator[Example]:
    """`recognised` is the file of Whisper's words."""
    random = np.random.default_rng(seed)
    clean = load_recording(recording)[0].contours
    aligned, heard = read_words(recording.words), read_words(recognised, warn=False)
    reference = read_reference(recording.reference)
    true_turns = read_turns(recording.speakers) if recording.speakers else None

    def example(form: str, transcript: Transcript, contours=clean, **speakers) -> Example:
        speech = prepare_speech(transcript, contours, **speakers)
        return Example(form, speech, reference_boundaries(transcript.texts, reference))

    def any_of(*transcripts: Transcript) -> Transcript:
        chosen = transcripts[random.integers(len(transcripts))]
        chosen = conditions.words_only(chosen) if random.random() < 0.6 else chosen
        draw = random.random()
        if draw < 0.25:
            return conditions.gaps_closed(chosen, random.choice([1, 1, 0.5, 0]))
        return conditions.starts_only(chosen) if draw < 0.4 else chosen

    heard_bare = conditions.bare(heard)
    yield example("aligned", aligned)
    yield example("recognised bare", heard_bare)
    yield example("recognised", heard)
    plain = conditions.words_only(conditions.in_characters(aligned) if random.random() < 0.5 else aligned)
    yield example(
        "no gaps", conditions.gaps_closed(plain if random.random() < 0.7 else heard_bare), turns=true_turns
    )
    late = random.choice([0, 0, random.uniform(0.1, 0.4)])
    yield example("starts only", conditions.starts_only(plain if random.random() < 0.5 else heard_bare, late))
    hiss = noises.dull_hiss if seed % 2 else noises.hiss
    spoiling = ((8000, None, 0), (8000, hiss, 20), (noises.RATE, hiss, 12))[random.integers(3)]
    poor = noises.degraded(recording.audio, *spoiling, seed)
    yield example("poor audio", any_of(aligned, heard_bare, conditions.partly_bare(heard, random)), poor)
    background = random.choice([noises.music, noises.music, noises.babble, noises.voice])
    busy = noises.degraded(recording.audio, noise=background, decibels=random.uniform(8, 20), seed=seed)
    yield example("background", any_of(aligned, heard_bare, heard), busy)
    room = noises.degraded(
        recording.audio,
        noise=noises.echoes if seed % 3 else None,
        decibels=random.uniform(-3, 8),
        seed=seed,
        ratio=1 if seed % 3 == 1 else random.uniform(1.5, 5),
    )
    yield example("room", any_of(aligned, heard_bare, heard_bare, heard), room)
    edited = conditions.trimmed(any_of(aligned, heard_bare), clean, random.uniform(0.1, 0.45))
    yield example("trimmed", *edited)
    yield example("partly punctuated", any_of(heard, conditions.partly_bare(heard, random)), turns=true_turns)
    written = resolve_words(recording.audio, any_of(aligned, heard_bare), transcript=recording.reference)
    written = conditions.words_only(
        written if random.random() < 0.5 else conditions.partly_bare(written, random)
    )
    yield example("punctuated", written, clean if random.random() < 0.8 else None)
    yield example(
        "no audio",
        any_of(aligned, aligned, heard, heard_bare),
        None,
        turns=true_turns if random.random() < 0.5 else None,
    )
    ciphered = example("unknown language", any_of(aligned, aligned, heard_bare, heard), num_speakers=1)
    yield replace(ciphered, speech=Speech(conditions.enciphered(ciphered.speech.transcript, random), clean))


def live_moments(
    example: Example, offline: Columns, word_model: WordModel, seed: int
) -> Iterator[tuple[Columns, np.ndarray]]:
    """The evidence and labels of the undecided words at random moments, as a stream would have them."""
    random = np.random.default_rng(seed)
    transcript, contours = example.speech.transcript, example.speech.contours
    has_speakers = random.random() < 0.3  # a stream finds none itself
    words = [
        word._replace(boundary_probability=guess, speaker=word.speaker if has_speakers else None)
        for word, guess in zip(transcript.words, logistic(offline["words_end"]).tolist(), strict=True)
    ]
    ends = np.maximum.accumulate(transcript.ends)
    for now in random.uniform(ends[0], ends[-1], random.poisson(ends[-1] / 60 * LIVE_MOMENTS_A_MINUTE)):
        lag = random.choice([0, 0, random.uniform(0, 1.2)])
        stop = min(np.searchsorted(ends, now - lag), len(words) - 1)
        if not stop:
            continue
        fresh = max(stop - np.searchsorted(ends, now - lag - 2.6), 1)
        heard = contours and contours.between(0, int(now / FRAME_STEP) - 10)  # the tracker runs behind
        columns = gather(recent_speech(words[:stop], fresh, heard, 0), word_model, fresh)
        yield {name: values[-fresh:] for name, values in columns.items()}, example.labels[stop - fresh : stop]
