"""Several tracks, gaps and damage in a file, and audio in memory."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile
import soxr
from speech_samples import SAMPLES

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import VowelscopeError

SPEECH = SAMPLES[: 8 * RATE]
FILE_RATE = 48_000


def write(path, tracks, codec, *, start_s=0, video=False, change=lambda packet, time_s: packet):
    """`change` may drop or damage each packet."""
    with av.open(str(path), "w") as container:
        streams = [container.add_stream(codec, FILE_RATE, layout="mono") for _ in tracks]
        if video:
            picture = container.add_stream("mpeg2video", 25, width=32, height=32, pix_fmt="yuv420p")
            frames = [av.VideoFrame(32, 32, "yuv420p") for _ in range(5)]
            container.mux([packet for frame in [*frames, None] for packet in picture.encode(frame)])
        for stream, samples in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(soxr.resample(samples, RATE, FILE_RATE)[None], "flt", "mono")
            frame.sample_rate = FILE_RATE
            frame.time_base = Fraction(1, FILE_RATE)
            frame.pts = round(start_s * FILE_RATE)
            for packet in [*stream.encode(frame), *stream.encode(None)]:
                changed = change(packet, float((packet.pts or 0) * packet.time_base))
                if changed is not None:
                    container.mux(changed)
    return path


def lateness_s(audio):
    """Of the speech's seventh second."""
    samples = audio.mixed()
    size = 2 * len(samples)
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(SPEECH[6 * RATE : 7 * RATE], size).conj()
    return np.fft.irfft(spectrum).argmax() / RATE - 6


@pytest.mark.parametrize(("suffix", "codec"), [("mts", "ac3"), ("m2ts", "aac"), ("ts", "mp2"), ("mpg", "mp2")])
def test_camcorders_files(tmp_path, suffix, codec):
    audio = read_audio(write(tmp_path / f"a.{suffix}", [SPEECH], codec))
    assert lateness_s(audio) == pytest.approx(0, abs=0.03)
    assert audio.notices == ()


@pytest.mark.parametrize(("suffix", "codec"), [("mkv", "flac"), ("mov", "pcm_s16le"), ("mp4", "aac")])
def test_a_microphone_on_each_track(tmp_path, suffix, codec):
    is_early = np.arange(len(SPEECH)) < 4 * RATE
    early, late = SPEECH * is_early, SPEECH * ~is_early
    both = read_audio(write(tmp_path / f"a.{suffix}", [early, 0.03 * late], codec)).channels
    assert [channel[: 4 * RATE - 999].std() > channel[4 * RATE + 999 :].std() for channel in both] == [True, False]
    assert lateness_s(read_audio(write(tmp_path / f"b.{suffix}", [0 * SPEECH, SPEECH], codec))) == pytest.approx(
        0, abs=0.03
    )


@pytest.mark.parametrize(("suffix", "codec"), [("webm", "libopus"), ("mkv", "aac"), ("mts", "ac3")])
def test_a_gap_does_not_shift_what_follows(tmp_path, suffix, codec):
    path = write(tmp_path / f"a.{suffix}", [SPEECH], codec, change=lambda packet, at: None if 2 < at < 4 else packet)
    audio = read_audio(path)
    assert lateness_s(audio) == pytest.approx(0, abs=0.03)
    assert "has no sound for" in audio.notices[0]


@pytest.mark.parametrize(
    ("suffix", "codec", "video"), [("mkv", "flac", False), ("mp4", "aac", True), ("mts", "ac3", True)]
)
def test_sound_that_starts_late_keeps_its_place(tmp_path, suffix, codec, video):
    audio = read_audio(write(tmp_path / f"a.{suffix}", [SPEECH], codec, start_s=1.5, video=video))
    assert lateness_s(audio) == pytest.approx(1.5, abs=0.03)


@pytest.mark.parametrize(("suffix", "codec"), [("m4a", "aac"), ("mkv", "flac"), ("mkv", "ac3")])
def test_damaged_packets_cost_only_their_own_sound(tmp_path, suffix, codec):
    def damaging(first_s, last_s):
        def damage(packet, time_s):
            if first_s <= time_s < last_s:
                packet.update(b"\xff" * packet.size)
            return packet

        return damage

    audio = read_audio(write(tmp_path / f"a.{suffix}", [SPEECH], codec, change=damaging(2, 2.2)))
    assert lateness_s(audio) == pytest.approx(0, abs=0.01)
    assert "is damaged" in audio.notices[0]
    with pytest.raises(VowelscopeError, match="damaged"):
        read_audio(write(tmp_path / f"b.{suffix}", [SPEECH], codec, change=damaging(2, 6)))


def wav():
    content = io.BytesIO()
    soundfile.write(content, SPEECH, RATE, format="WAV")
    return content  # left at its end, as writing leaves it


PCM = np.rint(SPEECH * 2**15)
IN_MEMORY = {
    "file object": wav,
    "bytes": lambda: wav().getvalue(),
    "float64": lambda: (SPEECH.astype(float), RATE),
    "int16": lambda: (PCM.astype(np.int16), RATE),
    "big-endian": lambda: (PCM.astype(">i2"), np.int64(RATE)),
    "int32": lambda: ((PCM * 2**16).astype(np.int32), RATE),
    "uint8": lambda: ((np.rint(SPEECH * 128) + 128).astype(np.uint8), RATE),
    "a list of 16-bit values": lambda: (PCM.astype(int).tolist(), RATE),
    "16-bit values as floats": lambda: (PCM, float(RATE)),
    "rate first": lambda: (RATE, PCM.astype(np.int16)),
    "channels in rows": lambda: (np.stack([SPEECH, SPEECH]), RATE),
    "channels in columns": lambda: (np.column_stack([SPEECH, SPEECH]), RATE),
    "44.1 kHz": lambda: (soxr.resample(SPEECH, RATE, 44_100), 44_100),
}


@pytest.mark.parametrize("kind", IN_MEMORY)
def test_what_a_notebook_has_at_hand(kind):
    samples = read_audio(IN_MEMORY[kind]()).mixed()
    assert np.std(samples - SPEECH) < 0.06 * SPEECH.std()


def test_the_callers_samples_are_left_as_they_are():
    samples = SPEECH + np.float32(0.3)
    assert abs(read_audio((samples, RATE)).mixed().mean()) < 0.01
    assert samples.mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SPEECH, r"\(samples, rate\)"),
        ((SPEECH, 16), "rate"),
        ((SPEECH, None), "rate"),
        ((["a", "b"], RATE), "real numbers"),
        ((np.ones((128, 900)), RATE), "real numbers"),
        ((np.array([], np.int32), RATE), "no samples"),
        ((np.full(RATE, np.nan), RATE), "not numbers"),
        (io.StringIO("a"), "mode 'rb'"),
        (b"", "is empty"),
        (None, "NoneType"),
    ],
)
def test_other_things_get_one_sentence(source, message):
    with pytest.raises(VowelscopeError, match=message):
        read_audio(source)
