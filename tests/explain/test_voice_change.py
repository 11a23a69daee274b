import numpy as np
import parselmouth
import pytest
from scipy.signal import lfilter, welch

import vowelscope
from vowelscope.audio.samples import RATE, decode, gain_to_level
from vowelscope.common.errors import VowelscopeError
from vowelscope.explain.voice_change import LIMITS, VoiceChange, change_voice


def sung(middle_hz=150, swing_semitones=3):
    """Two seconds of pulses with a swinging pitch, through one resonance at 1000 Hz."""
    seconds = np.arange(2 * RATE) / RATE
    hertz = middle_hz * 2 ** (swing_semitones * np.sin(2 * np.pi * seconds) / 12)
    pulses = np.diff(np.floor(np.cumsum(hertz) / RATE), prepend=0)
    radius = np.exp(-np.pi * 200 / RATE)
    sound = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * 1000 / RATE), radius**2], pulses)
    return (0.02 * (sound - sound.mean())).astype(np.float32)


def semitones(clip):
    pitch = parselmouth.Sound(clip.astype(float), RATE).to_pitch(pitch_floor=60, pitch_ceiling=500)
    hertz = pitch.selected_array["frequency"]
    return 12 * np.log2(hertz[hertz > 0] / 150)


@pytest.mark.parametrize("factor", [0, 0.5, 1.5, 2, 3])
def test_the_pitch_range_is_scaled_about_the_median(factor):
    changed = semitones(change_voice(sung(), VoiceChange(pitch_range=factor)))
    assert np.ptp(np.percentile(changed, [25, 75])) == pytest.approx(factor * 6 * np.sin(np.pi / 4), abs=0.4, rel=0.1)
    assert np.median(changed) == pytest.approx(0, abs=0.5)


def test_each_change_leaves_the_others_alone():
    clip = sung()
    changed = change_voice(clip, VoiceChange(pitch_semitones=-4, tract_length=1.25, pace=0.8))
    hertz, power = welch(changed, RATE, nperseg=128, nfft=2048)
    assert np.median(semitones(changed)) == pytest.approx(-4, abs=0.3)
    assert hertz[power.argmax()] == pytest.approx(1000 / 1.25, abs=40)
    assert len(changed) == pytest.approx(len(clip) / 0.8, abs=2)
    assert gain_to_level([changed]) == pytest.approx(gain_to_level([clip]), rel=1e-3)


@pytest.mark.parametrize("end", [0, 1])
def test_any_sound_takes_the_furthest_changes(end):
    change = VoiceChange(LIMITS["pitch_semitones"][end], 3, LIMITS["tract_length"][end], LIMITS["pace"][end])
    hiss = np.random.default_rng(0).normal(0, 0.01, RATE).astype(np.float32)
    for clip in (sung(swing_semitones=14), hiss, hiss[:400], np.zeros(RATE, np.float32)):
        changed = change_voice(clip, change)
        assert len(changed) == pytest.approx(len(clip) / change.pace, abs=3)
        assert np.isfinite(changed).all()


@pytest.mark.parametrize(
    "change", [{"pitch_range": -1}, {"pace": 0}, {"tract_length": np.nan}, {"pitch_semitones": "3"}]
)
def test_an_impossible_change_is_refused(demo, change):
    with pytest.raises(VowelscopeError, match=f"{next(iter(change))} = .* give a number from"):
        vowelscope.what_if(demo, "synthetic-m3", 10, 0, **change)


def test_a_clip_that_praat_gave_up_on_does_not_pass_as_changed(demo, monkeypatch):
    def first_runs_out(function, calls, limit_s):
        return [None, *(clip for clip, _ in calls[1:])]

    monkeypatch.setattr("vowelscope.study.questions.start_each", first_runs_out)
    with pytest.raises(VowelscopeError, match="could not change 1 of these 10"):
        vowelscope.what_if(demo, "synthetic-m3", 10, 0, pace=0.8)


def test_a_what_if_is_of_the_timelines_own_window(demo):
    windows = demo.load("synthetic-m3").windows.query("n == 10").set_index("first")
    last = windows.index.max()
    answer = vowelscope.what_if(demo, "synthetic-m3", 10, last, pitch_range=0)
    assert answer.score_before == pytest.approx(windows.loc[last, "score"], abs=1e-6)
    assert answer.score_after != answer.score_before

    late = vowelscope.what_if(demo, "synthetic-m3", 10, last + 8, pitch_range=0)
    turns = demo.load("synthetic-m3").utterances["turn"].iloc[last + 8 :]
    assert late.score_before == answer.score_before
    assert len(decode(late.clip_before)) == sum(len(decode(clip)) for clip in demo.clips("synthetic-m3", turns))
    with pytest.raises(VowelscopeError, match="has no utterance"):
        vowelscope.what_if(demo, "synthetic-m3", 10, last + 10, pitch_range=0)


def test_resynthesis_itself_is_not_taken_for_the_change(demo):
    answer = vowelscope.what_if(demo, "synthetic-m5", 10, 20, pitch_semitones=1e-9, model="planted")
    assert answer.score_after == pytest.approx(answer.score_before, abs=0.01)
