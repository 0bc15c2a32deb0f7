import pytest

import prososeg
from prososeg.transcript.labels import passages_of

TURNS = ["What brings you here?", "My chest hurts.", "Since when?", "Since 10:30 on Monday, Ann."]
HEARD = " ".join(TURNS).lower().split()


@pytest.mark.parametrize(
    "layout",
    [
        "{name}: {text}\n",
        "[00:00:0{n}] {name}: {text}\r\n",
        "{name}: [00:00:0{n}] {text}\n",
        "**{name}:** {text}\n",
        ">> {name} (guest): (00:0{n}) {text}\n",
        "{name} [00:00:0{n}] {text}\n",
        "{name}  0:0{n}\n{text}\n\n",
        "{name} (00:0{n}):\n{text}\n\n",
        "{name} 10:3{n} AM\n{text}\n",
        "{name} 10:3{n} am\n{text}\n",
        "10:3{n} PM {name}: {text}\n",
        "[{name}] 10:00:0{n}\n{text}\n\n",
        "00:00:0{n}:00 - 00:00:0{n}:12\n{name}\n{text}\n\n",
    ],
)
def test_labels_become_speakers(layout, tmp_path):
    names = ["Dr. Ann Lee", "Speaker 2"] * 2
    lines = (layout.format(name=names[n], text=text, n=n) for n, text in enumerate(TURNS))
    (tmp_path / "talk.txt").write_bytes("".join(lines).encode())
    words = [(word, n, n + 0.5) for n, word in enumerate(HEARD)]
    result = prososeg.segment(words=words, transcript=tmp_path / "talk.txt")
    assert [(s.speaker, s.text) for s in result.sentences] == list(zip(names, TURNS, strict=True))
    assert [word.start for word in result.words] == list(range(len(HEARD)))


@pytest.mark.parametrize(
    "stamp",
    [
        "0:0{n}\n",
        "0:0{n} ",
        "(12:3{n}) ",
        "[00:0{n}.000 --> 00:0{n}.900]  ",
        "[00:00:0{n}:12] ",
        "0:00:0{n}.000,0:00:0{n}.900\n",
        "00;00;0{n};00 - 00;00;0{n};12\n",
    ],
)
def test_time_stamps_alone_name_nobody(stamp):
    lines = [*TURNS, "He said: rest."]
    text = "".join(f"{stamp.format(n=n)}{line}\n" for n, line in enumerate(lines))
    passages = passages_of(text, [*HEARD, "he", "said", "rest"])
    assert [(speaker, text.split()) for speaker, text in passages] == [(None, " ".join(lines).split())]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("[00:01] Step one: mix.\n[00:04] Step two: bake.", "Step one: mix.\nStep two: bake."),
        ("1:01 We left.\n1:05 Am I late?", "We left.\nAm I late?"),
        ("[00:01] We left.\nThen we came [00:08] home.", "We left.\nThen we came home."),
    ],
)
def test_a_stamp_goes_from_beside_speech_that_looks_like_a_name(text, kept):
    assert passages_of(text, kept.split()) == [(None, kept)]


def test_a_time_of_day_is_no_stamp():
    text = "9:00 a.m. we open.\n5:00 p.m. we close."
    assert passages_of(text, ["9am", "we", "open", "5pm", "we", "close"]) == [(None, text)]


def test_times_that_start_lines_stay_if_they_were_said():
    text = "We meet at\n10:30 or at\n11:00 in the hall."
    said = "we meet at ten thirty or at eleven in the hall"
    assert passages_of(text, said.split()) == [(None, text)]


def test_a_stamp_after_a_short_line_leaves_the_line():
    text = "Hello there. [00:01]\nI went home. [00:02]\nWe slept [00:05]."
    assert passages_of(text, ["hello", "we", "slept"]) == [(None, "Hello there.\nI went home.\nWe slept.")]


