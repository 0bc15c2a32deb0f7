"""NIST error of the default model and its rivals, on each form of input, with 95% intervals.

python -m benchmarks.accuracy [--split test] [--ablations build/default]

Differences are paired. `--ablations` names the recipe's work folder, and adds a model that never met Tagalog.
"""

import functools
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.options import corpus_parser
from prososeg.extraction import prepare_speech
from prososeg.extraction.evidence.writing import written_stops
from prososeg.inputs import read_manifest, read_reference, read_turns, read_words, resolve_words
from prososeg.metrics import Counts, count_blocks, estimate, paired_difference
from prososeg.models import load_model
from prososeg.models.anchor import Anchor
from prososeg.models.evidence import gather
from prososeg.models.marks import end_odds
from prososeg.models.words import WordModel
from prososeg.odds import logistic
from prososeg.study.corpus import CorpusReading, each_recording, load_recording
from prososeg.transcript.align import carry_boundaries
from prososeg.transcript.text import join_words
from recipes import noises
from recipes.default import conditions, trees

PUNCTUATED_WITHIN = 20
"""A stretch counts as punctuated where a written sentence end lies within this many words."""


@functools.cache
def contours(recording, rate=None):
    return noises.degraded(recording.audio, rate) if rate else load_recording(recording)[0].contours


def aligned(recording):
    return read_words(recording.words)


def whisper(recording):
    return read_words(recording.recognised, warn=False)


def whisper_bare(recording):
    return conditions.bare(whisper(recording))


def written(recording):
    return resolve_words(recording.audio, recording.words, transcript=recording.reference)


def heard(words, rate=None, change=lambda transcript: transcript, true_turns=False):
    """A form of input: a function from a recording to its speech."""

    @functools.cache
    def speech(recording):
        turns = read_turns(recording.speakers) if true_turns and recording.speakers else None
        return prepare_speech(change(words(recording)), contours(recording, rate), turns=turns)

    return speech


def unheard(words):
    return lambda recording: prepare_speech(words(recording), None)


def by_model(model):
    return lambda speech: model.predict(speech).probabilities >= model.threshold


def by_pause(seconds):
    return lambda speech: (
        np.append(speech.transcript.starts[1:] - speech.transcript.ends[:-1], 0) >= seconds - 1e-6
    )


def by_punctuation(speech):
    return written_stops(speech.transcript)


def by_words(model, threshold):
    def cuts(speech):
        marks = model.words.deaf_marks(speech.transcript.texts)
        return logistic(end_odds(marks)) >= threshold

    return cuts


def blocks_of(recording, texts, cuts):
    edges = [0, *(np.flatnonzero(cuts[:-1]) + 1), len(texts)]
    sentences = [join_words(texts[first:stop]) for first, stop in pairwise(edges)]
    return count_blocks(*carry_boundaries(read_reference(recording.reference), sentences))


def pooled(recordings, scored):
    """The stretches' counts by genre, by language and over all."""
    groups = {}
    for recording, blocks in zip(recordings, scored, strict=True):
        for group in ("all", recording.language, f"{recording.language} {recording.genre}"):
            groups.setdefault(group, []).extend(blocks)
    return groups


def score(recordings, form, method):
    def one(recording):
        speech = form(recording)
        return blocks_of(recording, speech.transcript.texts, method(speech))

    return pooled(recordings, each_recording(one, recordings, "Scoring"))


def error(blocks):
    return sum(blocks, Counts()).nist_error


def best_on(recordings, form, methods):
    return min(methods, key=lambda method: error(score(recordings, form, method)["all"]))


def print_rows(title, rows, groups):
    """Each row is (name, scores, the scores that it is compared with)."""
    print(
        f"\n| {title} | All | Difference | {' | '.join(groups)} | Mean of languages |\n"
        + "|---" * (len(groups) + 4)
        + "|"
    )
    for name, scores, compared in rows:
        difference = paired_difference(scores["all"], compared["all"]) if compared else ""
        mean = np.mean([error(blocks) for group, blocks in scores.items() if len(group) == 2])
        cells = " | ".join(f"{error(scores[group]):.1f}" for group in groups)
        print(f"| {name} | {estimate(scores['all'])} | {difference} | {cells} | {mean:.1f} |", flush=True)


