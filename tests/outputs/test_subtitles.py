import re
import subprocess

import numpy as np
import pytest
from scripted import segmentation_of, tool

from prososeg.outputs import render

INVISIBLE = re.compile("[\u2060\u202b\u202c]")


def write(tmp_path, script, format):
    path = tmp_path / f"cues.{format}"
    path.write_text(render(segmentation_of(script), format), encoding="utf-8")
    return path


def events_read_by_ffmpeg(path):
    """Start, end and text of each event, in SubStation form: there, markup would show as {\\codes}."""
    command = [tool("ffmpeg"), "-v", "warning", "-i", path, "-f", "ass", "-"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert result.stderr == ""
    fields = [line.split(",", 9) for line in result.stdout.splitlines() if line.startswith("Dialogue")]
    return [(event[1], event[2], event[9]) for event in fields]


def burnt_in(path):
    """The first frame as ffmpeg draws it, in grey levels."""
    command = [tool("ffmpeg"), "-v", "error", "-f", "lavfi", "-i", "color=black:s=1280x720:d=0.1"]
    command += ["-vf", f"subtitles={path.name}", "-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "-"]
    pixels = subprocess.run(command, cwd=path.parent, capture_output=True, check=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(720, 1280)


def test_the_two_formats():
    result = segmentation_of("+3661 Good morning to you all. // +5 It is time to begin.")
    assert render(result, "srt") == (
        "1\n01:01:01,000 --> 01:01:02,500\nGood morning to you all.\n\n"
        "2\n01:01:07,500 --> 01:01:09,000\nIt is time to begin.\n\n"
    )
    assert render(result, "vtt").startswith("WEBVTT\n\n01:01:01.000 --> 01:01:02.500\nGood morning")


@pytest.mark.parametrize("format", ["srt", "vtt"])
@pytest.mark.parametrize(
    "text",
    ["<b>bold</b> <unk>", "R&D &amp; a<b", "00:00:01,000 --> 00:00:02,000", "42", "NOTE this", "C:\\New"],
)
def test_ffmpeg_reads_text_as_text(tmp_path, format, text):
    events = events_read_by_ffmpeg(write(tmp_path, f"{text} // +5 and then the end", format))
    assert [INVISIBLE.sub("", event[2]) for event in events] == [text, "and then the end"]
    assert "\\N" not in events[0][2]
    assert events[0][0] == "0:00:00.00"


@pytest.mark.parametrize("text", ["{laughs}", "{\\an8}"])
def test_text_in_braces_is_kept_and_from_webvtt_drawn(tmp_path, text):
    assert INVISIBLE.sub("", events_read_by_ffmpeg(write(tmp_path, text, "srt"))[0][2]) == text
    rows = np.flatnonzero(burnt_in(write(tmp_path, text, "vtt")).max(axis=1) > 128)
    assert len(rows)
    assert rows.min() > 360


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_an_arabic_full_stop_is_drawn_on_the_left(tmp_path, format):
    ink = burnt_in(write(tmp_path, "الكتاب هنا.....", format)) > 128
    columns = np.flatnonzero(ink.any(axis=0))
    left, right = (ink[:, part].any(axis=1).sum() for part in (columns[:10], columns[-10:]))
    assert left < right / 2  # dots are lower than letters


def test_plain_arabic_gets_no_marks():
    assert not INVISIBLE.search(render(segmentation_of("الكتاب هنا"), "srt"))
