import numpy as np
import pytest
import soundfile
import soxr
from speech_samples import AUDIO, SAMPLES, write_compressed

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE, frame_levels_db
from vowelscope.common.errors import VowelscopeError


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [("m4a", "aac"), ("mp4", "aac"), ("mp3", "libmp3lame"), ("webm", "libopus"), ("ogg", "libopus"), ("mkv", "flac")],
)
def test_every_container_gives_the_same_speech(tmp_path, suffix, codec):
    samples = read_audio(write_compressed(tmp_path / f"größe.{suffix}", SAMPLES, codec)).mixed()[: len(SAMPLES)]
    ours, original = (frame_levels_db(sound, frame_s=0.1).clip(-50) for sound in (samples, SAMPLES))
    assert np.corrcoef(ours, original[: len(ours)])[0, 1] > 0.99


@pytest.mark.parametrize(("rate", "subtype"), [(44_100, "PCM_24"), (48_000, "FLOAT"), (22_050, "PCM_32")])
def test_any_depth_and_rate(tmp_path, rate, subtype):
    soundfile.write(tmp_path / "a.wav", soxr.resample(SAMPLES, RATE, rate), rate, subtype)
    assert read_audio(tmp_path / "a.wav").mixed().std() == pytest.approx(SAMPLES.std(), rel=0.01)


@pytest.mark.parametrize("other", [0, 1, -1], ids=["dead", "same", "inverted"])
def test_stereo_of_one_voice_is_that_voice(tmp_path, other):
    soundfile.write(tmp_path / "a.wav", np.column_stack([SAMPLES, other * SAMPLES]), RATE)
    assert read_audio(tmp_path / "a.wav").channels == pytest.approx(SAMPLES[None], abs=1e-4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"id,sex\n1,f\n" * 50, "not audio"),
        (AUDIO.read_bytes()[:100_000], "cut short|ends before"),
        (b"ffconcat version 1.0\nfile reader.flac\n", "not audio"),
    ],
    ids=["empty", "text", "truncated", "playlist"],
)
def test_bad_files_get_one_sentence(tmp_path, content, message):
    (tmp_path / "bad.flac").write_bytes(content)
    with pytest.raises(VowelscopeError, match=f"bad.flac .*({message})"):
        read_audio(tmp_path / "bad.flac")


def test_silence_and_overlong_audio_are_refused(tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(RATE), RATE)
    with pytest.raises(VowelscopeError, match="silent"):
        read_audio(tmp_path / "quiet.wav")
    with pytest.raises(VowelscopeError, match="longer than the limit"):
        read_audio(AUDIO, longest_s=10)
