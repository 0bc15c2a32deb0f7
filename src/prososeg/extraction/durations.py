"""Vowel and rhyme durations, from the phone tier."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from prososeg.extraction.spans import Values
from prososeg.extraction.speech import Speech
from prososeg.speakers.statistics import mean_and_deviation
from prososeg.transcript import Transcript

SHIPPED_PHONES = Path(__file__).with_name("phones.json")
"""Statistics of the training speech. Stored models may rest on them, so a change is a new definition."""
FEWEST_SAMPLES = 3
LEAST_COVERAGE = 0.9
"""The share of a recording's phones that stored statistics must know, to be used for it."""

_VOWEL_LETTERS = set("aeiouyɑɐɒæɛɜɝɚəɘɞɤɨɪɯɵɔøœɶʉʊʌʏɿʅᵻAEIOU@{3692")  # IPA, ARPAbet, SAMPA
_SAMPA_VOWELS = set("VYM}&178")  # in other alphabets the letters are consonants
_ARPABET_VOWELS = {"aa", "ae", "ah", "ao", "aw", "ay", "eh", "ey", "ih", "iy", "ow", "uh", "uw"}
_STRESS_OR_TONE = re.compile(r"[^\W\d]+[0-6]")
_SYLLABIC = re.compile("\u0329|=")
_WORD_POSITION = re.compile("_[BIES]$")

PhoneTable = dict[str, tuple[float, float]]


def _labels(transcript: Transcript) -> list[str]:
    labels = [phone.label for phone in transcript.phones]
    plain = {label: _WORD_POSITION.sub("", label) for label in set(labels)}
    return [plain[label] for label in labels]


def vowels_among(labels: Iterable[str]) -> set[str]:
    """Pick the vowels of a phone set. A digit for stress or tone, as in ARPAbet and pinyin, marks them."""
    labels = set(labels)
    numbered = {label for label in labels if _STRESS_OR_TONE.fullmatch(label)}
    may_be_sampa = bool(labels & {"@", "{", "6"})
    strays = 1 if may_be_sampa else 0
    if sum(label[-1] != "6" for label in numbered) > strays:  # in SAMPA, "E6" is a German diphthong
        return numbered
    vowels = set(_VOWEL_LETTERS)
    if may_be_sampa:  # its "Q" is an English vowel and the German glottal stop
        vowels |= _SAMPA_VOWELS | ({"Q"} if "{" in labels or "V" in labels else set())
    elif len(labels & _ARPABET_VOWELS) > 3:
        vowels.remove("y")
    letters = {label: unicodedata.normalize("NFD", label).lstrip("ˈˌ'\"") for label in labels}
    return {label for label, text in letters.items() if text[:1] in vowels or _SYLLABIC.search(text)}


@dataclass(frozen=True)
class PhoneStatistics:
    """The mean and deviation of each phone's duration, a table a language. A tone is part of the label."""

    tables: dict[str, PhoneTable]

    @classmethod
    def fit(cls, transcripts: Iterable[Transcript]) -> PhoneStatistics:
        samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for transcript in transcripts:
            for label, phone in zip(_labels(transcript), transcript.phones, strict=True):
                samples[transcript.language or ""][label].append(phone.end - phone.start)
        return cls({language: _table(lengths) for language, lengths in samples.items()})

    def table_for(self, transcript: Transcript) -> PhoneTable:
        """The table of the recording's language or phone set; failing that, the recording's own."""
        uses = Counter(_labels(transcript))
        coverage = {name: sum(uses[label] for label in table) for name, table in self.tables.items()}
        fitting = [name for name in coverage if coverage[name] >= LEAST_COVERAGE * uses.total()]
        if fitting:
            return self.tables[max(fitting, key=lambda name: (name == transcript.language, coverage[name]))]
        return next(iter(self.fit([transcript]).tables.values()), {})


@functools.cache
def shipped_statistics() -> PhoneStatistics:
    return msgspec.json.decode(SHIPPED_PHONES.read_bytes(), type=PhoneStatistics)


