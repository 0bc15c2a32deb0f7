"""The paper's model: boosted stumps over the catalogue's features."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from prososeg.audio import PitchRange
from prososeg.errors import ProsoSegError
from prososeg.extraction import CATALOGUE, CUES, FeatureSettings, PhoneStatistics, Speech, extract
from prososeg.models.ensemble import Classifier, Columns, Stump
from prososeg.models.store import Prediction


@dataclass(frozen=True)
class Recipe:
    """How features were computed. It travels from a table to a model, and on to new recordings."""

    settings: FeatureSettings = field(default_factory=FeatureSettings)
    pitch_range: PitchRange = field(default_factory=PitchRange)
    phones: PhoneStatistics | None = None
    """None measures each recording's durations against its own phones."""


class _Stored(msgspec.Struct):
    recipe: Recipe
    slope: float
    intercept: float
    threshold: float
    stumps: tuple[Stump, ...]


@dataclass(frozen=True)
class StumpModel:
    """A classifier, and how to compute the features that it asks about."""

    classifier: Classifier
    recipe: Recipe = field(default_factory=Recipe)
    kind: ClassVar[str] = "stumps"

    @property
    def threshold(self) -> float:
        return self.classifier.threshold

    @property
    def pitch_range(self) -> PitchRange:
        """The range in which to track the pitch of recordings for this model."""
        return self.recipe.pitch_range

    def predict(self, speech: Speech) -> Prediction:
        return Prediction(self.classifier.probabilities(self._columns(speech), len(speech)))

    def cues(self, speech: Speech) -> dict[str, NDArray[np.floating]]:
        """Each cue's share of a word's log-odds, beyond its share for the recording's average word."""
        columns = self._columns(speech)
        cue_of = {feature.name: feature.cue for feature in CATALOGUE}
        scores = {cue: np.zeros(len(speech)) for cue in CUES}
        for stump in self.classifier.stumps:
            scores[cue_of[stump.feature]] += stump.apply(columns[stump.feature])
        return {cue: self.classifier.slope * (score - score.mean()) for cue, score in scores.items()}

    def _columns(self, speech: Speech) -> Columns:
        wanted = set(self.classifier.features)
        features = [feature for feature in CATALOGUE if feature.name in wanted]
        if foreign := wanted.difference(feature.name for feature in features):
            raise ProsoSegError(
                f"the model needs columns that prososeg does not compute, such as {min(foreign)}; "
                "it applies only to tables like the one it was trained on"
            )
        return extract(speech, self.recipe.settings, self.recipe.phones, features)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return msgspec.to_builtins(_Stored(self.recipe, **self.classifier._asdict())), {}

    @classmethod
    def from_parts(cls, data: dict[str, Any], read: Callable[[str], bytes]) -> "StumpModel":
        stored = msgspec.convert(data, _Stored)
        return cls(Classifier(stored.stumps, stored.slope, stored.intercept, stored.threshold), stored.recipe)
