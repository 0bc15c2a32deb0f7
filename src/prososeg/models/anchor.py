"""Holding the trees to the word model's count of sentences.

The trees have heard few speakers. They rank a stranger's boundaries well, but tend to raise or lower them
all together: a reader of long sentences marks commas as others mark full stops. The word model has met many
simulated styles, and is the better judge of how many sentences there are.
"""

from typing import NamedTuple

import msgspec
import numpy as np

from prososeg.extraction.evidence.context import usual
from prososeg.extraction.spans import Values
from prososeg.models.evidence import Columns
from prososeg.odds import logistic

_PRIOR_DOUBT = 0.15
_STRANGE, _FAMILIAR = 6.0, 8.0
"""Between these values of `words_familiarity` the anchor takes hold. It harms an unknown language."""

Correction = tuple[float, float]
"""One word's size and doubt, as a stream remembers them."""


class Corrections(NamedTuple):
    """For each word, what the trees add to the word model's log-odds, and how open its decision is."""

    sizes: Values
    doubts: Values

    @classmethod
    def of(cls, odds: Values, columns: Columns) -> Corrections:
        probabilities = logistic(odds + columns["rule_punctuation"])
        return cls(odds - columns["words_end"], probabilities * (1 - probabilities))


class Anchor(msgspec.Struct, frozen=True):
    own: float
    """The share of a word's own correction that is taken back."""
    nearby: float
    """The same for the mean correction of the doubtful words around it."""

    def pull(self, corrections: Corrections, columns: Columns) -> Values:
        """The log-odds to add to the words of `columns`. Live, `corrections` starts with earlier words."""
        sizes, doubts = corrections
        doubts = np.append(doubts[:-1], 0)  # nothing follows the last word, so it misleads
        taken_back = self.own * sizes + self.nearby * usual(sizes, doubts, 0, _PRIOR_DOUBT)
        hold = np.interp(columns["words_familiarity"], (_STRANGE, _FAMILIAR), (0, 1))
        hold *= 1 - columns["words_ends_written"]  # punctuation, where there is any, gives the count
        return -hold * taken_back[-len(hold) :]
