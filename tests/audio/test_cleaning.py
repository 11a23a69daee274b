import numpy as np
import pytest
from speech_samples import SAMPLES

from vowelscope.audio.cleaning import clean
from vowelscope.audio.samples import RATE

QUIET = (SAMPLES - SAMPLES.mean()) / 30
SECONDS = np.arange(len(QUIET)) / RATE
NOISE = np.random.default_rng(0).normal(size=len(QUIET))


def cleaned(samples):
    samples = samples.astype(np.float32)
    clean(samples)
    return samples


def bang(at_s, length_s):
    return NOISE * 0.4 * ((at_s <= SECONDS) & (at_s + length_s > SECONDS))


FAULTS = {
    "offset": 0.2,
    "rumble": 0.1 * np.sin(2 * np.pi * 23 * SECONDS) * np.hanning(len(SECONDS)),
    "hum": 0.01 * np.sin(2 * np.pi * 50 * SECONDS),
    "click": bang(3, 0.002),
    "long bang": bang(3, 1),
    "many pops": sum(bang(at_s, 0.05) for at_s in range(1, 20, 2)),
    "offset and pop": 0.1 + bang(9, 0.3),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_what_is_not_speech_does_not_set_the_level(fault):
    assert 20 * np.log10(np.sqrt(np.mean(cleaned(QUIET + FAULTS[fault]) ** 2)) / QUIET.std()) == pytest.approx(0, abs=1)


def test_speech_keeps_every_sample_even_where_it_shouts_or_is_rare():
    shout = QUIET * np.where((SECONDS > 2) & (SECONDS < 2.6), 10, 1)
    rare = np.concatenate([QUIET[: 3 * RATE], np.tile(NOISE, 8) * 1e-5])
    for samples in (QUIET, shout, rare, QUIET[:100], np.zeros(2 * RATE)):
        assert np.array_equal(cleaned(samples), samples.astype(np.float32))
