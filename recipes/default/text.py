"""Turn punctuated text into the word model's training windows."""

import lzma
import re
from pathlib import Path

import numpy as np

from prososeg.models.marks import Mark, PauseCue, pause_cues
from prososeg.models.vocabulary import Vocabulary
from prososeg.transcript.text import HAN, KANA
from recipes.default.plans import Plan
from recipes.default.windows import Label, Passage, Windows, cut_windows

DIALOGUES = re.compile("ami|icsi|interviews|diabla|taskmaster|crosswoz|kdconv|realpersonachat")

_LETTER = f"(?:[^\\W_{HAN}{KANA}]|[\u064b-\u0652\u0670])"
_WORD = re.compile(f"([{HAN}{KANA}]|{_LETTER}+(?:(?:['’]|(?<=\\d)[.,:](?=\\d)){_LETTER}+)*)")
_TITLES = {"mr", "mrs", "ms", "dr", "st", "prof", "vs", "sr", "jr", "mt", "mme", "sra"}
_SPOKEN_TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor", "st": "saint"}
_FILLERS = {"um", "uh", "mm", "hmm", "er", "euh"}


def mark_after(word: str, gap: str, following: str | None) -> int:
    """Classify the punctuation in `gap`. `following` is None at the end of a line."""
    continues = following is not None and following[0].islower()
    is_abbreviation = word.lower() in _TITLES or (len(word) == 1 and word.isupper() and word != "I")
    if following is not None and gap.startswith(".") and (is_abbreviation or gap == "."):
        gap = gap[1:]
    if re.search("[?？؟]", gap):
        return Mark.COMMA if continues else Mark.QUESTION
    if re.search("[.!。！…]", gap):
        return Mark.COMMA if continues else Mark.STOP
    if following is None:
        return Label.NONE
    if re.search("[;:；：؛—]|--", gap):
        return Mark.CLAUSE
    return Mark.COMMA if re.search("[,，、،]", gap) else Mark.NONE


class Text:
    """One file as a stream of words, each with the mark after it."""

    def __init__(self, path: Path) -> None:
        self.language = path.parent.name
        self.name = f"{self.language}/{path.name.split('.')[0]}"
        self.words: list[str] = []
        marks, line_ends = [], []
        for line in lzma.decompress(path.read_bytes()).decode().splitlines():
            parts = _WORD.split(line)
            words, gaps = parts[1::2], parts[2::2]
            if words:
                self.words += words
                marks += map(mark_after, words, gaps, [*words[1:], None], strict=True)
                line_ends.append(len(marks) - 1)
        self.marks = np.array(marks)
        self.turn_ends = np.zeros(len(marks), bool)
        self.turn_ends[line_ends] = bool(DIALOGUES.search(self.name))
        # How often each word follows a mark: unmarked pauses, too, tend to come before such words.
        _, types = np.unique([word.lower() for word in self.words], return_inverse=True)
        after_mark = np.bincount(types[1:], self.marks[:-1] > 0, types.max() + 1)
        self.next_opens_phrase = np.roll(((after_mark + 0.3) / (np.bincount(types) + 3))[types], -1)


def simulate_cues(text: Text, span: slice, random: np.random.Generator) -> np.ndarray:
    """Invent the pauses and turn changes of one speaking style, from fluent to halting."""
    marks = text.marks[span]
    if random.random() < 0.12:
        return np.full(len(marks), PauseCue.UNKNOWN)
    marks = np.where(marks == Label.NONE, Mark.STOP, marks)
    at_comma, at_stop = random.uniform(0.25, 0.9), 1 - 0.35 * random.random() ** 2
    chance = np.array([0, at_comma, (at_comma + 2 * at_stop) / 3, at_stop, at_stop])[marks]
    unmarked = random.uniform(0.01, 0.12) + random.uniform(0.3, 1) * text.next_opens_phrase[span] * at_comma
    chance = np.where(marks == Mark.NONE, unmarked, chance)
    typical = np.array([0.16, 0.3, 0.5, 0.65, 0.65]) ** random.uniform(0.6, 1.15) * random.lognormal(0, 0.3)
    pauses = typical[marks] * random.lognormal(0, random.uniform(0.35, 0.7), len(marks))
    pauses *= random.random(len(marks)) < chance
    turn_ends = text.turn_ends[span] & (random.random(len(marks)) < random.choice([0, 0.7, 0.95]))
    cues = pause_cues(pauses, turn_ends | (random.random(len(marks)) < 0.001))
    # Timings slip, so that a pause or a change of speaker is heard a word early or late.
    slips = (cues > PauseCue.NO_PAUSE) & (random.random(len(cues)) < random.choice([0, 0.01, 0.04, 0.12]))
    for word in np.flatnonzero(slips[1:-1]) + 1:
        other = word + random.choice([-1, 1], p=[0.6, 0.4])
        cues[[word, other]] = cues[[other, word]]
    return cues


def as_recognised(text: Text, span: slice, random: np.random.Generator) -> list[tuple[str, int, int]]:
    """Return (word, mark, cue) for a span, respelled and misheard as one recogniser might."""
    error_rate = random.choice([0, 0, 0.03, 0.08, 0.2])
    drops_fillers, spells_titles, detaches_and = random.random(3) < (0.4, 0.6, 0.15)
    cues = simulate_cues(text, span, random)
    heard: list[tuple[str, int, int]] = []
    for word, mark, cue in zip(text.words[span], text.marks[span], cues, strict=True):
        error = random.random() / error_rate if error_rate else 1
        if heard and (error < 0.15 or (drops_fillers and word.lower() in _FILLERS)):
            heard[-1] = (heard[-1][0], max(heard[-1][1], mark), max(heard[-1][2], cue))
            continue
        inner_cue = min(cue, PauseCue.NO_PAUSE)
        if error < 0.25:
            heard.append((text.words[random.integers(len(text.words))], Mark.NONE, inner_cue))
        elif error < 0.65 and len(word) > 3:
            dropped = random.integers(len(word))
            word = word[:dropped] + word[dropped + 1 :]
        elif error < 1:
            word = text.words[random.integers(len(text.words))]
        if detaches_and and word.startswith("و") and len(word) > 3:
            heard.append(("و", Mark.NONE, inner_cue))
            word = word[1:]
        heard.append((_SPOKEN_TITLES.get(word.lower(), word) if spells_titles else word, mark, cue))
    return heard


def text_windows(texts: list[Text], vocabulary: Vocabulary, plan: Plan) -> Windows:
    """About as many tokens as planned, not counting pauses, each file giving its share."""
    random = np.random.default_rng(0)
    shares = np.array([plan.share(text.name) for text in texts])

    def sampled(text: Text, budget: float) -> Passage:
        sample = vocabulary.encode(text.words[:5000])
        tokens_per_word = sum(map(len, sample)) / len(sample)
        size = 1000  # words; such stretches are drawn without replacement until the file is used up
        starts = random.permutation(np.arange(0, len(text.words) - size, size))
        return [
            word
            for start in np.resize(starts, round(budget / tokens_per_word / size))
            for part in range(start, start + size, size // 4)
            for word in as_recognised(text, slice(part, part + size // 4), random)
        ]

    budgets = plan.text_tokens * shares / shares.sum()
    return cut_windows(map(sampled, texts, budgets, strict=True), vocabulary, random)
