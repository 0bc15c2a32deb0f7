"""Giving each word a speaker, and reading turns back off the words."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from numbers import Real
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import Contours
from prososeg.errors import ProsoSegError, warn_about
from prososeg.speakers.finding import find_speakers
from prososeg.transcript import Interval, Transcript, Word
from prososeg.transcript.repair import OVERRUN, ROUNDING
from prososeg.transcript.text import DASHES, ELLIPSES, LEADING_MARKS, ends_in_mark, ends_sentence

_TURN_PAUSE = 0.15  # seconds of silence that set a one-word turn off from its neighbours
_OWN_LEAD = 1.5  # times its overlap, for a word whose own label matches the turn's speaker


def assign_speakers(
    transcript: Transcript,
    contours: Contours | None,
    *,
    turns: Sequence[Interval] | None = None,
    num_speakers: int | None = None,
) -> Transcript:
    """Return the transcript with a speaker on each word.

    Speakers come from `turns`, else from the words' own labels, else from the audio, where they are named
    S1, S2 and so on in order of appearance. With none of the three, the words stay without speakers.
    `num_speakers` fixes the number to find in the audio.
    """
    if num_speakers is not None and not (isinstance(num_speakers, Real) and num_speakers >= 1):
        raise ProsoSegError(f"the number of speakers must be at least 1, not {num_speakers!r}")
    words = transcript.words
    if not words:
        return transcript
    if turns:
        speakers = _from_turns(transcript, turns)
        if transcript.is_recognised:
            speakers = _with_opening_words(words, speakers)
        if contours and (last := max(turn.end for turn in turns)) > contours.duration + OVERRUN:
            cause = f"the speaker turns go on to {last:.1f} s but the audio ends at {contours.duration:.1f} s"
            _doubt_turns(transcript, cause)
    elif any(word.speaker is not None for word in words):
        speakers = _filled(words)
        if not transcript.has_sure_speakers:
            is_typed = not transcript.is_recognised
            speakers = _without_flicker(words, speakers, is_typed)
            speakers = speakers if is_typed else _at_written_ends(words, speakers)
    elif contours is not None:
        numbers = find_speakers(transcript, contours, num_speakers).tolist()
        names = {number: f"S{place}" for place, number in enumerate(dict.fromkeys(numbers), 1)}
        speakers = [names[number] for number in numbers]
    else:
        if num_speakers and num_speakers > 1:
            warn_about(transcript.source, "speakers cannot be found without the audio")
        return transcript
    if num_speakers and (count := len(set(speakers))) != num_speakers:
        warn_about(transcript.source, f"the words have {count} speaker(s), not the {num_speakers} asked for")
    labelled = (Word(*word[:3], speaker, *word[4:]) for word, speaker in zip(words, speakers, strict=True))
    return dataclasses.replace(transcript, words=tuple(labelled))


def _from_turns(transcript: Transcript, turns: Sequence[Interval]) -> list[str]:
    """Give each word to the turn that overlaps it most, or else the nearest."""
    starts, ends = transcript.starts, transcript.ends
    _, labels = np.unique([word.speaker or "" for word in transcript.words], return_inverse=True)
    matches = _matching_labels(transcript, labels, turns)
    latest_ends = np.maximum.accumulate(ends)
    best = np.full(len(starts), -np.inf)
    owners = np.zeros(len(starts), np.intp)
    ordered = sorted(turns, key=attrgetter("start"))
    reach = -np.inf  # of the turns so far
    openings = np.array([*(turn.start for turn in ordered), np.inf])
    closings = np.sort([-np.inf, *(turn.end for turn in ordered)])
    for index, turn in enumerate(ordered):  # where turns overlap, the one that began first keeps ties
        # A turn can claim words only as far as its neighbours on either side.
        since = closings[closings.searchsorted(turn.start) - 1]
        until = openings[openings.searchsorted(turn.end, side="right")]
        near = slice(latest_ends.searchsorted(since), starts.searchsorted(until, side="right"))
        overlap = np.minimum(ends[near], turn.end) - np.maximum(starts[near], turn.start)  # or minus the gap
        # Where people talk at once, the words' own labels tell whose each is.
        overlap[(labels[near] == matches[turn.label]) & (overlap > 0)] *= _OWN_LEAD
        owners[near][overlap > best[near]] = index
        if turn.end <= reach:
            owners[_set_off_within(transcript, turn)] = index
        reach = max(reach, turn.end)
        best[near] = np.maximum(best[near], overlap)
    if (outside := np.count_nonzero(best < 0)) > len(best) / 3:
        _doubt_turns(transcript, f"{outside} of {len(best)} words lie outside the speaker turns given")
    return [ordered[owner].label for owner in owners.tolist()]


def _with_opening_words(words: Sequence[Word], speakers: list[str]) -> list[str]:
    """Give a turn the word that opens its first sentence, which a recogniser often times too early."""
    for index in range(1, len(words) - 1):
        if speakers[index - 1] == speakers[index] != speakers[index + 1]:
            before, word, after = words[index - 1 : index + 2]
            goes_on = not word.text.endswith((*DASHES, *ELLIPSES)) and after.start > word.end - ROUNDING
            if goes_on and ends_sentence(before.text, word.text) and not ends_sentence(word.text, after.text):
                speakers[index] = speakers[index + 1]
    return speakers


def _matching_labels(
    transcript: Transcript, labels: NDArray[np.intp], turns: Sequence[Interval]
) -> dict[str, int]:
    """For each speaker of the turns, the label whose words are most nearly those inside their turns."""
    middles, counts = (transcript.starts + transcript.ends) / 2, np.bincount(labels)
    spans: dict[str, list[tuple[float, float]]] = {}
    for turn in turns:
        spans.setdefault(turn.label, []).append((turn.start, turn.end))
    matches = {}
    for name, own in spans.items():
        opened, closed = (edges.searchsorted(middles) for edges in np.sort(own, axis=0).T)
        shared = np.bincount(labels, opened > closed)
        matches[name] = int(np.argmax(shared / (counts + shared.sum() - shared)))
    return matches


def _set_off_within(transcript: Transcript, turn: Interval) -> slice:
    """The words of a turn that lies inside another, if they fill it and pauses set them off."""
    first, stop = transcript.starts.searchsorted([turn.start - _TURN_PAUSE, turn.end]).tolist()
    if first == stop or transcript.ends[first:stop].max() > turn.end + _TURN_PAUSE:
        return slice(0)
    fills = transcript.ends[stop - 1] - transcript.starts[first] > (turn.end - turn.start) / 2
    is_set_off = not (transcript.gaps[[first - 1, stop - 1]] < _TURN_PAUSE).any()  # NaN at either end
    return slice(first, stop) if fills and is_set_off else slice(0)


def _doubt_turns(transcript: Transcript, cause: str) -> None:
    warn_about(transcript.source, f"{cause}; are they for this recording?")


def _filled(words: Sequence[Word]) -> list[str]:
    """Return the words' speakers. Unlabelled words join their neighbours, parting at the longest pause."""
    speakers: list[str] = []
    for index, word in enumerate(words):
        if word.speaker is None:
            continue
        if 0 < len(speakers) < index:
            change = max(
                range(len(speakers), index + 1), key=lambda i: (words[i].start - words[i - 1].end, i)
            )
            speakers += speakers[-1:] * (change - len(speakers))
        speakers += [word.speaker] * (index + 1 - len(speakers))
    return speakers + speakers[-1:] * (len(words) - len(speakers))


