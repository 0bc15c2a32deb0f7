"""Whether timed words belong to the audio, and moving those that are on another clock."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP, Contours
from prososeg.audio.silence import Silences
from prososeg.errors import InputError, warn_about
from prososeg.extraction.evidence.context import REACH, local_sum
from prososeg.transcript import Interval, Phone, Seconds, Transcript, Word
from prososeg.transcript.repair import ONSET, OVERRUN, ROUNDING, fitted_into, has_guessed_length

_PAUSE = 20  # frames
_CHANCE_LAGS = np.array([-4, -3, -2, -1.3, 1.3, 2, 3, 4])
_LAGS = np.arange(-600, 601) / 20
_LEAST_LAG = 0.25  # the pauses are found without help this far off
_WORDS_TRIED = 1500


def fit_to_audio(
    transcript: Transcript, contours: Contours, turns: Sequence[Interval] | None = None
) -> Transcript:
    """Return the words, moved if they are clearly on another clock. Refuse or warn where they do not fit."""
    _refuse_shifted(transcript, contours.duration)
    transcript, silences = fitted_into(transcript, contours.duration), contours.silences
    misplaced = misplaced_words(transcript, silences) if silences else np.zeros(1, np.bool_)
    overruns = transcript.starts[-1] > contours.duration + OVERRUN
    is_suspect = misplaced.any() or overruns
    lag = _clear_lag(transcript, silences, contours.duration) if silences and is_suspect else 0
    # Tiers would stay behind, turns may be on either clock, and words outside the audio would have no times.
    is_inside = transcript.ends[0] + lag > 0 and transcript.starts[-1] + lag < contours.duration
    if lag and is_inside and not (transcript.tiers or turns):
        warn_about(transcript.source, f"its times were moved by {lag:+g} s to fit the audio")
        return _moved(transcript, lag)
    if overruns:
        raise InputError(
            transcript.source,
            f"words go on to {transcript.ends.max():.1f} s but the audio ends at {contours.duration:.1f} s; "
            + (
                f"they would fit it if moved by {lag:+g} s"
                if lag
                else "it is another recording, or cut short"
            ),
        )
    if silences is None:
        warn_about(
            transcript.source, "no voice is heard in the audio; is it the right recording, track and channel?"
        )
    elif lag:
        warn_about(transcript.source, f"its times do not fit the audio, but would if moved by {lag:+g} s")
    elif misplaced.mean() > 0.2:
        cause = f"from about {transcript.starts[misplaced][0]:.0f} s, its times do not fit the audio's pauses"
        warn_about(
            transcript.source, f"{cause}; they are rough, or of another recording, cut, track or channel"
        )
    return transcript


def misplaced_words(transcript: Transcript, silences: Silences) -> NDArray[np.bool_]:
    """The words around which clearly over half as many lie wholly in a pause as would by chance."""
    found = _in_pauses(transcript, silences, np.append(0, _CHANCE_LAGS))
    found[:, 3:] &= ~(found[:, :-3] & found[:, 1:-2] & found[:, 2:-1])  # a recogniser may loop in one silence
    return local_sum(found[0] - found[1:].mean(axis=0) / 2, REACH, REACH) > 4


def _in_pauses(
    transcript: Transcript, silences: Silences, lags: NDArray[np.float64], words: slice = slice(None)
) -> NDArray[np.bool_]:
    """Whether each word, moved by each lag, lies wholly in a pause; shape (lags, words)."""
    is_pause = silences.stops - silences.firsts >= _PAUSE
    starts, ends = transcript.starts[words], transcript.ends[words]
    latest = np.searchsorted(silences.firsts[is_pause] * FRAME_STEP, starts + lags[:, None], "right")
    until = np.append(-np.inf, silences.stops[is_pause] * FRAME_STEP)[latest]
    is_guess = np.fromiter(map(has_guessed_length, transcript.words[words]), np.bool_)
    is_whole = ends - starts > ONSET  # an onset can lie in the pause before its word
    return (ends + lags[:, None] <= until) & is_whole & ~is_guess


def _clear_lag(transcript: Transcript, silences: Silences, duration: Seconds) -> Seconds:
    """The one shift that takes most words out of the pauses, from the first to the last; or else zero."""
    words = slice(None, None, -(-len(transcript.words) // _WORDS_TRIED))
    starts, ends = (times[words] + _LAGS[:, None] for times in (transcript.starts, transcript.ends))
    unheard = _in_pauses(transcript, silences, _LAGS, words) | (ends < 0) | (starts > duration)
    counts = np.convolve(np.pad(unheard.sum(axis=1), 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    best = counts.argmin()
    rival = counts[np.abs(_LAGS - _LAGS[best]) > 1].min()
    is_clear = rival > 2 * counts[best] + 2 and counts[len(_LAGS) // 2] > 3 * counts[best]
    # Where something was inserted or cut out, the words on one side of it fit better as they are.
    moved, given = _in_pauses(transcript, silences, np.array([_LAGS[best], 0])).astype(int)
    is_even = max(np.cumsum(moved - given).max(), np.cumsum((moved - given)[::-1]).max()) < 3
    return float(_LAGS[best]) if is_clear and is_even and abs(_LAGS[best]) >= _LEAST_LAG else 0.0


def _moved(transcript: Transcript, lag: Seconds) -> Transcript:
    def moved[Timed: (Word, Phone)](item: Timed) -> Timed:
        return item._replace(
            start=max(round(item.start + lag, 6), 0.0), end=max(round(item.end + lag, 6), 0.0)
        )

    words, phones = tuple(map(moved, transcript.words)), tuple(map(moved, transcript.phones))
    return replace(transcript, words=words, phones=phones)


def _refuse_shifted(transcript: Transcript, duration: Seconds) -> None:
    """Praat can cut a part out and preserve its times, which a TextGrid keeps and a sound file does not."""
    for start, end in filter(None, (tier.domain for tier in transcript.tiers[:1])):
        if start > 2 * ROUNDING and abs(end - start - duration) < ROUNDING:
            raise InputError(
                transcript.source,
                f"runs from {start:g} to {end:g} s, but its audio starts at 0; "
                'in Praat choose "Modify times", "Shift times to" and start it at 0',
            )
