import subprocess
from itertools import pairwise

from hypothesis import given
from scripted import EXAMPLE, segmentation_of, tool, untidy_words

from prososeg.inputs import read_reference, read_words
from prososeg.inputs.textgrid import parse_tiers, read_tiers
from prososeg.outputs import render
from prososeg.segmentation.sentences import split
from prososeg.transcript import Interval, Segmentation, Tier

LIST_LABELS = """
Read from file: "out.TextGrid"
tiers = Get number of tiers
for tier to tiers
    name$ = Get tier name: tier
    appendInfo: name$
    intervals = Is interval tier: tier
    if intervals
        size = Get number of intervals: tier
    else
        size = Get number of points: tier
    endif
    for entry to size
        if intervals
            label$ = Get label of interval: tier, entry
        else
            label$ = Get label of point: tier, entry
        endif
        if label$ <> ""
            appendInfo: tab$, label$
        endif
    endfor
    appendInfoLine: ""
endfor
"""


def in_praat(folder, segmentation, script):
    (folder / "out.TextGrid").write_text(render(segmentation, "textgrid"), encoding="utf-8")
    (folder / "check.praat").write_text(script)
    command = [tool("praat"), "--no-pref-files", "--utf8", "--run", folder / "check.praat"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return [line.split("\t") for line in output.splitlines()]


def test_praat_finds_every_tier_and_label(tmp_path):
    tiers = (
        Tier("words", (Interval("say", 0, 0.3), Interval('"你好"', 0.3, 0.6))),
        Tier("tones", (Interval("H*", 0.00001, 0.00001),), is_points=True),
        Tier("notes", ()),
        Tier("notes", (Interval("مرحبا", 1, 9),)),
        Tier("sentences", (Interval("say", 0, 0.3),)),
    )
    assert in_praat(tmp_path, segmentation_of('say "你好"', tiers=tiers), LIST_LABELS) == [
        ["words", "say", '"你好"'],
        ["tones", "H*"],
        ["notes"],
        ["notes", "مرحبا"],
        ["sentences-1", "say"],
        ["sentences", 'say"你好"'],
    ]


def test_praat_keeps_words_that_have_no_length(tmp_path):
    assert in_praat(tmp_path, segmentation_of("@A a b // @B c", 0), LIST_LABELS) == [
        ["words", "a", "b", "c"],
        ["speakers", "A", "B"],
        ["sentences", "a b", "c"],
    ]


def test_a_tier_corrected_in_praat_is_a_reference(tmp_path):
    script = """
        Read from file: "out.TextGrid"
        Remove boundary at time: 2, 0.3
        Insert boundary: 2, 0.6
        Save as text file: "corrected.TextGrid"
    """
    in_praat(tmp_path, segmentation_of("un // café très chaud"), script)
    assert read_reference(tmp_path / "corrected.TextGrid") == ["un café", "très chaud"]


def test_the_tiers_of_a_source_come_back_unchanged():
    source = read_words(EXAMPLE / "talk.TextGrid")
    written = render(Segmentation(split(source.words, 0.5), tiers=source.tiers), "textgrid")
    assert parse_tiers(written)[:-1] == source.tiers


def test_unlabelled_points_and_boundaries_come_back_and_none_is_added():
    words = Tier("words", (Interval("", 0, 1), Interval("hi", 1, 2), Interval("", 2, 3), Interval("", 3, 4)))
    pulses = Tier("pulses", (Interval("", 1.5, 1.5),), is_points=True)
    source = render(Segmentation([], tiers=(words, pulses)), "textgrid")
    read = read_tiers(parse_tiers(source))
    longer = parse_tiers(render(Segmentation([], tiers=read.tiers, duration=5), "textgrid"))
    assert [word.text for word in read.words] == ["hi"]
    assert longer[:2] == (Tier("words", (*words.entries[:3], Interval("", 3, 5))), pulses)


@given(untidy_words())
def test_intervals_never_overlap_and_hold_every_word(words):
    tiers = parse_tiers(render(Segmentation(split(words, 0.5)), "textgrid"))
    assert [entry.label for entry in tiers[0].entries if entry.label] == [word.text for word in words]
    for tier in tiers:
        assert all(entry.start < entry.end for entry in tier.entries)
        assert all(entry.end <= following.start for entry, following in pairwise(tier.entries))
