"""The user's own text, in place of the words that were heard."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from prososeg.errors import InputError, warn_about
from prososeg.files import StrPath
from prososeg.inputs.captions import running_text
from prososeg.inputs.markup import is_captions
from prososeg.inputs.reading import read_text
from prososeg.inputs.textgrid import is_textgrid
from prososeg.inputs.whisper import spaced_as
from prososeg.inputs.words import sentences_in
from prososeg.transcript import Transcript, Word
from prososeg.transcript.align import flatten, shared_share
from prososeg.transcript.labels import passages_of
from prososeg.transcript.repair import refuse_too_many, repair
from prososeg.transcript.text import ends_in_mark, join_words, split_sentences, split_words
from prososeg.transcript.timing import regrouped, time_words

_ABOVE_CHANCE = 0.15
_DOUBTFUL = 0.5
_PASSAGE = 8  # words in a row; a recogniser often misses fewer


def read_own_text(path: StrPath) -> str:
    """Plain text with its lines as they are, the sentences of a TextGrid, or subtitles as running text."""
    text = read_text(path)
    text = running_text(text) if is_captions(text) else text
    sentences = sentences_in(text, path)
    return "\n".join(sentences) if is_textgrid(text) else text


def with_own_text(heard: Transcript, text: str, source: str) -> Transcript:
    """Time the user's own words through those that were heard."""
    refuse_too_many(len(split_words(text)), source)
    passages = [
        (speaker, "\n".join(split_sentences(part))) for speaker, part in passages_of(text, heard.texts)
    ]
    named = [(word, speaker) for speaker, part in passages for word in split_words(part)]
    texts = [word for word, _ in named]
    written, spoken = (len(flatten(side)[0]) for side in (texts, heard.texts))
    if not spoken:
        raise InputError(heard.source, "holds no words with a letter or digit, by which to time the text")
    if written > 1.5 * spoken + 20:
        cause = (
            f"has {written:,} words, but {heard.source} has {spoken:,}; give the text of this recording alone"
        )
        raise InputError(source, cause)
    share = shared_share(texts, heard.texts)
    is_excerpt = spoken > 3 * written + 20
    too_few = f"has only {written:,} words for the {spoken:,} of {heard.source}"
    if is_excerpt and written < _PASSAGE and share < 1:  # a few words match something by chance
        raise InputError(source, f"{too_few}; is it the right text?")
    if share < _DOUBTFUL and share < shared_share(texts[::-1], heard.texts) + _ABOVE_CHANCE:
        raise InputError(
            source, f"shares only {share:.0%} of its words with {heard.source}; is it the right text?"
        )
    if is_excerpt:
        warn_about(source, too_few)
    timed = time_words(texts, heard.words)
    if has_names := any(speaker for _, speaker in named):
        timed = [word._replace(speaker=speaker) for word, (_, speaker) in zip(timed, named, strict=True)]
    runs = (list(run) for is_unheard, run in groupby(timed, lambda word: word.start is None) if is_unheard)
    if share < _DOUBTFUL:
        warn_about(source, f"only {share:.0%} of its words were recognised, so its times are rough")
    elif unheard := [run for run in runs if len(run) >= _PASSAGE]:
        first = join_words(word.text for word in unheard[0][:5])
        count = sum(map(len, unheard))
        warn_about(source, f"{count} words were not heard, such as {first!r}; their times are guesses")
    lines = "\n".join(part for _, part in passages)
    words = repair(spaced_as(lines, timed), source, pieces=True, warn=False)
    words = _with_line_ends(regrouped(words, heard.words), lines)
    is_sure = heard.has_sure_speakers and not has_names
    return replace(
        heard, words=words, tiers=(), source=source, has_sure_speakers=is_sure, is_from_whisper=False
    )


def _with_line_ends(words: Sequence[Word], text: str) -> tuple[Word, ...]:
    """Leave it open whether a sentence ends where a line does without a mark, as a heading does."""
    tokens, line_ends = flatten(text.splitlines())
    own_tokens, ends = flatten([word.text for word in words])
    breaks = set(line_ends) if tokens == own_tokens else set()
    return tuple(
        word._replace(boundary_probability=0.5) if end in breaks and not ends_in_mark(word.text) else word
        for word, end in zip(words, ends, strict=True)
    )