def print_groups(columns):
    """Each column is (name, scores, the scores of a rival): its error or paired gain, for every group."""
    print(
        f"\n| Speech | Ends | {' | '.join(name for name, *_ in columns)} |\n"
        + "|---" * (len(columns) + 2)
        + "|"
    )
    first = columns[0][1]
    for group in sorted(first):
        if group != "all" and (" " not in group or first[group] != first[group[:2]]):
            cells = [
                paired_difference(s[group], rival[group]) if rival else estimate(s[group])
                for _, s, rival in columns
            ]
            print(f"| {group} | {sum(first[group], Counts()).boundaries} | {' | '.join(map(str, cells))} |")


def print_stretches(recordings, form, model):
    """Whisper's output by whether it is punctuated nearby, scored on its own words."""
    totals = {}
    for recording in recordings:
        speech, labels = form(recording), load_recording(recording, CorpusReading("recognised"))[1][:-1]
        stops = by_punctuation(speech)[:-1]
        near = (
            np.convolve(stops, np.ones(2 * PUNCTUATED_WITHIN + 1))[PUNCTUATED_WITHIN:-PUNCTUATED_WITHIN] > 0
        )
        cuts = by_model(model)(speech)[:-1]
        for stretch, rows in (("Punctuated", near), ("Unpunctuated", ~near)):
            counts = [
                Counts.of_labels(*pair)
                for pair in (
                    (labels[rows], stops[rows]),
                    (labels[rows], cuts[rows]),
                    (stops[rows], cuts[rows]),
                )
            ]
            totals[stretch] = [
                a + b for a, b in zip(totals.get(stretch, [Counts()] * 3), counts, strict=True)
            ]
    print("\n| Stretch | Ends | Whisper's punctuation | Default | Written ends kept |\n|---|---|---|---|---|")
    for stretch, (theirs, ours, kept) in totals.items():
        print(
            f"| {stretch} | {ours.boundaries} | {theirs.nist_error:.1f} | {ours.nist_error:.1f} "
            f"| {kept.hits} of {kept.boundaries} |"
        )


def print_turns(interviews, splits, model):
    """The error with the turns that are found, against that with the reference turns."""
    print("\n| Interviews | Words | Ends | Found turns | Reference turns | Difference |\n" + "|---" * 6 + "|")
    for title, words in (("aligned", aligned), ("Whisper, bare", whisper_bare), ("Whisper", whisper)):
        both = heard(words), heard(words, true_turns=True)
        for chosen in [*([split] for split in splits), splits]:
            recordings = [recording for recording in interviews if recording.split in chosen]
            found, true = (score(recordings, form, by_model(model))["all"] for form in both)
            print(
                f"| {' and '.join(chosen)} | {title} | {sum(found, Counts()).boundaries} "
                f"| {error(found):.1f} | {error(true):.1f} | {paired_difference(found, true)} |"
            )


def print_calibration(recordings, form, model):
    probabilities = np.concatenate([model.predict(form(r)).probabilities[:-1] for r in recordings])
    labels = np.concatenate([load_recording(r)[1][:-1] for r in recordings])
    print("\n| Probability | Words | Mean | Share that end a sentence |\n|---|---|---|---|")
    for low, high in pairwise([0, 0.02, 0.2, 0.5, 0.8, 0.95, 1]):
        rows = (probabilities > low) & (probabilities <= high)
        print(
            f"| {low} to {high} | {rows.sum()} "
            f"| {probabilities[rows].mean():.3f} | {labels[rows].mean():.3f} |"
        )


def blanked(transcript):
    """Every letter the same, which leaves the words only their lengths."""
    words = [
        word._replace(text=re.sub(r"[^\W\u3400-\u9fff]", "a", re.sub("[\u3400-\u9fff]", "啊", word.text)))
        for word in transcript.words
    ]
    return conditions.with_words(transcript, words)


