"""The page, in headless Chromium."""

import numpy as np
import pytest
from scripted import EXAMPLE, segmentation_of, tool

from prososeg.audio import read_blocks
from prososeg.extraction import CUES, load_speech
from prososeg.models import load_model
from prososeg.outputs import render
from prososeg.outputs.report import to_report
from prososeg.segmentation.segmenter import Segmenter

playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")

AUDIO = EXAMPLE / "talk.opus"
OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = tool("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def speech():
    return load_speech(AUDIO, EXAMPLE / "talk.TextGrid")


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter(load_model("paper"), threshold=0.1)


@pytest.fixture
def show(browser, segmenter, tmp_path):
    """Open a report. Any script error or request beyond the file itself fails the test."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url)
    )

    def open_report(speech, title="talk.opus"):
        (tmp_path / "page.html").write_text(
            to_report(speech, AUDIO, segmenter, title=title), encoding="utf-8"
        )
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def shown(page):
    return page.locator("#sentences .text").all_text_contents()


def test_the_slider_gives_the_sentences_of_each_threshold(show, speech, segmenter):
    page = show(speech)
    expected = [sentence.text for sentence in segmenter.segment(speech).sentences]
    assert shown(page) == expected
    for threshold in (0.01, 1, 0, 0.9):
        page.locator("#threshold").fill(str(threshold))
        assert shown(page) == [
            s.text for s in Segmenter(segmenter.model, threshold).segment(speech).sentences
        ]
    page.click("#reset")
    assert shown(page) == expected


def test_a_click_plays_the_sentence_and_no_more(show, speech, segmenter):
    page, sentence = show(speech), segmenter.segment(speech).sentences[2]
    page.locator("#sentences li").nth(2).click()
    while not page.evaluate("audio.paused"):
        page.wait_for_timeout(50)
    played = page.evaluate("[audio.played.start(0), audio.played.end(0)]")
    assert played == pytest.approx([sentence.start, sentence.end], abs=0.45)


def test_the_sound_lines_up_with_the_timeline(show, speech):
    script = """async () => {
        const bytes = bytesOf(byId("sound").textContent);
        const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes.buffer);
        return [...sound.getChannelData(0).subarray(0, 32000)];
    }"""
    heard, source = show(speech).evaluate(script), np.concatenate(list(read_blocks(AUDIO)))[:32000]
    assert np.corrcoef(heard, source)[0, 1] > 0.9


def test_the_keyboard_reaches_every_boundary_and_its_cues(show, speech, segmenter):
    page, sentences = show(speech), segmenter.segment(speech).sentences
    page.keyboard.press("ArrowDown")
    assert page.text_content("[aria-selected] .text") == sentences[1].text
    page.keyboard.press("ArrowLeft")
    assert page.text_content("#word") == sentences[1].words[-2].text
    assert page.text_content("#verdict").startswith("No boundary")
    assert page.locator("#cues tbody th").all_text_contents() == list(CUES)
    word = len(sentences[0].words) + len(sentences[1].words) - 2
    values = [
        float(text.replace("−", "-"))
        for text in page.locator("#cues tbody td:last-child").all_text_contents()
    ]
    cues = segmenter.model.explain(speech).cues
    assert values == pytest.approx([cues[cue][word] for cue in CUES], abs=0.06)
    page.keyboard.press("Enter")
    assert not page.evaluate("audio.paused")
    page.keyboard.press("Space")
    assert page.evaluate("audio.paused")
    page.locator("#threshold").press("Home")
    assert len(shown(page)) == len(speech)


def test_words_and_names_stay_text(show):
    texts = ["</script><b>x</b>", "<!--", "$title", "&amp;"]
    words = [
        {"text": text, "start": n, "end": n + 0.5, "speaker": f"<i>{n // 2}"} for n, text in enumerate(texts)
    ]
    speech = load_speech(AUDIO, words)
    page = show(speech, title="<b>&amp;")
    assert " ".join(shown(page)) == " ".join(speech.transcript.texts)
    assert "</script>" in shown(page)[0]
    assert page.text_content("h1") == "<b>&amp;"
    assert page.locator("b, i").count() == 0


@pytest.mark.parametrize(
    ("texts", "joined", "direction"),
    [
        ("مرحبا بكم.", "مرحبا بكم.", "rtl"),
        ("iPhone جديد هنا.", "iPhone جديد هنا.", "rtl"),
        ("你 好", "你好", "ltr"),
    ],
)
def test_each_script_is_laid_out_its_own_way(show, texts, joined, direction):
    words = [
        {"text": text, "start": n / 3, "end": (n + 1) / 3} for n, text in enumerate(texts.split(), start=2)
    ]
    page = show(load_speech(AUDIO, words))
    page.locator("#threshold").fill("1")
    assert shown(page) == [joined]
    assert page.locator(".text").evaluate("text => getComputedStyle(text).direction") == direction


def test_a_browser_reads_webvtt_text_as_text(browser):
    script = """(vtt) => new Promise((resolve) => {
        const track = document.createElement("video").appendChild(document.createElement("track"));
        track.onload = () => resolve([...track.track.cues].map((cue) => cue.getCueAsHTML().textContent));
        track.src = URL.createObjectURL(new Blob([vtt], { type: "text/vtt" }));
        track.track.mode = "hidden";
    })"""
    text = "<b>R&D</b> --> &amp;"
    assert browser.new_page().evaluate(script, render(segmentation_of(text), "vtt")) == [text]