def _table(lengths: dict[str, list[float]]) -> PhoneTable:
    table = {
        label: (round(float(np.mean(found)), 5), round(float(np.std(found)), 5))
        for label, found in sorted(lengths.items())
        if len(found) >= FEWEST_SAMPLES
    }
    return {label: moments for label, moments in table.items() if moments[1] > 0}


@dataclass(frozen=True)
class Syllables:
    """Measures a syllable, in spoken order. `words` holds the word that each is in."""

    words: NDArray[np.int64]
    word_count: int
    vowel_z: Values
    vowel_ratio: Values
    rhyme_duration: Values
    rhyme_z: Values
    speaker_rhyme_duration: Values
    speaker_rhyme_z: Values

    def last(self, measure: Values) -> Values:
        """Each word's value in its last syllable."""
        is_last = np.diff(self.words, append=-1) != 0
        column = np.full(self.word_count, np.nan)
        column[self.words[is_last]] = measure[is_last]
        return column

    def max(self, measure: Values) -> Values:
        """Each word's greatest value."""
        column = np.full(self.word_count, np.nan)
        np.fmax.at(column, self.words, measure)
        return column


def _words_holding(transcript: Transcript, middles: Values) -> NDArray[np.int64]:
    """For each phone, the word that holds its middle, or -1: its speaker's, or else one without phones."""
    found = np.full(len(middles), -1)

    def place(phones: NDArray[np.bool_], words: NDArray[np.int64]) -> None:
        if len(words):
            places = np.searchsorted(transcript.starts[words], middles[phones], side="right") - 1
            is_inside = (places >= 0) & (middles[phones] <= transcript.ends[words[places]])
            found[phones] = np.where(is_inside, words[places], -1)

    for speaker in {phone.speaker for phone in transcript.phones} - {None}:
        own = np.array([phone.speaker == speaker for phone in transcript.phones])
        place(own, np.flatnonzero([word.speaker == speaker for word in transcript.words]))
    place(found < 0, np.setdiff1d(np.arange(len(transcript.words)), found))
    return found


def syllables(speech: Speech, statistics: PhoneStatistics) -> Syllables:
    """Find each word's vowels and rhymes, and measure them against `statistics`."""
    transcript = speech.transcript
    labels, table = _labels(transcript), statistics.table_for(transcript)
    vowel_labels = vowels_among(labels)
    times = np.array([phone[1:3] for phone in transcript.phones]).reshape(-1, 2)
    words = _words_holding(transcript, times.mean(axis=1))
    kept = np.flatnonzero(words >= 0)
    kept = kept[np.argsort(words[kept], kind="stable")]
    labels, words, lengths = [labels[i] for i in kept], words[kept], (times[:, 1] - times[:, 0])[kept]
    means, deviations = np.array([table.get(label, (np.nan, np.nan)) for label in labels]).reshape(-1, 2).T
    scores = (lengths - means) / deviations

    vowels = np.flatnonzero([label in vowel_labels for label in labels])
    word_stops = np.searchsorted(words, words[vowels], side="right")
    next_vowels = np.append(vowels[1:], len(words))[: len(vowels)]
    # Of the consonants before the word's next vowel, one is that syllable's onset.
    stops = np.where(next_vowels < word_stops, np.maximum(next_vowels - 1, vowels + 1), word_stops)

    def over_rhymes(values: Values) -> Values:
        sums = np.add.reduceat(np.append(values, 0), np.column_stack([vowels, stops]).ravel())
        return sums[::2] / (stops - vowels)

    def speaker_means(values: Values) -> Values:
        speakers = speech.speakers[words[vowels]]
        return mean_and_deviation(values, speakers, speech.speakers.max() + 1, FEWEST_SAMPLES)[0][speakers]

    rhyme_duration, rhyme_z = over_rhymes(lengths), over_rhymes(scores)
    return Syllables(
        words=words[vowels],
        word_count=len(speech),
        vowel_z=scores[vowels],
        vowel_ratio=(lengths / means)[vowels],
        rhyme_duration=rhyme_duration,
        rhyme_z=rhyme_z,
        speaker_rhyme_duration=speaker_means(rhyme_duration),
        speaker_rhyme_z=speaker_means(rhyme_z),
    )
