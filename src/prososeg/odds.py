"""Between probabilities and log-odds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SMALLEST_PROBABILITY = 1e-9


def logistic(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)  # this form cannot overflow


def log_odds(probabilities: ArrayLike) -> NDArray[np.float64]:
    """Log-odds, kept finite at 0 and 1."""
    clipped = np.clip(np.asarray(probabilities, np.float64), _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)
    return np.log(clipped / (1 - clipped))
