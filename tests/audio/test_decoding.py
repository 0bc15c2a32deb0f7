import subprocess

import av
import numpy as np
import pytest
from scripted import tool

from prososeg.audio import read_blocks, sample_rate
from prososeg.audio.samples import within_full_scale
from prososeg.errors import InputError, ProsoSegWarning


def tone(hertz, rate=16000, seconds=1.0):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)).astype(np.float32)


def write(path, channels, rate=16000, codec="pcm_s16le", **options):
    layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(channels)]
    with path.open("wb") as file, av.open(file, "w", **options) as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.column_stack(channels).reshape(1, -1), "flt", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def read(source, **options):
    return np.concatenate(list(read_blocks(source, **options)))


def strongest_hertz(samples, rate=16000):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s16le", 16000),
        ("a.wav", "pcm_u8", 8000),
        ("a.wav", "pcm_s24le", 96000),
        ("a.wav", "pcm_s64le", 16000),
        ("a.wav", "pcm_f64le", 22050),
        ("a.wav", "pcm_mulaw", 8000),
        ("a.flac", "flac", 44100),
        ("a.mp3", "libmp3lame", 44100),
        ("a.opus", "libopus", 48000),
        ("a.m4a", "aac", 44100),
        ("a.mkv", "aac", 48000),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, codec, rate):
    path = write(tmp_path / name, [tone(440, rate)] * 2, rate, codec)
    samples = read(path)
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(16000, abs=700)
    assert strongest_hertz(samples) == pytest.approx(440, abs=2)
    assert samples.std() == pytest.approx(tone(440).std(), rel=0.08)
    assert sample_rate(path) == rate
    assert len(read(path, rate=None)) == pytest.approx(rate, rel=0.05)


def test_a_long_file_comes_in_blocks_that_join_exactly(tmp_path):
    samples = tone(311, seconds=40)
    blocks = list(read_blocks(write(tmp_path / "a.wav", [samples], codec="pcm_f32le")))
    assert len(blocks) > 2
    np.testing.assert_array_equal(np.concatenate(blocks), samples)


@pytest.mark.parametrize(
    ("count", "name", "codec"), [(2, "a.wav", "pcm_s16le"), (8, "a.wav", "pcm_s16le"), (8, "a.wv", "wavpack")]
)
def test_channels_count_from_one(tmp_path, count, name, codec):
    path = write(tmp_path / name, [tone(200 * (index + 1)) for index in range(count)], codec=codec)
    assert strongest_hertz(read(path, channel=1)) == 200
    assert strongest_hertz(read(path, channel=count)) == 200 * count
    for channel in (0, count + 1):
        with pytest.raises(InputError, match=f"no channel {channel}; choose from 1 to {count}"):
            read(path, channel=channel)


def test_channels_in_opposite_phase_do_not_cancel():
    np.testing.assert_array_equal(read(([tone(200), -tone(200)], 16000)), tone(200))


def test_a_change_of_rate_in_mid_file_keeps_the_time(tmp_path):
    first = write(tmp_path / "a.aac", [tone(440, 44100)] * 2, 44100, "aac")
    second = write(tmp_path / "b.aac", [tone(880, 22050)], 22050, "aac")
    first.write_bytes(first.read_bytes() + second.read_bytes())
    samples = read(first)
    assert len(samples) == pytest.approx(32000, rel=0.07)
    assert [strongest_hertz(samples[:8000]), strongest_hertz(samples[-8000:])] == [440, 880]


