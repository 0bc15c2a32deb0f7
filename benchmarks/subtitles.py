"""How many subtitle cues end at a punctuation mark of the reference, beside two simple ways to cut.

python benchmarks/subtitles.py [--split test] [--model default]
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from prososeg.inputs import read_manifest, read_reference
from prososeg.models import load_model
from prososeg.outputs import SubtitleLimits
from prososeg.outputs.cues import LINE_LENGTH, WIDE_LINE_LENGTH, make_cues
from prososeg.segmentation.segmenter import Segmenter
from prososeg.study.corpus import CorpusReading, load_recording
from prososeg.transcript.align import carry_boundaries, tokens_of
from prososeg.transcript.text import INNER_MARKS, SENTENCE_MARKS, join_words

LIMITS = SubtitleLimits()
MARK = re.compile(rf"[{re.escape(SENTENCE_MARKS + INNER_MARKS)}—–](?!\d)|--")
LANGUAGES = ("en", "ar", "zh", "tl")


def by_character_count(words, line_length):
    """Fill each line and cue as far as the limits allow."""
    cues, line, lines = [], [], 0
    for word in words:
        is_full = len(join_words([*line, word.text])) > line_length
        if (
            not cues
            or (is_full and lines == LIMITS.max_lines)
            or word.end - cues[-1][0].start > LIMITS.max_seconds
        ):
            cues.append([])
            line, lines = [], 1
        elif is_full:
            line, lines = [], lines + 1
        line.append(word.text)
        cues[-1].append(word)
    return [(join_words(word.text for word in cue), cue[-1].end - cue[0].start) for cue in cues]


def whisper_segments(path):
    segments = json.loads(path.read_bytes())["segments"]
    return [(segment["text"].strip(), segment["end"] - segment["start"]) for segment in segments]


def tally(clauses, cues, line_length):
    """A recording's last cue ends where it must, so its end is not counted."""
    truth, found = carry_boundaries(clauses, [text for text, _ in cues])
    longest = LIMITS.max_lines * (line_length + 1) - 1
    return Counter(
        cues=len(cues),
        ends=len(cues) - 1,
        at_mark=len(truth & found),
        one_word=sum(len(tokens_of(text)) == 1 for text, _ in cues),
        too_long=sum(len(text) > longest or seconds > LIMITS.max_seconds + 1e-3 for text, seconds in cues),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    segmenter = Segmenter(load_model(arguments.model))

    totals = defaultdict(lambda: defaultdict(Counter))
    for recording in read_manifest(arguments.shared / "corpus/manifest.csv"):
        if recording.split != arguments.split:
            continue
        clauses = [
            clause for sentence in read_reference(recording.reference) for clause in MARK.split(sentence)
        ]
        line_length = WIDE_LINE_LENGTH if recording.language == "zh" else LINE_LENGTH
        methods = {("Whisper", "its segments"): whisper_segments(recording.recognised)}
        for name, timings in (("Whisper", "recognised"), ("aligned, bare", "words")):
            speech, _ = load_recording(recording, CorpusReading(timings))
            methods[name, "character count"] = by_character_count(speech.transcript.words, line_length)
            cues = make_cues(segmenter.segment(speech), LIMITS)
            methods[name, "prososeg"] = [(join_words(cue.lines), cue.end - cue.start) for cue in cues]
        for method, cues in methods.items():
            for group in ("all", recording.language):
                totals[method][group] += tally(clauses, cues, line_length)

    print(
        f"| Words | Cut by | Cues | End at a mark, % | {' | '.join(LANGUAGES)} | Too long, % | One word, % |"
    )
    print("|---" * (6 + len(LANGUAGES)) + "|")
    for method, groups in totals.items():
        pooled = groups["all"]
        shares = [100 * groups[group]["at_mark"] / groups[group]["ends"] for group in ("all", *LANGUAGES)]
        shares += [100 * pooled[fault] / pooled["cues"] for fault in ("too_long", "one_word")]
        print("| " + " | ".join([*method, str(pooled["cues"]), *(f"{share:.1f}" for share in shares)]) + " |")


if __name__ == "__main__":
    main()
