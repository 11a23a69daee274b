import numpy as np
import pytest
from speech_samples import ROWS, SAMPLES

from vowelscope.audio.samples import RATE
from vowelscope.inputs.phonetics import Span
from vowelscope.measures.ceiling import CEILINGS_HZ, best_ceiling
from vowelscope.measures.formants import measure, mistracked, on_grid
from vowelscope.speech.alignment import align


def test_vowels_lie_where_they_do_wherever_the_utterance_was_cut():
    start_s, end_s, _, text = ROWS[2]

    def vowel_starts(cut_s):
        vowels = align(SAMPLES[round(cut_s * RATE) : round(end_s * RATE)], text, cut_s).vowels
        return np.array([vowel.start_s + cut_s for vowel in vowels])

    for earlier_s in (0.01, 0.02, 0.04):
        assert np.isclose(vowel_starts(start_s - earlier_s), vowel_starts(start_s)).mean() > 0.8


def test_a_vowels_formants_are_the_same_wherever_the_utterance_was_cut():
    start_s, end_s, _, text = ROWS[2]
    start_s = round(start_s, 2)
    vowels = align(SAMPLES[round(start_s * RATE) : round(end_s * RATE)], text).vowels

    def tokens(earlier_s, later_s):
        clip = SAMPLES[round((start_s - earlier_s) * RATE) : round((end_s + later_s) * RATE)]
        moved = [vowel.shifted(earlier_s) for vowel in vowels]
        return measure(on_grid(clip, moved, start_s - earlier_s), 5000).tokens

    for cut in np.random.default_rng(0).uniform(0, 0.1, (10, 2)).round(3):
        assert tokens(*cut) == pytest.approx(tokens(0, 0), rel=0.005)


def test_a_piece_is_that_slice_of_the_moved_clip():
    rng = np.random.default_rng(0)
    for start_s, (start, stop) in zip(rng.random(50), np.sort(rng.integers(0, 500, (50, 2))), strict=True):
        spoken = on_grid(rng.normal(size=400), [], start_s)
        assert np.array_equal(spoken.piece(start, stop), spoken.samples()[start:stop])


def test_breath_before_a_vowel_is_not_measured_as_the_vowel():
    clip = np.random.default_rng(0).normal(0, 0.02, RATE // 2)
    clip[round(0.3 * RATE) :] += 0.2 * np.sin(2 * np.pi * 500 * np.arange(round(0.2 * RATE)) / RATE)
    breathy, past_the_end = on_grid(clip, [Span("AE", 0, 0.45), Span("IY", 0.6, 0.7)], 0).vowels
    assert breathy[1:] == pytest.approx((0.3, 0.45))
    assert past_the_end == Span("IY", 0.6, 0.7)


def test_noise_on_the_valleys_floor_hardly_moves_the_ceiling():
    rng = np.random.default_rng(0)
    valley = 1 + np.maximum(np.abs(np.array(CEILINGS_HZ) - 5500) - 400, 0)[:, None] / 1000
    ceilings = [best_ceiling(valley + rng.normal(0, 0.015, (len(valley), 2))) for _ in range(50)]
    assert ceilings == pytest.approx([5500] * 50, abs=100)


@pytest.mark.parametrize(
    ("vowel", "usual", "odd", "found"),
    [
        ("AO", (460, 850), (1010, 1600), True),
        ("IY", (400, 2700), (450, 950), True),
        ("IY", (400, 2700), (520, 1900), False),
        ("UW", (350, 1800), (350, 850), False),
    ],
)
def test_a_token_with_another_peak_for_a_formant_is_found(vowel, usual, odd, found):
    hertz = np.array([*[usual] * 5, (np.nan, np.nan), odd])
    assert mistracked(hertz, np.array([vowel] * 7)).tolist() == [False] * 6 + [found]
