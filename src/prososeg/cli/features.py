"""`prososeg features`."""

import dataclasses
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options
from prososeg.cli.groups import with_groups
from prososeg.cli.messages import say
from prososeg.errors import InputError, ProsoSegError


@with_groups
def features(
    sources: Annotated[
        list[Path] | None,
        Argument(metavar="AUDIO...|MANIFEST", help="Recordings, folders or patterns, or one manifest."),
    ] = None,
    *,
    reading: options.Reading,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .csv, .tsv, .parquet, .arff or BoosTexter .names file. Default: standard output.",
        ),
    ] = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="The recording's true sentences, for a `boundary` column.")
    ] = None,
    contours: Annotated[
        Path | None, Option(metavar="FILE", help="Also write pitch, energy and voicing every 10 ms.")
    ] = None,
    pitch_floor: corpus.PitchFloor = None,
    pitch_ceiling: corpus.PitchCeiling = None,
    break_at_words: corpus.BreakAtWords = False,
    save_words: options.SaveWords = None,
    timings: corpus.Timings = corpus.TimingColumn.words,
    reference_speakers: corpus.ReferenceSpeakers = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write the 84 prosodic and 5 lexical features, a row a word.

    Of several recordings, --language keeps those in that language.
    """
    from prososeg.batch.sources import find_corpus, is_corpus_list, names_many
    from prososeg.extraction import FeatureSettings, Recipe, load_speech
    from prososeg.files import check_output, emit, refuse_same
    from prososeg.outputs.table import contour_frame, feature_frame, write_frame
    from prososeg.study import tables
    from prososeg.study.measuring import corpus_table, with_labels
    from prososeg.workers import open_workers

    source = sources[0] if sources else None
    if source is None and reading.words is None:
        raise ProsoSegError("give a recording, a manifest or --words")
    for path, suffixes in ((output, tables.WRITTEN_SUFFIXES), (contours, tables.FRAME_SUFFIXES)):
        if path and path.suffix and path.suffix.lower() not in suffixes:
            raise InputError(path, f"the extension must be one of {', '.join(suffixes)}")
    written = [*(tables.files_of(output) if output else ()), *filter(None, (contours, save_words))]
    refuse_same(written, "-o, --contours and --save-words")
    recipe = Recipe(FeatureSettings(break_at_words), corpus.pitch_range(pitch_floor, pitch_ceiling))

    failures: list[InputError] = []

    def fail(error: InputError) -> None:
        failures.append(error)
        say(error)

    if sources and (sources[1:] or names_many(sources[0]) or is_corpus_list(sources[0])):
        own = vars(reading) | {"language": None, "asr_model": None}
        own |= {"reference": reference, "contours": contours, "save_words": save_words}
        options.refuse_given("is for one recording, not for a folder, a pattern or a manifest", **own)
        choice = corpus.Choice([reading.language] if reading.language else None, timings, reference_speakers)
        data = choice.source(sources[0], pitch_range=recipe.pitch_range, asr_model=reading.asr_model)
        data = dataclasses.replace(data, listed=find_corpus(sources, fail))
        data.protect(*written)
        data.refuse_leak()  # a table no longer shows it
        with open_workers(jobs, scheduler) as workers:
            table, recipe = corpus_table(data.recordings, data.reading, recipe.settings, workers, fail)
    else:
        options.refuse_given(
            "is for several recordings: a folder, a pattern or a manifest",
            scheduler=scheduler,
            timings=timings != corpus.TimingColumn.words,
            reference_speakers=reference_speakers,
        )
        if contours and source is None:
            raise ProsoSegError("--contours needs a recording")
        for path in written:
            check_output(path, (source, reference, *reading.files))
        speech = load_speech(source, **vars(reading), save_words=save_words, pitch_range=recipe.pitch_range)
        for path in filter(None, (output, contours)):  # the words may have been found beside the audio
            check_output(path, [speech.transcript.source])
        table = feature_frame(speech, recipe.settings)
        if reference:
            table = with_labels(table, reference, speech.transcript)
        if contours:
            write_frame(contour_frame(speech, recipe.settings), contours)

    if output:
        tables.write_table(table, recipe, output)
    else:
        emit(tables.to_csv(table, recipe))
    if failures:
        say(f"{table['recording'].n_unique()} recordings measured, {len(failures)} failed")
        raise Exit(1)
