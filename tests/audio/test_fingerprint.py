import numpy as np
import pytest
from speech_samples import SAMPLES, interview, write_compressed

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.fingerprint import fingerprint


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.mp3", "mp3"), ("a.opus", "libopus")])
def test_a_quieter_copy_in_another_encoding_is_the_same_sound(tmp_path, name, codec):
    copy = read_audio(write_compressed(tmp_path / name, SAMPLES / 8, codec)).mixed()
    assert fingerprint(copy).matches(fingerprint(SAMPLES))


def test_others_who_say_the_same_words_for_as_long_are_not():
    first, second = (interview(f"synthetic-{voice}", 8)[0][:200_000] for voice in ("f2", "f4"))
    assert not fingerprint(first).matches(fingerprint(second))
    assert not fingerprint(np.roll(SAMPLES, 32_000)).matches(fingerprint(SAMPLES))
