"""Gathering the examples' evidence, and growing the offline and live forests on it."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from prososeg.files import replacing
from prososeg.inputs import Recording
from prososeg.models.anchor import Anchor
from prososeg.models.evidence import Columns, gather
from prososeg.models.forest import Forest
from prososeg.models.growing import Rows, grow
from prososeg.models.words import WordModel
from prososeg.progress import track
from recipes.default.examples import LIVE_FORMS, forms, live_moments
from recipes.default.recognition import recognised_file

SETTINGS = {
    "learning_rate": 0.06,
    "num_leaves": 32,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.2,
    "lambda_l2": 100,
    "extra_trees": True,
}
ROUNDS = 300
ANCHOR = Anchor(own=0.25, nearby=0.8)
THRESHOLD = 0.5
"""Chosen, like the settings above, by cross-validation over speakers. Dev alone has too few."""
WORDS_WEIGHT = 0.7
"""The trees start from this much of the word model's log-odds. Left to relearn them, they do worse."""
FORM_WEIGHTS = {
    "aligned": 1.5,
    "recognised bare": 1.5,
    "recognised": 1.5,
    "unknown language": 3.0,
    "background": 0.7,
    "room": 0.7,
    "trimmed": 0.5,
    "punctuated": 0.5,
}
LANGUAGE_WEIGHTS = {"ar": 1.3, "zh": 2.0}
EASY_KEPT = 0.1
"""The share kept, with its weight made up, of the words that plainly end no sentence."""
UNSEEN_LANGUAGE = "tl"
"""Only the shipped readers meet it, so that the trees learn what a reader is worth in an unknown language."""
WITHOUT_UNSEEN_FOLDER = "words-without-unseen"
ORIGIN = ("id", "language", "genre", "speaker", "split")
_NOT_FEATURES = ["rule_punctuation", "label", "weight", "form", "live", *ORIGIN]


def evidence_table(
    recordings: Sequence[Recording], word_model_for: Callable[[Recording], WordModel], work: Path
) -> pl.DataFrame:
    """A row an example. Each recording's rows are kept in `work` as soon as they are made."""
    for recording in track(recordings, "Gathering evidence"):
        path = work / "evidence" / f"{recording.id}.parquet"
        if not path.exists():
            rows = _rows(recording, word_model_for(recording), recognised_file(recording, work))
            with replacing(path) as temporary:
                rows.write_parquet(temporary, compression="lz4")
    return stored_evidence(work)


def stored_evidence(work: Path) -> pl.DataFrame:
    return pl.concat(map(pl.read_parquet, sorted(work.glob("evidence/*.parquet"))), how="diagonal")


def _rows(recording: Recording, word_model: WordModel, recognised: Path) -> pl.DataFrame:
    frames, seed = [], zlib.crc32(recording.id.encode())
    for number, example in enumerate(forms(recording, recognised, seed)):
        offline = gather(example.speech, word_model)
        parts = [({name: values[:-1] for name, values in offline.items()}, example.labels[:-1])]
        frames.append(frame(parts, seed).with_columns(form=pl.lit(example.form), live=False))
        if example.form in LIVE_FORMS and (
            parts := list(live_moments(example, offline, word_model, 10 * seed + number))
        ):
            frames.append(frame(parts, seed).with_columns(form=pl.lit(example.form), live=True))
    origin = {name: pl.lit(getattr(recording, name)) for name in ORIGIN}
    return pl.concat(frames, how="diagonal").with_columns(**origin)


def frame(parts: Sequence[tuple[Columns, np.ndarray]], seed: int) -> pl.DataFrame:
    """Join (evidence, labels) pairs, thinning out the easy examples."""
    names = {name: None for columns, _ in parts for name in columns}
    table = {
        name: np.concatenate(
            [columns.get(name, np.full(len(labels), np.nan, np.float32)) for columns, labels in parts]
        )
        for name in names
    }
    labels = np.concatenate([labels for _, labels in parts])
    easy = (
        (table["words_end"] < -4.5)
        & ~(table["pause_length"] > 0.15)
        & (table["words_written_mark"] == 0)
        & ~labels
    )
    kept = ~easy | (np.random.default_rng(seed).random(len(easy)) < EASY_KEPT)
    return pl.DataFrame(table | {"label": labels, "weight": np.where(easy, 1 / EASY_KEPT, 1.0)}).filter(kept)


def fit(table: pl.DataFrame, keep: Callable[[str], bool] = lambda _: True) -> Forest:
    """Grow trees on the train split, over the columns that pass `keep`."""
    table = table.filter(pl.col("split") == "train")
    names = [
        name
        for name in table.columns
        if name not in _NOT_FEATURES and keep(name) and table[name].null_count() < len(table)
    ]
    weights = table["weight"] * table["form"].replace_strict(FORM_WEIGHTS, default=1.0)
    weights *= table["language"].replace_strict(LANGUAGE_WEIGHTS, default=1.0)
    base, start = {}, None
    if "words_end" in names:
        base = {"words_end": WORDS_WEIGHT}
        start = WORDS_WEIGHT * table["words_end"].to_numpy()
    rows = Rows(table.select(names).to_numpy(order="c"), table["label"].to_numpy(), weights.to_numpy(), start)
    return Forest(names, grow(rows, SETTINGS, ROUNDS), base)
