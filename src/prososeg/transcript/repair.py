"""The one repair step between every reader and the rest: whole words, all timed, in spoken order."""

import bisect
import functools
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from prososeg.errors import InputError, warn_about
from prososeg.transcript.pieces import RawWord, join_pieces
from prososeg.transcript.records import Seconds, Transcript, Word
from prososeg.transcript.text import INNER_MARKS, ends_sentence, is_unspaced

MAX_WORDS = 1_000_000
MAX_HOURS = 48
TOO_MANY_WORDS = f"has more than {MAX_WORDS:,} words, the limit; split the recording"
_SHORTEST: Seconds = 0.001  # gives an instant a length without changing any pause
ROUNDING: Seconds = 0.05  # tools' own times overlap by this much
OVERRUN: Seconds = 2.0  # how far tools overshoot the end of the audio
ONSET: Seconds = 0.085  # a shorter word may only mark where it starts
_TELLING_WORDS = 8
_FASTEST = 3  # times the pace of `likely_length`
JITTER: Seconds = 2.0  # how far a recogniser's clock may step back while its text runs on


def repair(
    raw_words: Iterable[RawWord | Word],
    source: str,
    *,
    pieces: bool | None = None,
    warn: bool = True,
    is_whole: bool = True,
) -> tuple[Word, ...]:
    """Return whole words in spoken order, each with a length and clear of its speaker's next word.

    No word is lost and pauses stay as they were. One warning sums up the repairs that took a guess.
    `pieces` is as in `join_pieces`. Spikes are looked for only if the recording `is_whole`.
    """
    items = list(raw_words)
    refuse_too_many(len(items), source)
    repairs: Counter[str] = Counter()
    joined = [_checked(word, source) for word in join_pieces(items, pieces=pieces)]
    words = _without_repeats(_timed(joined, source, repairs), repairs)
    words = _separated(_ordered(words, repairs), repairs)
    if is_whole and are_onsets(words):
        words, repairs["timed only by their onset"] = with_guessed_ends(words), len(words)
    if warn and repairs.total():
        summary = ", ".join(f"{count} {fault}" for fault, count in repairs.items() if count)
        warn_about(source, f"repaired words: {summary}")
    return tuple(words)


def refuse_too_many(count: int, source: str) -> None:
    """Raise if a recording has more words than the stated limit."""
    if count > MAX_WORDS:
        raise InputError(source, TOO_MANY_WORDS)


@functools.lru_cache(maxsize=1 << 15)
def likely_length(text: str) -> Seconds:
    """How long a word may take to say, unhurried."""
    return 0.2 + sum(0.25 if c.isdigit() else 0.15 if is_unspaced(c) else 0.07 for c in text if c.isalnum())


def has_guessed_ends(transcript: Transcript) -> bool:
    """Whether most gaps are only what `likely_length` left over, as when a source gives start times alone."""
    before_gaps = [
        word for word, gap in zip(transcript.words, transcript.gaps.tolist(), strict=True) if gap > 0
    ]
    return sum(map(has_guessed_length, before_gaps)) > len(before_gaps) / 2


def are_onsets(words: Sequence[Word]) -> bool:
    """Whether the times only mark where words start, as a CTC model's spikes do."""
    if len(words) < _TELLING_WORDS:
        return False
    length = statistics.median(word.end - word.start for word in words)
    return (
        length <= ONSET and statistics.median(b.start - a.start for a, b in pairwise(words)) > length + ONSET
    )


def with_guessed_ends(words: Sequence[Word]) -> list[Word]:
    """Let each word last its `likely_length`, or until the next one starts."""
    limits = [*(word.start for word in words[1:]), math.inf]
    return [
        word._replace(end=max(word.end, min(word.start + likely_length(word.text), limit)))
        for word, limit in zip(words, limits, strict=True)
    ]


def fitted_into(transcript: Transcript, duration: Seconds) -> Transcript:
    """Hurry the last words, if their times were guessed and overrun the audio, as far as speech can be."""
    words, first = transcript.words, len(transcript.words)
    while (
        first > 1 and has_guessed_length(words[first - 1]) and words[first - 1].start == words[first - 2].end
    ):
        first -= 1
    if 1 < first < len(words) and abs(duration - words[first - 1].start) < ROUNDING:
        first -= 1  # a recogniser that stops early may put its own last word at the very end
    heard = words[first - 1]
    guessed = words[-1].end - heard.end
    if not guessed or words[-1].end <= duration:
        return transcript
    # Timings without gaps stretch the last word heard over those that were missed.
    heard = heard._replace(
        end=min(heard.end, max(heard.start + likely_length(heard.text), duration - guessed))
    )
    if duration - heard.end < guessed / _FASTEST:
        return transcript
    hurried = _placed(list(map(RawWord.of, words[first:])), heard, duration, None)
    return replace(transcript, words=(*words[: first - 1], heard, *hurried))


def has_guessed_length(word: Word) -> bool:
    """Whether the word came with no end, or no time at all, and had room for its `likely_length`."""
    return abs(word.end - word.start - likely_length(word.text)) < 1e-5


def _checked(word: RawWord, source: str) -> RawWord:
    """Refuse an impossible time, and forget one that stands for "unknown" (NaN, -1)."""
    start, end, limit = word.start, word.end, MAX_HOURS * 3600
    if start is not None and end is not None and 0 <= start <= limit and 0 <= end <= limit:
        return word
    if any(time is not None and time > limit for time in (start, end)):
        cause = f"{word.text[:40]!r} is timed past {MAX_HOURS} hours, the limit; are the times in seconds?"
        raise InputError(source, cause)
    start, end = (max(time, 0.0) if time is not None and time > -1 else None for time in (start, end))
    return word._replace(start=start, end=end)


