"""Sentences while the speaker goes on."""

import math
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prososeg.audio import FRAME_STEP, Contours, analyse
from prososeg.errors import InputError, ProsoSegError, warn_about
from prososeg.extraction import Speech
from prososeg.extraction.evidence.context import REACH
from prososeg.files import StrPath
from prososeg.inputs import checked_language
from prososeg.models import Model, load_model
from prososeg.models.anchor import Correction
from prososeg.models.default import DefaultModel
from prososeg.segmentation.arrivals import SOURCE, Arrival, Arrivals
from prososeg.segmentation.punctuation import punctuated
from prososeg.segmentation.recent_audio import KEPT_SECONDS, RecentAudio
from prososeg.segmentation.segmenter import check_threshold
from prososeg.segmentation.sentences import require_positive, sentence_of
from prososeg.speakers import assign_speakers
from prososeg.transcript import Seconds, Sentence, Transcript, Word
from prososeg.transcript.repair import OVERRUN, are_onsets, with_guessed_ends

DEFAULT_WAIT = 2.0
SURE = 0.9
"""A boundary this likely is given at once."""
HOPELESS = 0.02
"""A boundary this unlikely, with a few words after it, is not looked at again."""
REMEMBERED_WORDS = 50
"""Decided words from which the speaker's habits are learnt."""
_STEP = 0.2
_LONGEST_PAST, _LONGEST_AFTER = 20.0, 3.0


class Stream:
    """Takes audio and words as they arrive, and returns each sentence once.

    Decisions are taken at fixed times in the audio, so the sizes of the chunks do not change them.

    Parameters
    ----------
    sample_rate
        Of the audio that will be pushed. None means that there will be only words.
    wait
        The most seconds of audio between a sentence's last word (or its arrival, if later) and the sentence.
    language, model, threshold, punctuate
        As in `prososeg.segment`. The model is the default one or one adapted from it.
    """

    def __init__(
        self,
        sample_rate: int | None = None,
        language: str | None = None,
        *,
        wait: Seconds = DEFAULT_WAIT,
        model: StrPath | Model = "default",
        threshold: float | None = None,
        punctuate: bool = False,
    ) -> None:
        require_positive(wait=wait)
        check_threshold(threshold)
        loaded = load_model(model)
        if not isinstance(loaded, DefaultModel):
            raise ProsoSegError("live use needs the default model or one adapted from it")
        self._model, self._language, self._punctuate = loaded, checked_language(language), punctuate
        self._threshold = loaded.live_threshold if threshold is None else threshold
        self._wait = wait
        self._step = _STEP if wait >= 4 * _STEP else _STEP / 2
        self._long_silence = min(max(wait - 2 * self._step, 1.0), 1.6)
        self._audio = None if sample_rate is None else RecentAudio(sample_rate, self._step)
        self._arrivals = Arrivals()
        self._decided = 0  # how many of the waiting words are known to end no sentence
        self._past: deque[Word] = deque(maxlen=REMEMBERED_WORDS)
        self._corrections: deque[Correction] = deque(maxlen=REACH)
        self._finished: list[Sentence] = []
        self._is_flushed = self._has_warned = False
        self._lock = threading.Lock()  # audio and words often come on threads of their own
        _warm_up(loaded)

    def push(self, samples: ArrayLike | bytes | None = None, words: Any = None) -> list[Sentence]:
        """Take more audio, more words or both, and return the sentences that are now finished.

        `samples` is an array, or bytes of 16-bit mono audio. Word times count from the first sample.
        """
        with self._lock:
            if self._is_flushed:
                raise ProsoSegError("this stream was flushed; make a new one")
            if samples is not None and self._audio is None:
                raise ProsoSegError("give the stream its sample_rate to push audio")
            try:
                new = [] if words is None else self._take(words)
            finally:  # refused words must not put the later audio out of step
                if self._audio:
                    self._audio.add(b"" if samples is None else samples)
            for now in self._audio.steps() if self._audio else [arrival.word.end for arrival in new]:
                self._decide(self._arrivals.waiting, now)
            return self._handed_over()

    def flush(self) -> list[Sentence]:
        """End the stream and return the remaining sentences."""
        with self._lock:
            if self._audio and not self._is_flushed:
                self._audio.finish()
            self._is_flushed = True
            with suppress(InputError):  # a draft that cannot be read must not cost the words before it
                for word in self._arrivals.rest():
                    self._take(word)
            self._close(self._arrivals.waiting)
            return self._handed_over()

    def _take(self, words: Any) -> list[Arrival]:
        """Return the new words. Those that go back in time close the sentence before them."""
        known = len(self._arrivals.waiting)
        if earlier := self._arrivals.add(words, self._audio.time if self._audio else 0.0):
            self._close(earlier)
        waiting = self._arrivals.waiting
        if self._decided > len(waiting):  # a word turned out to be a label
            self._undo_last_decision()
        while not self._decided and self._past and waiting and self._past[-1].start > waiting[0].word.start:
            self._past.pop()
        return waiting if earlier else waiting[known:]

    def _close(self, waiting: list[Arrival]) -> None:
        if self._decided and self._decided == len(waiting):
            self._undo_last_decision()  # the last word was judged to end nothing, but no other will come
        self._decide(waiting, math.inf)

    def _handed_over(self) -> list[Sentence]:
        finished, self._finished = self._finished, []
        return finished

    def _undo_last_decision(self) -> None:
        self._decided -= 1
        self._past.pop()
        self._corrections.pop()

    def _warn_if_apart(self, word: Word) -> None:
        """Once. Floats or two channels, taken for 16-bit mono, make the audio run ahead of the words."""
        if self._audio and abs(self._audio.time - word.start) > KEPT_SECONDS and not self._has_warned:
            self._has_warned = True
            warn_about(
                SOURCE,
                f"are at {word.start:.0f} s and the audio at {self._audio.time:.0f} s, so it is not used; "
                "time them from the first sample, and check the sample rate and that bytes are 16-bit mono",
            )

    def _decide(self, waiting: list[Arrival], now: Seconds) -> None:
        """Move the words that are settled by `now` on to finished sentences. At infinity, all are."""
        is_final = now == math.inf
        fresh = list(takewhile(lambda arrival: arrival.word.end <= now + 1e-6, waiting[self._decided :]))
        if not fresh:
            return
        words = [*self._past, *(arrival.word for arrival in fresh)]
        heard = (self._audio.contours, self._audio.first_frame) if self._audio else (None, 0)
        speech = recent_speech(words, len(fresh), *heard)
        if speech.contours is None:
            self._warn_if_apart(fresh[0].word)
        prediction, corrections, silence = self._model.predict_live(speech, len(fresh), self._corrections)
        probabilities = prediction.probabilities.tolist()

        # Words are decided in order, so the last that cannot or need not wait settles all before it.
        overdue = [now + self._step > arrival.since + self._wait + 1e-6 for arrival in fresh]
        ends = [probability >= self._threshold for probability in probabilities]
        if self._audio and now > fresh[0].since + self._wait + 1e-6 and not is_final:
            ends[0] = False  # its time is up; it stayed open only for a long silence
        ready = [late or (ends[i] and probabilities[i] >= SURE) for i, late in enumerate(overdue)]
        if is_final or silence >= self._long_silence:
            ready[-1] = ends[-1] = True
            probabilities[-1] = max(probabilities[-1], 1.0 if is_final else self._threshold)
        elif overdue[-1] and silence and not ends[-1]:
            ready[-1] = False  # the silence may yet grow long
        elif not overdue[-1] and now < fresh[-1].since + self._step:
            ready[-1] = False  # a piece or a mark may yet follow
        count = max((index + 1 for index, is_ready in enumerate(ready) if is_ready), default=0)
        while count < len(fresh) - 3 and probabilities[count] < min(HOPELESS, self._threshold):
            count += 1

        for index, arrival in enumerate(fresh[:count]):
            arrival.word = speech.transcript.words[index - len(fresh)]._replace(
                start=arrival.word.start, end=arrival.word.end, boundary_probability=probabilities[index]
            )
            self._past.append(arrival.word)
            self._corrections.append(corrections[index])
            self._decided += 1
            if ends[index]:
                sentence = sentence_of([finished.word for finished in waiting[: self._decided]])
                is_question = prediction.is_question(index)
                self._finished.append(
                    punctuated(sentence, is_question, self._language) if self._punctuate else sentence
                )
                del waiting[: self._decided]
                self._decided = 0


