"""How many clip cuts fall inside a word, given Whisper's timings and judged by the forced alignment.

python benchmarks/clips.py [--split test] [--model default]
"""

import argparse
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from prososeg.inputs import read_manifest, read_words
from prososeg.models import load_model
from prososeg.outputs import ClipLimits
from prososeg.outputs.clips import plan_clips
from prososeg.segmentation.segmenter import Segmenter
from prososeg.study.corpus import CorpusReading, load_recording

MARGINS = (0.001, 0.05)  # seconds from both edges of a word at which a cut counts as inside it


def tally(clips, aligned):
    """Each boundary between two clips is two cuts: one clip's end and the next one's start."""
    counts = Counter()
    for clip, following in pairwise(clips):
        for side, edge, ours, given in (
            (clip, "end", clip.end, clip.sentence.end),
            (following, "start", following.start, following.sentence.start),
        ):
            is_listed = any(doubt.edge == edge for doubt in side.doubts)
            counts.update(cuts=1, listed=is_listed)
            for margin in MARGINS:
                for method, time in (("given", given), ("ours", ours)):
                    is_inside = ((aligned.starts + margin < time) & (time < aligned.ends - margin)).any()
                    counts[method, margin] += is_inside
                    counts[method, margin, "listed"] += is_inside and is_listed
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    segmenter = Segmenter(load_model(arguments.model))

    totals = defaultdict(Counter)
    for recording in read_manifest(arguments.shared / "corpus/manifest.csv"):
        if recording.split == arguments.split:
            speech, _ = load_recording(recording, CorpusReading("recognised"))
            clips = plan_clips(speech, segmenter.segment(speech), ClipLimits())
            counts = tally(clips, read_words(recording.words))
            for group in ("all", f"{recording.language} {recording.genre}"):
                totals[group].update(counts)

    strict = MARGINS[0]
    print("| Speech | Cuts | Whisper's times, % | prososeg, % | Over 50 ms in: Whisper's | prososeg |")
    print("|---" * 6 + "|")
    for group, counts in sorted(totals.items()):
        shares = [
            100 * counts[method, margin] / counts["cuts"]
            for margin in MARGINS
            for method in ("given", "ours")
        ]
        print("| " + " | ".join([group, str(counts["cuts"]), *(f"{share:.1f}" for share in shares)]) + " |")
    pooled = totals["all"]
    print(f"\nprososeg over Whisper's times: {pooled['ours', strict] / pooled['given', strict]:.2f}")
    print(
        f"Listed as doubtful: {pooled['listed'] / pooled['cuts']:.0%} of all cuts, and "
        f"{pooled['ours', strict, 'listed'] / max(pooled['ours', strict], 1):.0%} of those inside a word"
    )


if __name__ == "__main__":
    main()