def without_tagalog(model, work):
    table = trees.stored_evidence(work).filter(~pl.col("live"), pl.col("language") != trees.UNSEEN_LANGUAGE)
    words = WordModel.from_files(lambda name: (work / trees.WITHOUT_UNSEEN_FOLDER / name).read_bytes())
    return replace(model, words=words, forest=trees.fit(table))


def ablations(everything, model, work):
    yield "Default, no anchor", heard(aligned), replace(model, anchor=Anchor(0, 0))
    if work:
        yield "Default, trained without Tagalog", heard(aligned), without_tagalog(model, work)

    training = [recording for recording in everything if recording.split == "train"]
    form = heard(aligned, change=blanked)
    frames = []
    for recording in training:
        columns = {name: values[:-1] for name, values in gather(form(recording), model.words).items()}
        origin = {name: pl.lit(getattr(recording, name)) for name in trees.ORIGIN}
        frames.append(
            trees.frame([(columns, load_recording(recording)[1][:-1])], 0).with_columns(
                form=pl.lit("aligned"), **origin
            )
        )
    forest = trees.fit(pl.concat(frames, how="diagonal"), lambda name: not name.startswith("words"))
    yield "Prosody alone", form, replace(model, forest=forest, anchor=Anchor(0, 0))


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--ablations", type=Path)
    arguments = parser.parse_args()
    everything = read_manifest(arguments.shared / "corpus/manifest.csv")
    recordings, dev = ([r for r in everything if r.split == split] for split in (arguments.split, "dev"))
    model = load_model(arguments.model)
    run = functools.partial(score, recordings)
    default, paper = by_model(model), by_model(load_model("paper"))
    pauses = [by_pause(seconds / 20) for seconds in range(4, 21)]
    languages = ["en", "ar", "zh", "tl"]
    columns = []

    for title, words in (
        ("Aligned words", aligned),
        ("Whisper, bare", whisper_bare),
        ("Whisper, as it is", whisper),
    ):
        form = heard(words)
        ours, pause = run(form, default), run(form, best_on(dev, form, pauses))
        rivals = {"Pause rule": pause, "Paper's model": run(form, paper)}
        columns.append((title, ours, None))
        if words is whisper:
            rivals["Whisper's punctuation"] = run(form, by_punctuation)
            columns += [
                ("minus its punctuation", ours, rivals["Whisper's punctuation"]),
                ("minus the pause rule", ours, pause),
            ]
        else:
            rivals["Words alone"] = run(
                form, best_on(dev, form, [by_words(model, p) for p in (0.3, 0.4, 0.5)])
            )
        rivals["Default, gaps closed"] = run(heard(words, change=conditions.gaps_closed), default)
        rivals["Default, start times only"] = run(heard(words, change=conditions.starts_only), default)
        if words is aligned:
            late = functools.partial(conditions.starts_only, late=0.3)
            rivals["Default, start times only, 0.3 s late"] = run(heard(words, change=late), default)
        rivals["Default, 8 kHz"] = run(heard(words, 8000), default)
        rivals["Default, no audio"] = run(unheard(words), default)
        if words is aligned:
            rivals["Default, reference turns"] = run(heard(words, true_turns=True), default)
            rivals["Default, Chinese as characters"] = run(
                heard(words, change=conditions.in_characters), default
            )
            rivals["Default, the publisher's punctuation"] = run(heard(written), default)
            for name, other_form, other in ablations(everything, model, arguments.ablations):
                rivals[name] = run(other_form, by_model(other))
        print_rows(
            title,
            [("**Default**", ours, None), *((name, scores, ours) for name, scores in rivals.items())],
            languages,
        )
    print_groups(columns)
    print_turns([r for r in everything if r.speakers], dict.fromkeys(["dev", arguments.split]), model)
    print_stretches(recordings, heard(whisper), model)
    print_calibration(recordings, heard(aligned), model)


if __name__ == "__main__":
    main()
