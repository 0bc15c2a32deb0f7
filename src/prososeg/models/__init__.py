"""Models that turn speech into boundary probabilities, and the file that they are kept in."""

from prososeg.models.store import Model, Prediction, load_model, save_model

__all__ = ["Model", "Prediction", "load_model", "save_model"]