@pytest.mark.parametrize(
    "convert",
    [
        lambda samples: samples.astype(np.float64),
        lambda samples: samples.tolist(),
        lambda samples: (samples * 2**15).astype(np.int16),
        lambda samples: (samples * 2**15).astype(np.int16).tolist(),
        lambda samples: (samples * 2**31).astype(np.int32),
        lambda samples: (samples * 2**7 + 2**7).astype(np.uint8),
        lambda samples: np.stack([samples, samples]),
        lambda samples: np.column_stack([2 * samples, 0 * samples]),
        lambda samples: np.repeat(samples, 2)[::2],
    ],
)
def test_samples_in_memory(convert):
    np.testing.assert_allclose(read((convert(tone(200)), 16000)), tone(200), atol=0.01)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (([], 16000), "no audio samples"),
        (([0.0, np.nan], 16000), "NaN"),
        (([0.0, np.inf], 16000), "infinite"),
        (([0.0, 1e300], 16000), "far beyond"),
        (([0.0], 0), "sample rate"),
        ((["a"], 16000), "integers or floats"),
        ((np.zeros((2, 2, 2)), 16000), "one or two axes"),
        (([[0.0], [0.0, 0.0]], 16000), "differ in length"),
        ((np.zeros((100, 100)), 16000), "channels"),
        (tone(200), "samples, sample rate"),
    ],
)
def test_bad_samples_are_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read(source)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.wav", b"", "is empty"),
        ("a.wav", b"RIFF\x24\x00\x00\x00WAVEfm", "cannot be decoded as audio"),
        ("a.mp3", b"Not audio at all.\n" * 100, "cannot be decoded as audio"),
        ("a.json", b'{"words": []}', "cannot be decoded as audio"),
        ("a.srt", b"1\n00:00:00,000 --> 00:00:01,000\nHello\n", "no audio track"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


def test_missing_files_folders_and_bare_headers_are_refused(tmp_path):
    header = write(tmp_path / "header.wav", [tone(200)])
    header.write_bytes(header.read_bytes()[:-32000])
    for path, cause in {tmp_path / "no.wav": "no such file", tmp_path: "folder", header: "no audio"}.items():
        for function in (read, sample_rate):
            with pytest.raises(InputError, match=cause):
                function(path)


@pytest.mark.parametrize("name", ["data:talk.wav", "10:30 call?#%d.wav", "-", "会议.wav"])
def test_a_path_is_never_taken_for_a_url(tmp_path, monkeypatch, name):
    write(tmp_path / name, [tone(200)], format="wav")
    monkeypatch.chdir(tmp_path)
    assert len(read(name)) == 16000


@pytest.mark.filterwarnings("ignore::prososeg.errors.ProsoSegWarning")
@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.mp3", "libmp3lame"), ("a.opus", "libopus")],
)
def test_a_truncated_file_gives_its_beginning(tmp_path, name, codec):
    path = write(tmp_path / name, [tone(311, seconds=10)], codec=codec)
    whole = read(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 | 1])
    start = read(path)
    assert 3 * 16000 < len(start) < 6 * 16000
    np.testing.assert_array_equal(start[:40000], whole[:40000])


def test_damage_in_mid_file_does_not_shift_later_times(tmp_path):
    path = write(tmp_path / "a.m4a", [tone(311, seconds=10)], codec="aac")
    whole, content = read(path), bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 2000] = b"\xa5" * 2000
    path.write_bytes(content)
    with pytest.warns(ProsoSegWarning, match="damaged"):
        samples = read(path)
    assert len(samples) == len(whole)
    np.testing.assert_allclose(samples[-16000:], whole[-16000:], atol=0.01)


def delays_of(path):
    delays = []
    list(read_blocks(path, delays=delays))
    return np.reshape(delays, (-1, 2))


@pytest.mark.parametrize(
    ("name", "codec", "padding"), [("a.mkv", "flac", 0), ("a.mp4", "aac", 800), ("a.ts", "mp2", 800)]
)
def test_a_videos_sound_may_start_late(tmp_path, name, codec, padding):
    sources = ["-f", "lavfi", "-i", "color=s=16x16:d=3", "-itsoffset", "2", "-f", "lavfi", "-i", "sine=d=1"]
    subprocess.run([tool("ffmpeg"), *sources, "-c:v", "mpeg4", "-c:a", codec, tmp_path / name], check=True)
    assert len(read(tmp_path / name)) == pytest.approx(16000, abs=padding)
    np.testing.assert_allclose(delays_of(tmp_path / name), [[0, 2]], atol=0.05)


