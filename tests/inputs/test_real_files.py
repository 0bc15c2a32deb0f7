"""Other tools' own files and the corpus, where they are at hand."""

import json
import warnings

import pytest

from prososeg.errors import InputError
from prososeg.inputs import read_manifest, read_reference, read_turns, read_words
from prososeg.transcript.align import reference_boundaries, tokens_of

# Where the published count is of something other than whole words.
COUNTS = {
    "faster_whisper/gossos_ca.json": 62,  # clitics are joined to their words
    "speechmatics/football_v2.json": 158,  # the published count leaves out five spoken numbers
}
MAY_WARN = ("whisperx", "youtube", "ctm")  # untimed numerals, start times only, a negative duration


def test_each_tools_file_gives_its_published_answer(shared):
    answers = json.loads((shared / "formats/answers.json").read_bytes())
    answers = [a for a in answers if a.get("count") and "speakers_only" not in a["file"]]
    assert len(answers) > 20
    for answer in answers:
        name = answer["file"]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore" if name.startswith(MAY_WARN) else "error")
            words = read_words(shared / "formats" / name).words
        assert len(words) == COUNTS.get(name, answer["count"]), name
        if name.startswith("ctm"):  # its answer is in the file's order, a channel at a time
            words = sorted(words, key=lambda word: word.speaker)
        for word, (text, start, end) in [(words[0], answer["first"]), (words[-1], answer["last"])]:
            assert word.text.rstrip(".,") == text.rstrip(".,"), name
            assert start is None or word.start == pytest.approx(start, abs=0.002), name
            assert end is None or word.end == pytest.approx(end, abs=0.002), name
        if speakers := set(answer["speakers"]) - {"UU"}:
            assert len({word.speaker for word in words}) == len(speakers), name


def test_files_without_words_say_what_to_do(shared):
    with pytest.raises(InputError, match="--word_timestamps True"):
        read_words(shared / "formats/openai_whisper/segments_only.json")
    with pytest.raises(InputError, match="--speakers"):
        read_words(shared / "formats/rttm/speakers_only.rttm")
    assert len(read_turns(shared / "formats/rttm/speakers_only.rttm")) == 16


@pytest.mark.filterwarnings("error")
def test_the_corpus_reads_cleanly_and_every_sentence_gets_its_label(shared):
    recordings = [r for r in read_manifest(shared / "corpus/manifest.csv") if r.split == "dev"]
    assert {recording.language for recording in recordings} == {"en", "ar", "zh", "tl"}
    for recording in recordings:
        sentences = read_reference(recording.reference)
        assert sentences == recording.reference.read_text(encoding="utf-8").splitlines()
        labels = reference_boundaries(read_words(recording.words).texts, sentences)
        assert labels.sum() == sum(bool(tokens_of(sentence)) for sentence in sentences)
