"""The guided recording. passage.opus is synthetic: Piper's en_US-john voice reads the passage."""

import base64
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from speech_samples import SAMPLES

import vowelscope
from vowelscope import VowelscopeError
from vowelscope.audio.samples import RATE
from vowelscope.clinic import guided
from vowelscope.clinic.guided import ANSWER, CHECK, PASSAGE, READING, examine, write_visit
from vowelscope.common.errors import NoWordsError
from vowelscope.common.progress import silent
from vowelscope.dashboard.recorder import samples_of

READ = soundfile.read(Path(__file__).with_name("passage.opus"), dtype="float32")[0]
COUNTED = READ[: 6 * RATE]
NOISE = np.random.default_rng(0).normal(0, 0.012, len(COUNTED)).astype(np.float32)


@pytest.mark.parametrize(
    ("samples", "advice"),
    [
        (np.zeros(3 * RATE, np.float32), "No speech was heard"),
        (np.zeros(0, np.float32), "No speech was heard"),
        (NOISE, "No speech was heard"),
        ((COUNTED * 30).clip(-1, 1), "distorted"),
        (COUNTED / 50, "too faint"),
        (COUNTED + NOISE, "background noise"),
        (soxr.resample(soxr.resample(COUNTED, RATE, 8000), 8000, RATE), "telephone quality"),
    ],
)
def test_unfit_sound_is_refused_with_what_to_do(samples, advice):
    with pytest.raises(VowelscopeError, match=advice):
        examine(CHECK, samples)


def test_too_short_an_answer_is_refused():
    with pytest.raises(VowelscopeError, match="at least 10 s"):
        examine(ANSWER, COUNTED)


@pytest.mark.parametrize("samples", [np.tile(SAMPLES, 2), READ[: 22 * RATE]], ids=["other words", "cut short"])
def test_what_is_not_the_whole_passage_is_refused(samples):
    with pytest.raises(VowelscopeError, match="whole passage"):
        examine(READING, samples)


def test_without_whisper_the_passage_has_its_vowels_and_the_answer_is_measured(tmp_path, monkeypatch):
    def no_whisper(*_):
        raise NoWordsError("Whisper is not there.")

    monkeypatch.setattr(guided.Listener, "words", no_whisper)
    reading, answer = examine(READING, READ), examine(ANSWER, SAMPLES)
    write_visit(tmp_path / "visit.wav", reading, answer, silent)
    analysis = vowelscope.analyze(tmp_path / "visit.wav", tmp_path / "visit.csv", speaker="all")
    assert tuple(analysis.utterances["text"][: len(PASSAGE)]) == PASSAGE
    assert analysis.speech_s == pytest.approx(reading.speech_s + answer.speech_s, abs=0.1)
    assert analysis.vowels["vowel"].value_counts()[["IY", "AE", "AA", "UW"]].min() >= 10


@pytest.mark.parametrize("take", [{}, {"rate": 1, "pcm": ""}, {"rate": 48000, "pcm": "QQ=="}, {"rate": 8000, "pcm": 5}])
def test_a_damaged_take_is_refused(take):
    with pytest.raises(VowelscopeError, match="did not arrive whole"):
        samples_of(take, 120)


def test_a_take_is_resampled_and_ends_at_the_limit():
    take = {"rate": 48000, "pcm": base64.b64encode(np.full(3 * 48000, 2**14, "<i2"))}
    samples = samples_of(take, 2)
    assert (len(samples), samples[RATE]) == (2 * RATE, pytest.approx(0.5, abs=0.001))
