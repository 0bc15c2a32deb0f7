"""From boundary probabilities to sentences, offline and live."""
