import json
import os
import subprocess
import threading

import numpy as np
import pytest
from spoken import LENGTHS, LIVE, RATE, SAMPLES, WORDS

from prososeg import Stream
from prososeg.cli.example import EXAMPLE
from prososeg.segmentation.feeding import feed


def test_the_command_reads_lines_and_raw_audio(tmp_path):
    (tmp_path / "talk.raw").write_bytes((SAMPLES * 32767).astype("<i2").tobytes())
    lines = "".join(json.dumps(word) + "\n" for word in WORDS)
    command = [*LIVE, tmp_path / "talk.raw", "--sample-rate", "16000", "--format", "json"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert [len(json.loads(line)["words"]) for line in done.stdout.splitlines()] == LENGTHS


def test_a_bad_line_is_named_and_the_words_before_it_come_out():
    done = subprocess.run(LIVE, input=json.dumps(WORDS[:3]) + "\n{oops\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "this voice was\n")
    assert done.stderr.startswith("prososeg: standard input, line 2: is not valid JSON")


def test_a_sentence_takes_one_line_and_stray_bytes_are_refused():
    lines = b'[["a\\nb", 0, 1]]\n[["caf\xe9", 1, 2]]\n'
    done = subprocess.run(LIVE, input=lines, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"a b\n")
    assert done.stderr.startswith(b"prososeg: standard input, line 2: is not Unicode")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_silence_on_the_pipe_closes_a_sentence_while_the_input_stays_open(tmp_path):
    os.mkfifo(tmp_path / "sound")
    spoken = WORDS[: LENGTHS[0]]
    command = [*LIVE, tmp_path / "sound", "--sample-rate", "16000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps(spoken), file=process.stdin, flush=True)
        speech = (SAMPLES[: round(spoken[-1]["end"] * RATE)] * 32767).astype("<i2")
        (tmp_path / "sound").write_bytes(speech.tobytes() + bytes(6 * RATE))
        assert process.stdout.readline() == "this voice was made by a computer\n"
    assert process.returncode == 0


def test_an_infinite_time_ends_live_input_with_a_message_and_the_words_so_far():
    lines = '{"word": "hello", "start": 0.1, "end": 0.4}\n{"word": "there", "start": 0.5, "end": 1e999}\n'
    run = subprocess.run(
        [*LIVE, EXAMPLE / "talk.opus"], input=lines, capture_output=True, text=True, timeout=60
    )
    assert (run.returncode, run.stdout) == (1, "hello\n")
    assert "Traceback" not in run.stderr
    assert "'there'" in run.stderr


def test_a_pipe_is_read_though_no_word_has_come():
    drained = threading.Event()

    def blocks():
        yield from [np.zeros(160, np.int16)] * 500
        drained.set()

    def lines():
        assert drained.wait(60)
        yield json.dumps(WORDS[0]).encode()

    assert [s.text for s in feed(Stream(RATE), lines(), blocks(), RATE, is_pipe=True)] == ["this"]


def test_a_run_of_partial_results_does_not_hide_a_silence():
    spoken, is_out = WORDS[: LENGTHS[0]], threading.Event()
    sound = [SAMPLES[: round(spoken[-1]["end"] * RATE)], np.zeros(6 * RATE, np.float32)]

    def lines():
        yield json.dumps(spoken).encode()
        for _ in range(3000):
            if is_out.wait(0.02):
                return
            yield b'{"partial": ""}'
        raise AssertionError("the sentence never came")

    for sentence in feed(Stream(RATE), lines(), sound, RATE, is_pipe=True):
        is_out.set()
        assert len(sentence.words) == len(spoken)
