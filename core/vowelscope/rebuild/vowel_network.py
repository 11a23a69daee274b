"""Trains the bundled vowel CNN from a random start: the released embedding first, then the classes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from torch import Tensor

from vowelscope.audio.logmel import mel_filter_bank
from vowelscope.audio.samples import RATE
from vowelscope.common.progress import Progress
from vowelscope.inputs.phonetics import Span
from vowelscope.networks.evidence import VowelReport
from vowelscope.networks.released import released_vowel_cnn
from vowelscope.networks.vowel_cnn import VowelCNN
from vowelscope.rebuild.librispeech import HELD_OUT_READERS, Clip, align_clips, list_clips
from vowelscope.training.augmentation import change_speed, degrade
from vowelscope.training.optimise import optimise, training_device
from vowelscope.training.vowel_blocks import TrainableBlocks
from vowelscope.training.vowel_classes import (
    AlignedClip,
    class_report,
    compare_sampling,
    fit_classes,
    labelled_segments,
    predict_on_grid,
)

WIDE = (24, 64, 96)
SLIM = (16, 48, 64)
_LIVE_CHANNELS = 42
_STEPS = 7000
_BATCH = 64
_CLASS_COPIES = 3
_CLASS_EPOCHS = 8


def train_embedding(data: Path, progress: Progress) -> VowelCNN:
    """The released network only supplies targets; none of its weights is copied."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    teacher = _teacher(data)
    progress("Augmenting the training speech", 0)
    voices = [clip for clip in list_clips(data) if not clip.text and clip.reader not in HELD_OUT_READERS]
    mels = [teacher.log_mel(piece) for clip in voices for piece in _degraded_pieces(clip.samples(), rng)]
    frames = torch.from_numpy(np.concatenate(mels))
    frames = frames[torch.randperm(len(frames))[:250_000]]
    live = _cells(teacher, frames[:4096]).std((0, 1)).topk(_LIVE_CHANNELS).indices
    targets = torch.cat([_cells(teacher, piece)[..., live] for piece in frames.split(4096)])
    targets -= targets.mean((0, 1))
    targets /= targets.std((0, 1)).sqrt()  # between equal weights and the teacher's own, for the classes' sake

    blocks = TrainableBlocks(WIDE, _LIVE_CHANNELS)
    _imitate(blocks.train(), frames, targets, rate=0.008, progress=progress)
    blocks = blocks.slimmed(SLIM, frames[:2048])
    _imitate(blocks, frames, targets, rate=0.003, progress=progress)

    progress("Fitting the embedding", 0)
    student = VowelCNN({"filter_bank": teacher.tensors["filter_bank"]} | blocks.export())
    ridge = Ridge(alpha=0.3).fit(_pyramids(student, mels).astype(float), teacher.embedding(_pyramids(teacher, mels)))
    fitted = {"embedding.weight": ridge.coef_, "embedding.bias": ridge.intercept_}
    return VowelCNN(student.tensors | {name: values.astype(np.float32) for name, values in fitted.items()})


def train_classes(network: VowelCNN, data: Path, progress: Progress) -> VowelCNN:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    clips = _aligned(data, held_out=False)
    pyramids = []
    classes = []
    for copy in range(_CLASS_COPIES):
        progress("Cutting vowel segments", copy / _CLASS_COPIES)
        inputs, labels = labelled_segments(network, [_other_voice(clip, rng) for clip in clips], on_grid=False)
        pyramids.append(inputs)
        classes.append(labels)
    grid_counts = labelled_segments(network, clips[::10], on_grid=True)[1].bincount()
    # Halfway between the classes' real shares and equal ones suits macro F1, which trades precision and recall.
    weights = grid_counts.float().sqrt()
    return fit_classes(
        network, torch.cat(pyramids), torch.cat(classes), weights=weights, epochs=_CLASS_EPOCHS, progress=progress
    )


def evaluate_vowel_cnn(network: VowelCNN, data: Path, progress: Progress) -> VowelReport:
    progress("Testing the vowel CNN", 0)
    teacher = _teacher(data)
    clips = _aligned(data, held_out=True)
    mels = [network.log_mel(clip.samples) for clip in clips]
    ours = network.embedding(_pyramids(network, mels))
    theirs = teacher.embedding(_pyramids(teacher, mels))
    return VowelReport(
        **vars(class_report(*predict_on_grid(network, clips))),
        released_macro_f1=class_report(*predict_on_grid(teacher, clips)).macro_f1,
        embedding_r2=float(r2_score(theirs, ours, multioutput="variance_weighted")),
        sampling=compare_sampling(network, _aligned(data, held_out=False)[::2], clips, progress=progress),
        readers=len(HELD_OUT_READERS),
        minutes=sum(len(clip.samples) for clip in clips) / RATE / 60,
    )


def _teacher(data: Path) -> VowelCNN:
    return released_vowel_cnn(data / "feng2023" / "vowel_CNN.pth", mel_filter_bank())


def _degraded_pieces(samples: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Stretches of an interview utterance's length, each in conditions of its own."""
    lengths = np.minimum(np.exp(rng.normal(0.3, 0.8, 18)).clip(0.25) * RATE, len(samples)).astype(int)
    starts = rng.integers(0, len(samples) - lengths + 1)
    return [degrade(samples[start : start + size], rng) for start, size in zip(starts, lengths, strict=True)]


def _imitate(blocks: TrainableBlocks, frames: Tensor, targets: Tensor, *, rate: float, progress: Progress) -> None:
    device = training_device()

    def loss() -> Tensor:
        rows = torch.randint(len(frames), (_BATCH,))
        return (blocks(frames[rows].to(device)) - targets[rows].to(device)).square().mean()

    optimise(blocks, loss, steps=_STEPS, rate=rate, stage="Training the blocks", progress=progress)


def _cells(network: VowelCNN, frames: Tensor) -> Tensor:
    return torch.from_numpy(network.cells(frames.numpy()))


def _pyramids(network: VowelCNN, mels: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([network.pyramid_of(mel) for mel in mels])


def _aligned(data: Path, *, held_out: bool) -> list[AlignedClip]:
    read: list[Clip] = [clip for clip in list_clips(data) if clip.text]
    return [
        AlignedClip(clip.samples(), alignment.vowels)
        for clip, alignment in zip(read, align_clips(read), strict=True)
        if alignment and (clip.reader in HELD_OUT_READERS) == held_out
    ]


def _other_voice(clip: AlignedClip, rng: np.random.Generator) -> AlignedClip:
    speed = round(rng.uniform(0.88, 1.14), 2)
    vowels = [Span(label, start / speed, end / speed) for label, start, end in clip.vowels]
    return AlignedClip(degrade(change_speed(clip.samples, speed), rng, gain_db=6), vowels)
