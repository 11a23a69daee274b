"""Trains the voice encoder from a random start, on readers who are in no test of it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.learn.augmentation import change_speed, degrade
from vowelscope.learn.optimise import optimise, training_device
from vowelscope.networks.logmel import mel_filter_bank
from vowelscope.networks.voice_encoder import BANDS, SIZE, VoiceEncoder
from vowelscope.progress import Progress
from vowelscope.rebuild.librispeech import list_clips

_SPEEDS = (0.82, 0.91, 1.0, 1.1, 1.2)  # each makes another voice of the same reader
_DEGRADED_COPIES = 4
_STEPS, _BATCH, _CROP_FRAMES = 5000, 96, 72
_MARGIN, _SCALE = 0.2, 24.0


def train_voice_encoder(data: Path, progress: Progress) -> VoiceEncoder:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    encoder = VoiceEncoder(mel_filter_bank(BANDS))
    voices = _voices(encoder, data, rng, progress)
    centres, device = nn.Linear(SIZE, len(voices), bias=False), training_device()

    def crop(voice: int) -> Tensor:
        features = voices[voice][rng.integers(len(voices[voice]))]
        start = rng.integers(features.shape[1] - _CROP_FRAMES)
        return features[:, start : start + _CROP_FRAMES]

    def loss() -> Tensor:
        who = torch.randint(len(voices), (_BATCH,))
        crops = torch.stack([crop(voice) for voice in who.tolist()]).float()
        cosines = encoder(crops.to(device)) @ F.normalize(centres.weight).T
        return F.cross_entropy(_SCALE * (cosines - _MARGIN * F.one_hot(who, len(voices)).to(device)), who.to(device))

    layers = nn.ModuleList([encoder, centres])
    optimise(layers, loss, steps=_STEPS, rate=0.004, decay=0.1, stage="Training the voice encoder", progress=progress)
    return encoder


def _voices(encoder: VoiceEncoder, data: Path, rng: np.random.Generator, progress: Progress) -> list[list[Tensor]]:
    clips = list_clips(data)
    tested = {clip.reader for clip in clips if clip.text}
    speech = defaultdict(list)
    for clip in clips:
        if clip.reader not in tested:
            speech[clip.reader].append(clip.samples())
    voices = []
    for index, pieces in enumerate(speech.values()):
        progress("Augmenting the voices", index / len(speech))
        for speed in _SPEEDS:
            clean = change_speed(np.concatenate(pieces), speed)
            copies = [clean, *(degrade(clean, rng) for _ in range(_DEGRADED_COPIES))]
            voices.append([encoder.features(copy).half() for copy in copies])
    return voices