def _without_flicker(words: Sequence[Word], speakers: list[str], is_typed: bool) -> list[str]:
    """Give a lone word in the flow of another speaker's talk to that speaker."""
    for index in range(1, len(words) - 1):
        if speakers[index - 1] == speakers[index + 1] != speakers[index]:
            before, word, after = words[index - 1 : index + 2]
            gaps = word.start - before.end, after.start - word.end
            is_simultaneous = min(gaps) < -ROUNDING  # one voice overlaps itself only by rounding
            is_typed_capital = is_typed and word.text[0].isupper()
            interrupts = is_typed_capital and (ends_in_mark(before.text) or after.text[0].islower())
            opens = interrupts or ends_sentence(before.text, word.text)
            is_sentence = opens and ends_sentence(word.text, after.text)
            if min(gaps) < _TURN_PAUSE and not is_simultaneous and not is_sentence:
                speakers[index] = speakers[index - 1]
    return speakers


def _at_written_ends(words: Sequence[Word], speakers: list[str]) -> list[str]:
    """Move a change of speaker out of a sentence's flow to the written end that is a word or two away."""
    for first in (index for index in range(1, len(words)) if speakers[index] != speakers[index - 1]):
        before, after = words[first - 1 : first + 1]
        is_flowing = -ROUNDING < after.start - before.end < _TURN_PAUSE
        if not is_flowing or ends_in_mark(before.text) or after.text.lstrip(LEADING_MARKS)[:1].isupper():
            continue
        for start in (first - 1, first + 1, first - 2, first + 2):
            low, high = sorted((start, first))
            # Both speakers keep some words, so no turn is lost.
            old, new = set(speakers[max(low - 1, 0) : first]), set(speakers[first : high + 1])
            if (
                0 < start < len(words)
                and len(old) == len(new) == 1
                and ends_sentence(words[start - 1].text, words[start].text)
            ):
                speakers[low:high] = [speakers[first - (start > first)]] * (high - low)
                break
    return speakers


def turns_of(words: Iterable[Word]) -> list[Interval]:
    """Return a turn for each run of words with the same speaker; words without one count as S1's."""
    turns = []
    for speaker, group in itertools.groupby(words, key=attrgetter("speaker")):
        run = list(group)
        turns.append(Interval("S1" if speaker is None else speaker, run[0].start, max(w.end for w in run)))
    return turns


def to_rttm(words: Iterable[Word], recording_name: str) -> str:
    """Return the words' turns as the text of an RTTM file."""
    return "".join(
        f"SPEAKER {_field(recording_name)} 1 {turn.start:.3f} {turn.end - turn.start:.3f} "
        f"<NA> <NA> {_field(turn.label)} <NA> <NA>\n"
        for turn in turns_of(words)
    )


def _field(name: str) -> str:
    return "_".join(name.encode(errors="replace").decode().split()) or "<NA>"
