"""Building the word model: each pretrained encoder learns marks from text, and then ends from real speech."""

import copy
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np

from prososeg.extraction import prepare_speech
from prososeg.files import replacing
from prososeg.inputs import Recording, read_reference, read_words
from prososeg.models.marks import pause_cues
from prososeg.models.reader import Reader
from prososeg.models.vocabulary import Vocabulary
from prososeg.models.words import WordModel
from prososeg.progress import track
from prososeg.study.corpus import load_recording
from prososeg.transcript.align import reference_boundaries
from recipes.default.export import export
from recipes.default.network import Schedule, WordNetwork, pull_back, train
from recipes.default.plans import ENGLISH, MULTILINGUAL, Plan
from recipes.default.pretrained import pretrained
from recipes.default.recognition import recognised_file
from recipes.default.text import Text, text_windows
from recipes.default.trees import UNSEEN_LANGUAGE, WITHOUT_UNSEEN_FOLDER
from recipes.default.windows import Label, Passage, Windows, cut_windows

ON_SPEECH = Schedule(batch_tokens=2048, warm_up=8, rate=6e-5)
REPLAYED_TOKENS = 40_000
"""Text mixed in with the speech, so that other languages and the marks are not forgotten."""
FOLDS = 3
WITHOUT_UNSEEN, WHOLE = FOLDS, FOLDS + 1
"""The readers that follow those of the folds."""


def build(
    text_folder: Path, recordings: Sequence[Recording], work: Path
) -> tuple[WordModel, Callable[[Recording], WordModel]]:
    """Return the word model, and for any recording a like one that has not seen it.

    The trees must learn from the latter, or they would trust the word model too much.
    The one that learnt from all but the unseen language is kept in `work`, to be measured.
    """
    training = [r for r in recordings if r.split == "train"]
    passages = {recording: _passages(recording, work) for recording in track(training, "Reading speech")}
    english, multilingual = (
        from_speech(plan, *from_text(plan, text_folder, work), passages, work)
        for plan in (ENGLISH, MULTILINGUAL)
    )
    models = list(map(WordModel, english, multilingual, strict=True))
    for name, content in models[WITHOUT_UNSEEN].files.items():
        with replacing(work / WITHOUT_UNSEEN_FOLDER / name) as temporary:
            temporary.write_bytes(content)
    return models[WHOLE], lambda recording: models[_fold(recording)]


def from_text(plan: Plan, text_folder: Path, work: Path) -> tuple[WordNetwork, Vocabulary, Windows]:
    texts = [Text(path) for path in sorted(text_folder.glob(f"{plan.language or '*'}/*.txt.xz"))]
    network, vocabulary = pretrained(plan, texts)
    windows = text_windows(texts, vocabulary, plan)
    uses = sum(np.bincount(found[:, 0].ravel(), minlength=len(network.tokens)) for found in windows.values())
    vocabulary.seen = np.log1p(uses).round().astype(int).tolist()
    trained = train(copy.deepcopy(network), windows, plan.on_text, work / f"{plan.name}-text.checkpoint")
    return pull_back(trained, network, plan.pulled_back), vocabulary, windows


def from_speech(
    plan: Plan,
    network: WordNetwork,
    vocabulary: Vocabulary,
    text: Windows,
    passages: dict[Recording, list[Passage]],
    work: Path,
) -> list[Reader]:
    """Return a reader without each fold, then one without only the unseen language, then one on all."""
    random = np.random.default_rng(0)
    training = [recording for recording in passages if random.random() < plan.speech[recording.language]]
    share = REPLAYED_TOKENS / sum(found[:, 0].size for found in text.values())

    def trained(kept: list[Recording], number: int) -> Reader:
        rounds = zip(*(passages[kept[index]] for index in random.permutation(len(kept))), strict=True)
        windows = cut_windows(
            ([word for passage in each for word in passage] for each in rounds), vocabulary, random
        )
        windows = {
            n: np.concatenate([found, text[n][random.random(len(text[n])) < share]])
            for n, found in windows.items()
        }
        checkpoint = work / f"{plan.name}-speech-{number}.checkpoint"
        tuned = train(copy.deepcopy(network), windows, ON_SPEECH, checkpoint)
        return Reader(export(tuned), msgspec.json.encode(vocabulary))

    seen = [recording for recording in training if recording.language != UNSEEN_LANGUAGE]
    readers = [trained([r for r in seen if _fold(r) != fold], fold) for fold in range(FOLDS + 1)]
    return [*readers, readers[-1] if seen == training else trained(training, WHOLE)]


def _fold(recording: Recording) -> int:
    """A reader's audiobook files share a book, so they stay together."""
    if recording.split != "train" or recording.language == UNSEEN_LANGUAGE:
        return WITHOUT_UNSEEN
    return (
        zlib.crc32((recording.speaker if recording.genre == "audiobook" else recording.id).encode()) % FOLDS
    )


def _passages(recording: Recording, work: Path) -> list[Passage]:
    """The aligned and the recognised words with their real pauses, each with and without turns."""
    contours, reference = load_recording(recording)[0].contours, read_reference(recording.reference)
    passages = []
    for path in (recording.words, recognised_file(recording, work)):
        speech = prepare_speech(read_words(path, warn=False), contours)
        labels = np.where(
            reference_boundaries(speech.transcript.texts, reference), Label.ANY_END, Label.NO_END
        )
        labels[-1] = Label.NONE
        for turn_changes in (speech.turn_changes, np.zeros(len(speech), bool)):
            cues = pause_cues(speech.edges.pauses, turn_changes)
            passages.append(list(zip(speech.transcript.texts, labels, cues, strict=True)))
    return passages