def recent_speech(words: Sequence[Word], fresh: int, contours: Contours | None, first_frame: int) -> Speech:
    """The last `fresh` words, those shortly before them, and their part of `contours`, timed from its start.

    `first_frame` is where `contours` begins in the recording, and is even.
    """
    earliest = words[-fresh].start - _LONGEST_PAST
    if contours and words[-fresh].start >= first_frame * FRAME_STEP:
        earliest = max(earliest, first_frame * FRAME_STEP)
    words = [word for word in words[-fresh - REMEMBERED_WORDS :] if word.start >= earliest]
    words = with_guessed_ends(words) if are_onsets(words) else words
    first = max(int((words[0].start - 1) / FRAME_STEP) // 2 * 2, first_frame)
    stop = int((words[-1].end + _LONGEST_AFTER) / FRAME_STEP)
    heard_until = first_frame * FRAME_STEP + (contours.duration if contours else 0.0)
    if contours and first * FRAME_STEP <= words[0].start and words[-1].start <= heard_until + OVERRUN:
        contours = contours.between(first - first_frame, stop - first_frame)
        offset = first * FRAME_STEP
        words = [Word(word.text, word.start - offset, word.end - offset, *word[3:]) for word in words]
    else:
        contours = None
    return Speech(assign_speakers(Transcript(tuple(words)), None), contours)


def _warm_up(model: DefaultModel) -> None:
    """Load or compile the kernels now, and not in the middle of someone's first sentence."""
    tone = np.sin(np.arange(8000) / 16, dtype=np.float32)
    model.predict_live(recent_speech([Word("a", 0, 0.2)], 1, analyse((tone, 16000)), 0), 1)
