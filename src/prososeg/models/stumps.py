"""The paper's model: boosted stumps over the catalogue's features."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import msgspec
import numpy as np

from prososeg.audio import PitchRange
from prososeg.errors import ProsoSegError
from prososeg.extraction import CATALOGUE, CUES, Recipe, Speech, extract
from prososeg.models.ensemble import Classifier, Columns, Stump
from prososeg.models.store import Explanation, Prediction

_FEATURES = {feature.name: feature for feature in CATALOGUE}
_TESTS = {name: "at_least" if f.kind == "continuous" else "equals" for name, f in _FEATURES.items()}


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
        return self.recipe.pitch_range

    def predict(self, speech: Speech) -> Prediction:
        classifier, columns = self._prepare(speech)
        return Prediction(classifier.probabilities(columns, len(speech)))

    def explain(self, speech: Speech) -> Explanation:
        """A cue is its share of a word's log-odds, beyond its share for the recording's average word."""
        classifier, columns = self._prepare(speech)
        scores = {cue: np.zeros(len(speech)) for cue in CUES}
        for stump in classifier.stumps:
            scores[_FEATURES[stump.feature].cue] += stump.apply(columns[stump.feature])
        cues = {cue: classifier.slope * (score - score.mean()) for cue, score in scores.items()}
        return Explanation(classifier.probabilities(columns, len(speech)), cues)

    def _prepare(self, speech: Speech) -> tuple[Classifier, Columns]:
        """The stumps that have a say on this recording, and the features that they ask about.

        Without audio or without phones, the stumps that need them abstain. Their outputs for a missing
        value were learnt from odd words, such as one with no vowel, and would outvote all the rest.
        """
        if foreign := [s.feature for s in self.classifier.stumps if s.test != _TESTS.get(s.feature)]:
            raise ProsoSegError(
                f"the model needs columns that prososeg does not compute, such as {foreign[0]}; "
                "it applies only to tables like the one it was trained on"
            )
        has_audio = speech.contours is not None
        measured = {"pitch": has_audio, "energy": has_audio, "duration": bool(speech.transcript.phones)}
        stumps = [
            stump for stump in self.classifier.stumps if measured.get(_FEATURES[stump.feature].cue, True)
        ]
        classifier = self.classifier._replace(stumps=tuple(stumps))
        features = [_FEATURES[name] for name in classifier.features]
        return classifier, extract(speech, self.recipe.settings, self.recipe.phones, features)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return msgspec.to_builtins(_Stored(self.recipe, **self.classifier._asdict())), {}

    @classmethod
    def from_parts(cls, data: dict[str, Any], read: Callable[[str], bytes]) -> StumpModel:
        stored = msgspec.convert(data, _Stored)
        return cls(Classifier(stored.stumps, stored.slope, stored.intercept, stored.threshold), stored.recipe)