def _timed(raw: list[RawWord], source: str, repairs: Counter[str]) -> list[Word]:
    starts = sorted(word.start for word in raw if word.start is not None)
    if raw and not any(word.start or word.end for word in raw) and (len(raw) > 1 or not starts):
        raise InputError(
            source, "has no word times; ask the tool for word timestamps, or pass it as --transcript"
        )
    words: list[Word] = []
    waiting: list[RawWord] = []
    for item in raw:
        text, start, end, speaker = item[:4]
        if start == end == 0 and words and words[-1].start > JITTER:  # zeros written for "unknown"
            start = end = None
        if start is None:
            repairs["with no time"] += 1
            if end is None:
                waiting.append(item)
                continue
            start = min(end, max(end - likely_length(text), words[-1].end if words else 0.0))
        elif end is not None and max(start - JITTER, words[-1].start if words else 0) <= end < start:
            repairs["ending before they start"] += 1
            start, end = end, start
        elif end is None or end < start:
            repairs["with no end time" if end is None else "ending before they start"] += 1
            later = bisect.bisect_right(starts, start)
            end = min(start + likely_length(text), starts[later] if later < len(starts) else math.inf)
        if waiting:
            words += _placed(waiting, words[-1] if words else None, start, speaker)
            waiting = []
        words.append(item.timed(start, end, speaker))
    return words + _placed(waiting, words[-1], math.inf, None) if waiting and words else words


def _placed(
    untimed: list[RawWord], previous: Word | None, limit: Seconds, next_speaker: str | None
) -> list[Word]:
    """Fit words into a gap. Time that they cannot fill stays a pause, at the strongest punctuation."""
    time = previous.end if previous else 0.0
    lengths = [likely_length(word.text) for word in untimed]
    if previous and not time - JITTER <= limit < math.inf:  # the end of the words, or of one channel's
        limit, next_speaker = math.inf, previous.speaker
    room = max(limit - time, 0.0)
    scale = min(room / sum(lengths), 1.0)
    spare = room - scale * sum(lengths) if math.isfinite(room) else 0.0
    texts = [previous.text, *(word.text for word in untimed)] if previous else ["."]
    pause = max(range(len(texts)), key=lambda i: (ends_sentence(texts[i]), texts[i][-1] in INNER_MARKS, i))
    words = []
    for index, (word, length) in enumerate(zip(untimed, lengths, strict=True)):
        start = time + spare * (index == pause)
        time = start + scale * length
        speaker = word.speaker or (previous.speaker if previous and index < pause else next_speaker)
        words.append(word.timed(round(start, 6), round(time, 6), speaker))
    return words


def _without_repeats(words: list[Word], repairs: Counter[str]) -> list[Word]:
    """Drop second copies. A word of no length may really be said twice at one time stamp."""
    speakers = {word[:3]: word.speaker for word in words if word.speaker}
    named = (w if w.speaker or w[:3] not in speakers else w._replace(speaker=speakers[w[:3]]) for w in words)
    kept = {word[:4] if word.end > word.start else index: word for index, word in enumerate(named)}
    repairs["listed twice"] = len(words) - len(kept)
    return list(kept.values())


def _ordered(words: list[Word], repairs: Counter[str]) -> list[Word]:
    """Sort by time, but for short stretches where the text's order is the more credible."""
    starts = [word.start for word in words]
    if starts == sorted(starts):
        return words
    repairs["out of order"] = sum(b.start < a.start and a.speaker == b.speaker for a, b in pairwise(words))
    earliest_after = list(accumulate(reversed(starts), min))[-2::-1]
    cuts = (
        latest <= earliest for latest, earliest in zip(accumulate(starts, max), earliest_after, strict=False)
    )
    ordered: list[Word] = []
    for _, group in groupby(zip(accumulate(cuts, initial=0), words, strict=True), key=lambda pair: pair[0]):
        stretch = [word for _, word in group]
        by_time = sorted(stretch, key=lambda word: word.start)
        ordered += stretch if _is_jitter(stretch, by_time) else by_time
    return ordered


def _is_jitter(stretch: Sequence[Word], by_time: Sequence[Word]) -> bool:
    """Shuffled words fit together once sorted; words with wrong times collide instead."""
    latest = accumulate((word.start for word in stretch), max)
    if any(time - word.start > JITTER for time, word in zip(latest, stretch, strict=True)):
        return False
    if len({word.speaker for word in stretch} - {None}) > 1:
        return False
    collisions = sum(a.end - b.start > ROUNDING or a.start == a.end for a, b in pairwise(by_time))
    return collisions >= (len(stretch) - 1) / 3


def _separated(words: list[Word], repairs: Counter[str]) -> list[Word]:
    """Give every word a length, and cut it short where its own speaker's next word starts."""
    last_of: dict[str | None, int] = {}
    floor = 0.0
    for index, word in enumerate(words):
        start = max(word.start, floor)
        if (earlier := last_of.get(word.speaker)) is not None and words[earlier].end > start:
            previous = words[earlier]
            start = max(start, round(previous.start + _SHORTEST, 6))
            repairs["overlapping"] += previous.end - start > ROUNDING
            words[earlier] = previous._replace(end=start)
        if start != word.start or word.end <= start:
            words[index] = word._replace(start=start, end=max(word.end, round(start + _SHORTEST, 6)))
        last_of[word.speaker], floor = index, start
    return words
