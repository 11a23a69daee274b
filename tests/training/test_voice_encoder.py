import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from speech_samples import SAMPLES

from vowelscope.audio.logmel import mel_filter_bank
from vowelscope.common.locations import MODELS
from vowelscope.speech.voice_encoder import BANDS, bundled_voice_encoder, levelled, spectrogram
from vowelscope.training.voice_encoder import WEIGHTS_FILE, VoiceNetwork


@pytest.mark.parametrize("frames", [64, 192])
def test_the_exported_graph_is_the_trained_network(frames):
    network = VoiceNetwork().eval()
    network.load_state_dict(load_file(MODELS / WEIGHTS_FILE))
    clip = SAMPLES[16_000:][: 512 + 128 * (2 * frames - 1)]
    features = levelled(spectrogram(clip, mel_filter_bank(BANDS))[None])
    whole = bundled_voice_encoder().embed_stretches(clip, np.array([[0, 60]]))
    assert whole == pytest.approx(network(torch.from_numpy(features)).detach().numpy(), abs=1e-4)
