"""The library's three verbs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prososeg.audio import AudioSource, Contours, PitchRange, analyse
from prososeg.extraction import FeatureSettings, load_speech
from prososeg.files import StrPath
from prososeg.models import Model, load_model
from prososeg.segmentation.segmenter import Segmenter
from prososeg.segmentation.sentences import LengthLimits
from prososeg.transcript import Seconds, Segmentation

if TYPE_CHECKING:
    import polars


def segment(
    audio: AudioSource | None = None,
    words: Any = None,
    *,
    speakers: StrPath | None = None,
    num_speakers: int | None = None,
    language: str | None = None,
    model: StrPath | Model = "default",
    threshold: float | None = None,
    punctuate: bool = False,
    untangle: bool = False,
    min_words: int | None = None,
    max_words: int | None = None,
    max_seconds: Seconds | None = None,
    channel: int | None = None,
    tiers: Sequence[str] | None = None,
    transcript: StrPath | None = None,
    asr_model: str | None = None,
    save_words: StrPath | None = None,
) -> Segmentation:
    """Find the sentences of one recording.

    Parameters
    ----------
    audio
        A file, or `(samples, rate)`. None works from the words and their times alone.
    words
        A timing file, a recogniser's result, or a list of words with `text`, `start` and `end`.
        None takes the timing file beside the audio, or else recognises the speech.
    speakers, num_speakers
        An RTTM file of turns; or, where turns are found from the audio, how many people speak.
    language
        A code such as "en". The models do not need it; the recogniser does better with it.
    model
        "default", "paper", a model file, or the result of `load_model`.
    threshold
        The boundary probability, from 0 to 1, at which a sentence ends. None takes the model's own.
    punctuate
        Add the script's full stop or question mark, and a capital where the script has them.
    untangle
        Where people talk at once, keep each one's sentences whole, rather than all words in spoken order.
    min_words, max_words, max_seconds
        Limits on a sentence's length.
    channel
        One channel of the audio, counting from 1.
    tiers
        The TextGrid tiers to read.
    transcript
        A file of plain text, to be timed through `words` and used in their place.
    asr_model, save_words
        The recogniser's model, and a file in which to keep its words.

    Examples
    --------
    >>> result = prososeg.segment("talk.opus", words="talk.json")
    >>> [sentence.text for sentence in result.sentences]
    """
    segmenter = Segmenter(
        load_model(model), threshold, punctuate, LengthLimits(min_words, max_words, max_seconds), untangle
    )
    speech = segmenter.load(
        audio,
        words,
        speakers=speakers,
        num_speakers=num_speakers,
        language=language,
        channel=channel,
        tiers=tiers,
        transcript=transcript,
        asr_model=asr_model,
        save_words=save_words,
    )
    return segmenter.segment(speech)


def features(
    audio: AudioSource | None = None,
    words: Any = None,
    *,
    reference: StrPath | None = None,
    break_at_words: bool = FeatureSettings.break_at_words,
    pitch_floor: float = PitchRange.floor,
    pitch_ceiling: float = PitchRange.ceiling,
    **reading: Any,
) -> "polars.DataFrame":  # noqa: UP037 (unquoted, `inspect.signature` would fail on the name)
    """Return the 84 prosodic and 5 lexical features, a row a word.

    `reference`, a file of the true sentences, adds a `boundary` column.
    `break_at_words` starts a new piece of the stylisation at each word edge, and the pitch is sought
    between `pitch_floor` and `pitch_ceiling` hertz. Inputs are read as by `segment`, and `reading` takes
    its `speakers`, `num_speakers`, `language`, `channel`, `tiers`, `transcript` and recogniser options.
    """
    from prososeg.outputs.table import feature_frame

    speech = load_speech(audio, words, pitch_range=PitchRange(pitch_floor, pitch_ceiling), **reading)
    table = feature_frame(speech, FeatureSettings(break_at_words))
    if reference is None:
        return table

    from prososeg.study.measuring import with_labels

    return with_labels(table, Path(reference), speech.transcript)


def contours(
    audio: AudioSource,
    *,
    pitch_floor: float = PitchRange.floor,
    pitch_ceiling: float = PitchRange.ceiling,
    channel: int | None = None,
) -> Contours:
    """Return `.times`, `.pitch` (as tracked; Hz, NaN if unvoiced), `.energy` and `.voicing` every 10 ms."""
    return analyse(audio, pitch_range=PitchRange(pitch_floor, pitch_ceiling), channel=channel)
