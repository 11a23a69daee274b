"""The baseline: both papers' steps, each by one library call on the whole input, one after another.

`python -m benchmarks.plain AUDIO TRANSCRIPT`. Where VOWELSCOPE_TEST_DATA has the released weights it runs
them; random ones, which hold no denormals, are faster.
"""

import math
import os
import sys
from collections.abc import Mapping
from pathlib import Path

import librosa
import numpy as np
import opensmile
import pandas as pd
import parselmouth
import torch
from pocketsphinx import Decoder
from torch import Tensor, nn

from vowelscope.audio.samples import RATE, gain_to_level, to_pcm16
from vowelscope.inputs.phonetics import VOWELS


class PaperVowelCNN(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor] | None = None) -> None:
        super().__init__()
        self.conv1, self.conv2, self.conv3 = (nn.Conv2d(inputs, 64, (3, 1)) for inputs in (1, 64, 64))
        self.bn1, self.bn2, self.bn3 = (nn.BatchNorm2d(64) for _ in range(3))
        self.fc1, self.fc2 = nn.Linear(21 * 64, 128), nn.Linear(128, 6)
        if weights:
            self.load_state_dict(weights)
        self.eval().requires_grad_(False)

    def embed(self, mels: Tensor) -> Tensor:
        x = mels.unsqueeze(1)
        for conv, norm in ((self.conv1, self.bn1), (self.conv2, self.bn2), (self.conv3, self.bn3)):
            x = nn.MaxPool2d((2, 1))(norm(conv(x).relu()))
        height, width = x.shape[2:]
        pools = [
            nn.MaxPool2d((math.ceil(height / k), math.ceil(width / k)), (height // k, width // k)) for k in (1, 2, 4)
        ]
        return self.fc1(torch.hstack([pool(x).flatten(1) for pool in pools]))

    def forward(self, mels: Tensor) -> Tensor:
        return self.fc2(self.embed(mels).relu()).softmax(1)


def log_mel(clip: np.ndarray) -> Tensor:
    settings = {"sr": RATE, "n_fft": 512, "hop_length": 128, "n_mels": 128, "center": False}
    return torch.tensor(librosa.power_to_db(librosa.feature.melspectrogram(y=clip, **settings)))


def vowel_times(decoder: Decoder, clip: np.ndarray, text: str) -> list[tuple[float, float]]:
    try:
        decoder.reinit_feat()
        for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(to_pcm16(clip).tobytes(), full_utt=True)
            decoder.end_utt()
    except RuntimeError:
        return []
    return [(p.start / 100, (p.start + p.duration) / 100) for p in decoder.get_alignment().phones() if p.name in VOWELS]


def run(audio: str, transcript: str) -> None:
    checkpoint = Path(os.environ.get("VOWELSCOPE_TEST_DATA", "")) / "feng2023" / "vowel_CNN.pth"
    network = PaperVowelCNN(torch.load(checkpoint, "cpu", weights_only=True) if checkpoint.is_file() else None)
    samples = librosa.load(audio, sr=RATE)[0]
    rows = pd.read_csv(transcript, sep="\t").query("speaker == 'Participant'")
    clips = [samples[int(row.start_time * RATE) : int(row.stop_time * RATE)] for row in rows.itertuples()]
    gain = gain_to_level(clips)
    for clip in clips:
        network(log_mel(clip * gain)[None].requires_grad_()).max().backward()
        if len(clip) >= 4000:
            network(
                torch.stack(
                    [
                        log_mel(piece)
                        for piece in librosa.util.frame(clip * gain, frame_length=4000, hop_length=2000, axis=0)
                    ]
                )
            )
    decoder = Decoder(lm=None, loglevel="FATAL", bestpath=False, beam=1e-100, wbeam=1e-80, pbeam=1e-100)
    tokens = [
        np.add(times, row.start_time)
        for row, clip in zip(rows.itertuples(), clips, strict=True)
        for times in vowel_times(decoder, clip * gain, row.value)
    ]
    formant = parselmouth.Sound(samples.astype(float), RATE).to_formant_burg(0.01, 5, 6000, 0.025, 50)
    f1 = [parselmouth.praat.call(formant, "Get mean", 1, start, end, "hertz") for start, end in tokens]
    frames = opensmile.Smile(
        opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.LowLevelDescriptors
    ).process_signal(samples, RATE)
    print(f"{len(clips)} utterances, {len(f1)} vowels, {len(frames)} frames")


if __name__ == "__main__":
    run(*sys.argv[1:3])
