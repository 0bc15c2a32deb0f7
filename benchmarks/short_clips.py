"""False and missed sentence ends in short clips, cut from recordings with their aligned words.

python -m benchmarks.short_clips [--split dev]
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from benchmarks import accuracy
from benchmarks.options import chosen_recordings, corpus_parser
from prososeg.audio import FRAME_STEP
from prososeg.extraction import Speech
from prososeg.inputs import read_reference
from prososeg.models import load_model
from prososeg.transcript.align import reference_boundaries

MOST_WORDS = 16
SPARE = 0.15  # seconds at each end


def spans(is_end):
    """The kind of each clip, its first word and the one after its last."""
    edges = [0, *(np.flatnonzero(is_end) + 1)]
    for kind, count in ("one sentence", 1), ("two sentences", 2):
        pairs = zip(edges, edges[count:], strict=False)
        yield from ((kind, first, stop) for first, stop in pairs if 2 <= stop - first <= MOST_WORDS)
    yield from (("cut anywhere", first, first + 12) for first in range(0, len(is_end) - 12, 20))


def clip(speech, first, stop):
    words = speech.transcript.words[first:stop]
    frame = max(int((words[0].start - SPARE) / FRAME_STEP) // 2 * 2, 0)
    offset = frame * FRAME_STEP
    moved = tuple(word._replace(start=word.start - offset, end=word.end - offset) for word in words)
    contours = speech.contours.between(frame, int((words[-1].end + SPARE) / FRAME_STEP))
    return Speech(replace(speech.transcript, phones=(), words=moved), contours)


def main():
    arguments = corpus_parser(__doc__, "dev").parse_args()
    method, totals = accuracy.by_model(load_model(arguments.model)), defaultdict(Counter)
    for recording in chosen_recordings(arguments):
        speech = accuracy.heard(accuracy.aligned)(recording)
        is_end = reference_boundaries(speech.transcript.texts, read_reference(recording.reference))
        for kind, first, stop in spans(is_end):
            found, true = method(clip(speech, first, stop))[:-1], is_end[first : stop - 1]
            totals[kind].update(clips=1, false=(found & ~true).sum(), missed=(true & ~found).sum())

    print(f"| Clips of up to {MOST_WORDS} words | Number | False ends | Missed ends |\n|---|---|---|---|")
    for kind, counts in totals.items():
        print(f"| {kind} | {counts['clips']} | {counts['false']} | {counts['missed']} |")


if __name__ == "__main__":
    main()
