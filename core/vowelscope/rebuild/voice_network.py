"""Trains the voice encoder from a random start, on readers who are in no test of it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.audio.logmel import mel_filter_bank
from vowelscope.common.progress import Progress
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.rebuild.librispeech import list_clips
from vowelscope.speech.voice_encoder import BANDS, levelled, spectrogram
from vowelscope.training.augmentation import change_speed, degrade
from vowelscope.training.optimise import optimise, training_device
from vowelscope.training.voice_encoder import SIZE, VoiceNetwork

_SPEEDS = (0.76, 0.82, 0.88, 0.94, 1.0, 1.07, 1.14, 1.22, 1.3)  # each makes another voice of the same reader
_SAME_VOICE = (VoiceChange(-2.5, pitch_range=0.6), VoiceChange(3))  # low spirits, and high
_DEGRADED_COPIES = 3
_STEPS, _BATCH, _CROP_FRAMES = 26_000, 64, (40, 56, 72)
_MOST_WEIGHT_FRAMES = 700  # a reader with more speech is drawn no more often
_MARGIN, _SCALE = 0.2, 24.0
_ORDERS = torch.arange(1, 7)[:, None]
_SPECTRAL_SHAPES = torch.cos(_ORDERS * torch.linspace(0, torch.pi, BANDS)) / _ORDERS**0.7
_NEPERS_PER_DB = np.log(10) / 10


def train_voice_encoder(data: Path, progress: Progress) -> VoiceNetwork:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    encoder = VoiceNetwork()
    voices = _voices(data, rng, progress)
    weights = torch.tensor([float(min(copies[0].shape[1], _MOST_WEIGHT_FRAMES)) for copies in voices])
    centres, device = nn.Linear(SIZE, len(voices), bias=False), training_device()

    def crop(voice: int, frames: int) -> Tensor:
        copy = voices[voice][rng.integers(len(voices[voice]))]
        start = rng.integers(copy.shape[1] - frames)
        return copy[:, start : start + frames]

    def loss() -> Tensor:
        who = torch.multinomial(weights, _BATCH, replacement=True)
        frames = int(rng.choice(_CROP_FRAMES))
        crops = _recorded_elsewhere(torch.stack([crop(voice, frames) for voice in who.tolist()]).float())
        features = torch.from_numpy(levelled(crops.numpy())) + 0.2 * torch.randn(_BATCH, 1, 1)
        with torch.autocast(device.type, torch.bfloat16):
            embeddings = encoder(features.to(device))
        cosines = embeddings @ F.normalize(centres.weight).T
        return F.cross_entropy(_SCALE * (cosines - _MARGIN * F.one_hot(who, len(voices)).to(device)), who.to(device))

    layers = nn.ModuleList([encoder, centres])
    optimise(layers, loss, steps=_STEPS, rate=0.004, decay=0.3, stage="Training the voice encoder", progress=progress)
    return encoder


def _recorded_elsewhere(decibels: Tensor) -> Tensor:
    """Another microphone for each crop, and noise for half of them. On the spectrogram, it is cheap at every step."""

    def colours(spread_db: float) -> Tensor:
        return (spread_db * torch.randn(len(decibels), len(_SPECTRAL_SHAPES)) @ _SPECTRAL_SHAPES)[..., None]

    below_db, rumble, noisy = torch.rand(3, len(decibels), 1, 1)
    noise = decibels.amax((1, 2), keepdim=True) - 22 - 38 * below_db + 12 * rumble * _SPECTRAL_SHAPES[0, :, None]
    noise = noise + colours(4) + 2.5 * torch.randn_like(decibels)
    mixed = torch.logaddexp(decibels * _NEPERS_PER_DB, noise * _NEPERS_PER_DB) / _NEPERS_PER_DB
    return torch.where(noisy < 0.5, mixed, decibels) + colours(1.5)


def _voices(data: Path, rng: np.random.Generator, progress: Progress) -> list[list[Tensor]]:
    """For each voice, the spectrograms of several copies of its speech."""
    clips = list_clips(data)
    tested = {clip.reader for clip in clips if clip.text}
    speech = defaultdict(list)
    for clip in clips:
        if clip.reader not in tested:
            speech[clip.reader].append(clip.samples())
    filter_bank = mel_filter_bank(BANDS)
    voices = []
    for index, samples in enumerate(map(np.concatenate, speech.values())):
        progress("Augmenting the voices", index / len(speech))
        moods = [samples, *(change_voice(samples, change) for change in _SAME_VOICE)]
        for speed in _SPEEDS:
            copies = [change_speed(mood, speed) for mood in moods]
            copies += [degrade(copies[0], rng) for _ in range(_DEGRADED_COPIES)]
            voices.append([torch.from_numpy(spectrogram(copy, filter_bank)).half() for copy in copies])
    return voices
