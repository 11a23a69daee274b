import numpy as np
import pytest
from speech_samples import ROWS, SAMPLES

from vowelscope.sound import RATE
from vowelscope.speech.alignment import align
from vowelscope.speech.formants import CEILINGS_HZ, best_ceiling, mistracked


def test_vowels_lie_where_they_do_wherever_the_utterance_was_cut():
    start_s, end_s, _, text = ROWS[2]

    def vowel_starts(cut_s):
        vowels = align(SAMPLES[round(cut_s * RATE) : round(end_s * RATE)], text, cut_s).vowels
        return np.array([vowel.start_s + cut_s for vowel in vowels])

    for earlier_s in (0.01, 0.02, 0.04):
        assert np.isclose(vowel_starts(start_s - earlier_s), vowel_starts(start_s)).mean() > 0.8


def test_noise_on_the_valleys_floor_hardly_moves_the_ceiling():
    rng = np.random.default_rng(0)
    valley = 1 + np.maximum(np.abs(np.array(CEILINGS_HZ) - 5500) - 400, 0)[:, None] / 1000
    ceilings = [best_ceiling(valley + rng.normal(0, 0.015, (len(valley), 2))) for _ in range(50)]
    assert ceilings == pytest.approx([5500] * 50, abs=100)


def test_an_f1_that_is_really_f2_is_found_among_enough_tokens():
    f1_hz = np.array([450, 470, 430, 520, np.nan, 1010, 800, 300, 900])
    vowels = np.array(["AO"] * 6 + ["AA", "IY", "IY"])
    assert np.flatnonzero(mistracked(f1_hz, vowels)).tolist() == [5]
