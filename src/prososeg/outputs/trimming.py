"""Taking long silences out of words, so that subtitles can keep clear of them."""

from dataclasses import replace
from itertools import islice

import numpy as np

from prososeg.extraction import Speech
from prososeg.extraction.edges import refine_edges
from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Segmentation

_LONG_SILENCE = 0.5


def trim_silences(segmentation: Segmentation, speech: Speech) -> Segmentation:
    """Shorten the words into which a recogniser folded a long silence. Other times stay as given."""
    given = speech.transcript
    heard_starts, heard_ends = refine_edges(speech)
    starts = np.where(heard_starts - given.starts > _LONG_SILENCE, heard_starts, given.starts)
    starts = np.maximum.accumulate(starts)
    ends = np.maximum(np.where(given.ends - heard_ends > _LONG_SILENCE, heard_ends, given.ends), starts)
    times = zip(segmentation.words, starts.tolist(), ends.tolist(), strict=True)
    words = (word._replace(start=start, end=end) for word, start, end in times)
    sentences = [sentence_of(list(islice(words, len(sentence.words)))) for sentence in segmentation.sentences]
    return replace(segmentation, sentences=sentences)
