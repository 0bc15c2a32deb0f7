"""The default model: boosted trees over the word model's marks and what is heard at each boundary."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from prososeg.audio import PitchRange
from prososeg.extraction import CUES, Speech
from prososeg.models.evidence import Columns, gather
from prososeg.models.forest import Forest
from prososeg.models.marks import Cue, end_odds
from prososeg.models.store import Prediction
from prososeg.models.words import WordModel
from prososeg.odds import logistic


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

    def predict(self, speech: Speech) -> Prediction:
        return judge(self.forest, gather(speech, self.words))

    def predict_live(self, speech: Speech, fresh: int) -> tuple[Prediction, float]:
        """Judge the last `fresh` words. Also return how long it has been silent since the very last."""
        columns = {name: values[-fresh:] for name, values in gather(speech, self.words, fresh).items()}
        is_silent = speech.contours is not None and columns["pause_speech_since"][-1] < 0.05
        return judge(self.live_forest, columns), float(columns["pause_heard_after"][-1]) if is_silent else 0.0

    def cues(self, speech: Speech) -> dict[str, NDArray[np.floating]]:
        columns = gather(speech, self.words)
        groups = [CUES.index(name.split("_")[0]) for name in self.forest.names]
        cues = dict(zip(CUES, self.forest.contributions(self.forest.table(columns), groups).T, strict=True))
        # The word model hears pauses and turns too. What they add to its log-odds is theirs.
        deaf = end_odds(self.words.marks(speech.transcript.texts, np.full(len(speech), Cue.UNKNOWN)))
        heard = columns["words_end"] - deaf
        cues["turn"] += heard * speech.turn_changes
        cues["pause"] += heard * ~speech.turn_changes
        cues["words"] += columns["rule_punctuation"] - heard
        return dict(cues)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        data = {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name != "words"
        }
        return data, self.words.files

    @classmethod
    def from_parts(cls, data: dict[str, Any], read: Callable[[str], bytes]) -> "DefaultModel":
        return cls(
            WordModel.from_files(read),
            msgspec.convert(data["forest"], Forest),
            float(data["threshold"]),
            msgspec.convert(data["live_forest"], Forest),
            float(data["live_threshold"]),
        )


def judge(forest: Forest, columns: Columns) -> Prediction:
    odds = forest.log_odds(forest.table(columns)) + columns["rule_punctuation"]
    return Prediction(logistic(odds), logistic(columns["words_question_share"]))