@pytest.mark.parametrize("said", [["romeo", "juliet"], ["rodeo", "july"]])
def test_names_that_are_read_aloud_stay(said):
    text = "".join(f"{['Romeo', 'Juliet'][n % 2]}: {line}\n" for n, line in enumerate(TURNS)).strip()
    heard = " ".join(f"{said[n % 2]} {line}" for n, line in enumerate(TURNS)).split()
    assert passages_of(text, heard) == [(None, text)]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("About 6:30", "about six thirty"),
        ("Step one: sit.", "step 1 sit"),
        ("Well: well done.", "well well done"),
    ],
)
def test_speech_that_looks_like_a_label_stays_among_real_ones(line, said):
    text = "".join(f"{['Ann', 'Bob'][n % 2]}: {turn}\n" for n, turn in enumerate(TURNS)) + line
    assert passages_of(text, HEARD + said.split())[-1] == ("Bob", f" {TURNS[-1]}\n{line}")


@pytest.mark.parametrize("heading", ["Part {}", "Note"])
def test_unheard_headings_stay(heading):
    text = "\n".join(f"{heading.format(n)}: {line}" for n, line in enumerate(TURNS))
    assert passages_of(text, HEARD) == [(None, text)]


def dialogue(layout, names):
    return "".join(layout.format(name=names[n % 2], text=turn, n=n) for n, turn in enumerate(TURNS))


def speakers(text, heard):
    return [speaker for speaker, _ in passages_of(text, heard)[1:]]


def test_a_name_may_end_in_a_dot():
    names = ["Ann L.", "Bob Ray Jr."]
    assert speakers(dialogue("{name}  0:0{n}\n{text}\n\n", names), HEARD) == names * 2


@pytest.mark.parametrize("name", ["王五", "דוד", "MR. McCOY", "Dr. van Dijk", "Carl"])
def test_someone_who_speaks_once_is_named(name):
    text = dialogue("{name}: {text}\n", ["Ann", "Bob"]) + f"Ann: Your turn, Carl.\n{name}: Take a seat."
    assert speakers(text, [*HEARD, "your", "turn", "carl", "take", "a", "seat"])[-2:] == ["Ann", name]


def test_a_stamp_names_someone_who_only_opens():
    text = "Host  0:00\nWelcome.\n\n" + dialogue("{name}  0:1{n}\n{text}\n\n", ["Ann", "Bob"])
    assert speakers(text, ["welcome", *HEARD]) == ["Host", "Ann", "Bob", "Ann", "Bob"]


def test_fillers_that_the_text_omits_are_not_names_read_aloud():
    heard = " um ".join(TURNS).split()
    assert speakers(dialogue("{name}: {text}\n", ["Ann", "Bob"]), heard) == ["Ann", "Bob"] * 2


def test_an_unheard_word_before_a_stamp_is_no_name():
    text = dialogue("{name}: {text}\n", ["Ann", "Bob"]) + "Mm [00:09] it hurts."
    speaker, said = passages_of(text, [*HEARD, "it", "hurts"])[-1]
    assert speaker == "Bob" and "Mm" in said


@pytest.mark.parametrize(
    ("text", "kept"), [("[00:00]We[00:01]left", "We left"), ("[00:00]我[00:01]走", "我走")]
)
def test_a_stamp_parts_words_as_a_space_would(text, kept):
    assert passages_of(text, kept.split()) == [(None, kept)]


def test_a_time_that_was_heard_as_one_number_stays():
    text = "0:00\nWhen?\n0:02\nAt about\n6:30\nor so."
    assert passages_of(text, ["when", "at", "about", "630", "or", "so"])[0].text.split()[-3:] == [
        "6:30",
        "or",
        "so.",
    ]


def test_a_stray_word_does_not_say_a_stamp_of_a_series():
    text = "6:54\nAny allergies?\n6:57\nNone.\n7:00\nDo you drink?\n7:03\nNo."
    [passage] = passages_of(text, ["any", "allergies", "none", "right", "do", "you", "drink", "no"])
    assert ":" not in passage.text


def test_a_stamp_does_not_take_a_spoken_pm():
    [passage] = passages_of("0:00 Hello.\n0:05 PM Modi came.", ["hello", "pm", "modi", "came"])
    assert passage.text.split() == ["Hello.", "PM", "Modi", "came."]


def test_a_time_of_day_alone_on_its_line_is_a_stamp():
    [passage] = passages_of("10:01 AM\nWe came.\n10:02 AM\nWe left.", ["we", "came", "we", "left"])
    assert passage.text.split() == ["We", "came.", "We", "left."]
