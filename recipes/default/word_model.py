"""Building the word model: the pretrained encoder learns marks from text, and then ends from real speech."""

import copy
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download

from prososeg.audio.silence import find_silences
from prososeg.extraction import prepare_speech
from prososeg.extraction.edges import place_silences
from prososeg.inputs import Recording, read_reference, read_words
from prososeg.models.vocabulary import Vocabulary
from prososeg.models.words import WINDOW, WordModel, pause_cues
from prososeg.progress import track
from prososeg.study.corpus import load_recording
from prososeg.transcript.align import reference_boundaries
from recipes.default.export import export
from recipes.default.network import Schedule, WordNetwork, train
from recipes.default.recognition import recognised_file
from recipes.default.text import Text, build_vocabulary, text_windows
from recipes.default.windows import Label, Passage, Windows, cut_windows

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ON_TEXT = Schedule(batch_tokens=6144, warm_up=60, rate=1e-3, muon_rate=7e-4)
ON_SPEECH = Schedule(batch_tokens=2048, warm_up=8, rate=6e-5)
REPLAYED_TOKENS = 40_000
"""Text mixed in with the speech, so that other languages and the marks are not forgotten."""
FOLDS = 3
UNSEEN_LANGUAGE = "tl"
"""Kept from the word model, so that the trees learn what it is worth in a language that it never met."""


def from_text(text_folder: Path, work: Path, tokens: int) -> tuple[WordNetwork, Vocabulary, Windows]:
    """Train on about `tokens` tokens of text."""
    texts = [Text(path) for path in sorted(text_folder.glob("*/*.txt.xz"))]
    vocabulary, kept = build_vocabulary(Path(hf_hub_download(ENCODER, "tokenizer.json")), texts)
    windows = text_windows(texts, vocabulary, tokens)
    uses = sum(np.bincount(found[:, 0].ravel(), minlength=len(kept)) for found in windows.values())
    vocabulary.seen = np.log1p(uses).round().astype(int).tolist()
    torch.manual_seed(0)
    return (
        train(WordNetwork(_pretrained(kept)), windows, ON_TEXT, work / "text.checkpoint"),
        vocabulary,
        windows,
    )


def from_speech(
    network: WordNetwork, vocabulary: Vocabulary, text: Windows, recordings: Sequence[Recording], work: Path
) -> tuple[WordModel, Callable[[Recording], WordModel]]:
    """Train on the speech. Return the word model, and for any recording a like one that has not seen it.

    The trees must learn from the latter, or they would trust the word model too much.
    """
    random = np.random.default_rng(0)
    training = [r for r in recordings if r.split == "train" and r.language != UNSEEN_LANGUAGE]
    passages = {recording: _passages(recording, work) for recording in track(training, "Reading speech")}
    share = REPLAYED_TOKENS / sum(found[:, 0].size for found in text.values())
    models = []
    for held_out in range(FOLDS + 1):  # the last holds nothing out
        kept = [recording for recording in training if _fold(recording) != held_out]
        rounds = zip(*(passages[kept[index]] for index in random.permutation(len(kept))), strict=True)
        windows = cut_windows(
            ([word for passage in each for word in passage] for each in rounds), vocabulary, random
        )
        windows = {
            n: np.concatenate([found, text[n][random.random(len(text[n])) < share]])
            for n, found in windows.items()
        }
        tuned = train(copy.deepcopy(network), windows, ON_SPEECH, work / f"speech-{held_out}.checkpoint")
        models.append(WordModel(export(tuned), msgspec.json.encode(vocabulary)))
    return models[FOLDS], lambda recording: models[_fold(recording) if recording in passages else FOLDS]


def _fold(recording: Recording) -> int:
    """A reader's audiobook files share a book, so they stay together."""
    return (
        zlib.crc32((recording.speaker if recording.genre == "audiobook" else recording.id).encode()) % FOLDS
    )


def _passages(recording: Recording, work: Path) -> list[Passage]:
    """The aligned and the recognised words with their real pauses, each with and without turns."""
    contours, reference = load_recording(recording)[0].contours, read_reference(recording.reference)
    silences, passages = find_silences(contours), []
    for path in (recording.words, recognised_file(recording, work)):
        speech = prepare_speech(read_words(path, warn=False), contours)
        labels = np.where(
            reference_boundaries(speech.transcript.texts, reference), Label.ANY_END, Label.NO_END
        )
        labels[-1] = Label.NONE
        for turn_changes in (speech.turn_changes, np.zeros(len(speech), bool)):
            cues = pause_cues(place_silences(speech, silences).pauses, turn_changes)
            passages.append(list(zip(speech.transcript.texts, labels, cues, strict=True)))
    return passages


def _pretrained(kept: np.ndarray) -> dict[str, torch.Tensor]:
    """The encoder's weights, with the kept tokens' embeddings already rounded to 8 bits."""
    weights = safetensors.torch.load_file(hf_hub_download(ENCODER, "model.safetensors"))
    embeddings = weights.pop("embeddings.word_embeddings.weight")[kept]
    scales = embeddings.abs().amax(dim=1, keepdim=True) / 127
    positions = "embeddings.position_embeddings.weight"
    tokens = (embeddings / scales).round().to(torch.int8)
    return weights | {positions: weights[positions][:WINDOW], "tokens": tokens, "token_scales": scales}
