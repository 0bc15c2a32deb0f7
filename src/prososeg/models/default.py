"""The default model: boosted trees over the word model's marks and what is heard at each boundary."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import msgspec
import numpy as np

from prososeg.audio import PitchRange
from prososeg.extraction import CUES, Speech
from prososeg.extraction.spans import Values
from prososeg.models.anchor import Anchor, Correction, Corrections
from prososeg.models.evidence import Columns, gather
from prososeg.models.forest import Forest
from prososeg.models.marks import end_odds
from prososeg.models.store import Explanation, Prediction
from prososeg.models.words import WordModel
from prososeg.odds import logistic


class LivePrediction(NamedTuple):
    prediction: Prediction
    corrections: list[Correction]
    silence: float
    """How long it has been silent since the last word."""


@dataclass(frozen=True)
class DefaultModel:
    kind: ClassVar[str] = "default"
    pitch_range: ClassVar[PitchRange] = PitchRange()

    words: WordModel
    forest: Forest
    threshold: float
    live_forest: Forest
    """Trained with the context to the right cut short."""
    live_threshold: float
    anchor: Anchor
    adaptations: tuple[Forest, ...] = ()
    """Trees grown on a user's corpus. They come after the anchor, which would undo them."""

    @property
    def _forests(self) -> tuple[Forest, ...]:
        return self.forest, *self.adaptations

    def predict(self, speech: Speech) -> Prediction:
        columns = gather(speech, self.words)
        return _prediction(self.log_odds(columns), columns)

    def log_odds(self, columns: Columns) -> Values:
        """Of a sentence end after each word, before the rules for written punctuation."""
        odds, *adapted = (_log_odds(forest, columns) for forest in self._forests)
        return odds + self.anchor.pull(Corrections.of(odds, columns), columns) + sum(adapted)

    def predict_live(self, speech: Speech, fresh: int, earlier: Iterable[Correction] = ()) -> LivePrediction:
        """Judge the last `fresh` words. `earlier` has the corrections of the words decided before them."""
        columns = {name: values[-fresh:] for name, values in gather(speech, self.words, fresh).items()}
        odds = _log_odds(self.live_forest, columns)
        corrections = list(zip(*Corrections.of(odds, columns), strict=True))
        odds += self.anchor.pull(Corrections(*np.transpose([*earlier, *corrections])), columns)
        odds += sum(_log_odds(forest, columns) for forest in self.adaptations)
        is_silent = speech.contours is not None and columns["pause_speech_since"][-1] < 0.05
        silence = float(columns["pause_heard_after"][-1]) if is_silent else 0.0
        return LivePrediction(_prediction(odds, columns), corrections, silence)

    def explain(self, speech: Speech) -> Explanation:
        columns = gather(speech, self.words)
        shares, *adapted = (_by_cue(forest, columns) for forest in self._forests)
        corrections = Corrections.of(shares.sum(axis=0) + self.forest.constant, columns)
        # The anchor is linear, so it pulls on each cue's part of a correction.
        parts = shares.copy()
        parts[CUES.index("words")] += corrections.sizes - shares.sum(axis=0)
        shares += [self.anchor.pull(corrections._replace(sizes=part), columns) for part in parts]
        cues = dict(zip(CUES, shares + sum(adapted), strict=True))
        # The word model hears pauses and turns too. What they add to its log-odds is theirs.
        deaf = end_odds(self.words.deaf_marks(speech.transcript.texts))
        heard = columns["words_end"] - deaf
        cues["turn"] += heard * speech.turn_changes
        cues["pause"] += heard * ~speech.turn_changes
        cues["words"] += columns["rule_punctuation"] - heard
        return Explanation(_prediction(self.log_odds(columns), columns).probabilities, cues)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        data = {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name != "words"
        }
        return data, self.words.files

    @classmethod
    def from_parts(cls, data: dict[str, Any], read: Callable[[str], bytes]) -> DefaultModel:
        return cls(
            WordModel.from_files(read),
            msgspec.convert(data["forest"], Forest),
            float(data["threshold"]),
            msgspec.convert(data["live_forest"], Forest),
            float(data["live_threshold"]),
            msgspec.convert(data["anchor"], Anchor),
            msgspec.convert(data["adaptations"], tuple[Forest, ...]),
        )


def _prediction(odds: Values, columns: Columns) -> Prediction:
    return Prediction(logistic(odds + columns["rule_punctuation"]), logistic(columns["words_question_share"]))


def _log_odds(forest: Forest, columns: Columns) -> Values:
    return forest.log_odds(forest.table(columns))


def _by_cue(forest: Forest, columns: Columns) -> Values:
    """What each kind of evidence adds to each word's log-odds, shape (cues, words)."""
    groups = [CUES.index(name.split("_")[0]) for name in forest.names]
    return forest.contributions(forest.table(columns), groups).T
