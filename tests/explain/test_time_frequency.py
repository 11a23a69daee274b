import numpy as np
import pytest
from speech_samples import SAMPLES

from vowelscope.audio.samples import gain_to_level
from vowelscope.explain.time_frequency import time_frequency_attribution
from vowelscope.networks.bundle import load_bundle


@pytest.mark.parametrize("position", [0, 6])
def test_it_sums_to_what_the_utterance_adds_to_a_steady_sound(position):
    bundle = load_bundle("paper")
    vowel = bundle.vowel
    ensemble = bundle.ensemble(10, [0, 1, 2])
    clips = np.split(SAMPLES[16_000:][: 13 * 8000] * gain_to_level([SAMPLES]), 13)
    embeddings = np.array([vowel.encode(clip) for clip in clips])
    mel = vowel.log_mel(clips[position])
    steadied = embeddings.copy()
    steadied[position] = vowel.embedding(vowel.pyramid_of(np.tile(mel.mean(0), (len(mel), 1))))[0]
    added = ensemble.score(embeddings) - ensemble.score(steadied)

    attribution = time_frequency_attribution(vowel, ensemble, embeddings, position, clips[position])
    assert abs(added) > 1e-3
    assert attribution.sum() == pytest.approx(added, rel=0.15)
