"""Audio: decoding in blocks, and the 10 ms contours that are all we keep of it."""

from prososeg.audio.contours import FRAME_STEP, Contours, ContourTracker, analyse, join_contours
from prososeg.audio.decoding import AudioSource, read_blocks, sample_rate
from prososeg.audio.levels import ENERGY_FLOOR
from prososeg.audio.pitch import PitchRange
from prososeg.audio.spectrum import BAND_CENTRES, BANDS

__all__ = [
    "BANDS",
    "BAND_CENTRES",
    "ENERGY_FLOOR",
    "FRAME_STEP",
    "AudioSource",
    "ContourTracker",
    "Contours",
    "PitchRange",
    "analyse",
    "join_contours",
    "read_blocks",
    "sample_rate",
]