@pytest.mark.parametrize(("name", "gap", "delays"), [("a.mka", 30, 1), ("a.ts", 3, 1), ("a.ts", 30, 0)])
def test_a_gap_in_the_time_stamps_is_a_delay_unless_it_is_a_splice(tmp_path, name, gap, delays):
    moved = ["-f", "lavfi", "-i", "sine=d=2", "-af", f"asetpts='PTS+gte(T,1)*{gap}/TB'"]
    subprocess.run([tool("ffmpeg"), *moved, "-c:a", "mp2", tmp_path / name], check=True)
    np.testing.assert_allclose(delays_of(tmp_path / name), np.tile([1, gap], (delays, 1)), atol=0.25)


def test_coarse_time_stamps_do_not_add_up(tmp_path):
    subprocess.run([tool("ffmpeg"), "-f", "lavfi", "-i", "sine=d=5", tmp_path / "fine.webm"], check=True)
    coarse = ["-c", "copy", "-bsf:a", "setts=ts='floor(PTS/500)*500'", tmp_path / "a.mka"]
    subprocess.run([tool("ffmpeg"), "-i", tmp_path / "fine.webm", *coarse], check=True)
    assert delays_of(tmp_path / "a.mka")[:, 1].max(initial=0) < 0.51


@pytest.mark.parametrize("name", ["a.mp3", "a.opus", "a.ogg", "a.m4a", "a.wma", "a.ts", "a.wav"])
def test_ordinary_files_and_two_joined_have_no_delay(tmp_path, name):
    subprocess.run([tool("ffmpeg"), "-f", "lavfi", "-i", "sine=d=5", path := tmp_path / name], check=True)
    assert not delays_of(path).size
    if path.suffix in (".opus", ".ts"):
        path.write_bytes(2 * path.read_bytes())
        assert not delays_of(path).size


def test_the_track_that_a_player_would_choose_is_read(tmp_path):
    with av.open(tmp_path / "dubbed.mka", "w") as container:
        tracks = {hertz: container.add_stream("pcm_s16le", rate=16000, layout="mono") for hertz in (200, 500)}
        tracks[500].disposition = av.stream.Disposition.default
        for hertz, track in tracks.items():
            sine = np.sin(2 * np.pi * hertz * np.arange(16000, dtype=np.float32) / 16000)
            frame = av.AudioFrame.from_ndarray(sine[None] / 2, "flt", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            container.mux([*track.encode(frame), *track.encode(None)])
    assert strongest_hertz(read(tmp_path / "dubbed.mka")) == pytest.approx(500)


def test_a_tensor_that_gives_no_array_is_refused_with_its_reason():
    class Tensor:
        def __array__(self, *_, **__):
            raise RuntimeError("requires grad")

    with pytest.raises(InputError, match="requires grad"):
        read((Tensor(), 16000))


@pytest.mark.filterwarnings("error")
def test_the_tags_between_joined_mp3_files_are_no_damage(tmp_path):
    one = write(tmp_path / "one.mp3", [tone(440)], codec="mp3", format="mp3")
    (joined := tmp_path / "joined.mp3").write_bytes(5 * one.read_bytes())
    decoded = subprocess.run(
        [tool("ffmpeg"), "-i", joined, "-f", "f32le", "-"], capture_output=True, check=True
    )
    assert len(read(joined)) == pytest.approx(len(decoded.stdout) // 4, abs=600)


@pytest.mark.parametrize("scale", [1, 2**15, 2**31])
def test_unscaled_floats_are_played_at_their_own_full_scale(scale):
    np.testing.assert_allclose(within_full_scale(tone(440) * scale), tone(440))


def test_a_hot_recording_is_turned_down_to_full_scale():
    np.testing.assert_allclose(within_full_scale(tone(440) * 20), tone(440) / 0.3, atol=1e-3)
