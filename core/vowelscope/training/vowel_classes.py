"""Training the vowel CNN's classes: Feng & Chaspari's segment labels, sampling and ablation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.audio.samples import RATE
from vowelscope.common.progress import Progress, part, silent
from vowelscope.inputs.phonetics import VOWEL_CLASSES, Span, class_of
from vowelscope.networks.evidence import ClassReport, SamplingComparison
from vowelscope.networks.pyramid import BINS, pyramids
from vowelscope.networks.vowel_cnn import (
    EMBEDDING_SIZE,
    SEGMENT_S,
    VowelCNN,
    segment_frames,
    segment_starts,
)
from vowelscope.training.optimise import optimise, training_device
from vowelscope.training.vowel_blocks import TrainableBlocks, arrays, pyramid

NONE = VOWEL_CLASSES.index("none")
ADVANCE = (0.3, 0.08, 0.1, 0.03, 0.02, 0.5)  # of a segment's length, by its class: the paper's Table 1
_HIDDEN_UNITS = 384
_PAPER_WIDTH = 64


@dataclass(frozen=True)
class AlignedClip:
    samples: np.ndarray  # at the model's level
    vowels: Sequence[Span]


def segment_class(vowels: Sequence[Span], start_s: float) -> int:
    """The class of the first vowel that fills half of the segment or lies 80% inside it."""
    for label, vowel_start, vowel_end in vowels:
        overlap = min(vowel_end, start_s + SEGMENT_S) - max(vowel_start, start_s) + 1e-9
        if overlap >= min(SEGMENT_S / 2, 0.8 * (vowel_end - vowel_start)):
            return class_of(label)
    return NONE


def vowel_dependent_starts(clip: AlignedClip) -> np.ndarray:
    """The next segment starts the sooner, the rarer this one's class is."""
    starts = []
    start = 0.0
    while start + SEGMENT_S <= len(clip.samples) / RATE:
        starts.append(start)
        start += SEGMENT_S * ADVANCE[segment_class(clip.vowels, start)]
    return np.array(starts)


def labelled_segments(
    network: VowelCNN, clips: Sequence[AlignedClip], *, on_grid: bool, as_mel: bool = False
) -> tuple[Tensor, Tensor]:
    """Each segment's pyramid (or its log-mel) in half precision, and its class."""
    inputs = []
    classes = []
    for clip in clips:
        starts = segment_starts(len(clip.samples)) if on_grid else vowel_dependent_starts(clip)
        if len(starts):
            mel = network.log_mel(clip.samples)
            frames = segment_frames(starts, len(mel))
            segments = mel[frames] if as_mel else pyramids(network.cells(mel), frames)
            inputs.append(torch.from_numpy(segments).half())
            classes += [segment_class(clip.vowels, start) for start in starts]
    return torch.cat(inputs), torch.tensor(classes)


def fit_classes(
    network: VowelCNN, pooled: Tensor, classes: Tensor, *, weights: Tensor, epochs: int, progress: Progress
) -> VowelCNN:
    """New class layers on the segments' pyramids. `weights` is each class's chance of being drawn."""
    sample = pooled[:: max(1, len(pooled) // 20_000)].float()
    mean = sample.mean(0)
    spread = sample.std(0) + 1e-3
    hidden = nn.Linear(len(mean), _HIDDEN_UNITS)
    output = nn.Linear(_HIDDEN_UNITS, len(VOWEL_CLASSES))
    head = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(0.1), output)
    batch = 512
    steps = max(epochs * len(classes) // batch, 50)
    draws = iter(_draw(classes, weights, steps, batch))
    device = training_device()

    def loss() -> Tensor:
        rows = next(draws)
        scaled = (pooled[rows].float() - mean) / spread
        return F.cross_entropy(head(scaled.to(device)), classes[rows].to(device))

    optimise(head, loss, steps=steps, rate=0.002, decay=0.05, stage="Vowel classes", progress=progress)
    weight = hidden.weight.detach() / spread
    learned = {"hidden.weight": weight, "hidden.bias": hidden.bias.detach() - weight @ mean}
    return VowelCNN(network.tensors | arrays(learned) | _named("classes", output))


def fit_from_scratch(
    network: VowelCNN, mels: Tensor, classes: Tensor, *, weights: Tensor, epochs: int, progress: Progress
) -> VowelCNN:
    """The paper's own network and optimiser, from a random start."""
    blocks = TrainableBlocks((_PAPER_WIDTH,) * 3, _PAPER_WIDTH)
    nn.init.dirac_(blocks.readout.requires_grad_(False).weight)
    embedding = nn.Linear(BINS * _PAPER_WIDTH, EMBEDDING_SIZE)
    output = nn.Linear(EMBEDDING_SIZE, len(VOWEL_CLASSES))
    batch = 64
    steps = max(epochs * len(classes) // batch, 1)
    draws = iter(_draw(classes, weights, steps, batch))
    device = training_device()

    def loss() -> Tensor:
        rows = next(draws)
        cells = blocks(mels[rows].float().flatten(0, 1).to(device)).unflatten(0, (batch, -1))
        return F.cross_entropy(output(embedding(pyramid(cells)).relu()), classes[rows].to(device))

    layers = nn.ModuleList([blocks, embedding, output])
    optimise(layers, loss, steps=steps, rate=0.001, decay=0.001, one_cycle=False, progress=progress)
    dense = _named("embedding", embedding) | _named("classes", output)
    return VowelCNN({"filter_bank": network.tensors["filter_bank"]} | blocks.export() | dense)


def predict_on_grid(network: VowelCNN, clips: Sequence[AlignedClip]) -> tuple[np.ndarray, np.ndarray]:
    """The true and the predicted class of every segment on the plain 125 ms grid."""
    segments, classes = labelled_segments(network, clips, on_grid=True)
    return classes.numpy(), network.classify(segments.float().numpy()).argmax(1)


def class_report(truth: np.ndarray, predicted: np.ndarray) -> ClassReport:
    labels = range(len(VOWEL_CLASSES))
    per_class = f1_score(truth, predicted, labels=labels, average=None, zero_division=0)
    return ClassReport(
        f1=dict(zip(VOWEL_CLASSES, per_class.tolist(), strict=True)),
        macro_f1=float(per_class.mean()),
        confusion=confusion_matrix(truth, predicted, labels=labels).tolist(),
    )


def mcnemar_p(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact test, on the cases that only one of two classifiers got right."""
    only_first = int((first_right & ~second_right).sum())
    differing = int((first_right != second_right).sum())
    return float(binomtest(only_first, differing).pvalue) if differing else 1.0


def compare_sampling(
    network: VowelCNN,
    training: Sequence[AlignedClip],
    testing: Sequence[AlignedClip],
    *,
    from_scratch: bool = False,
    epochs: int = 4,
    seed: int = 0,
    progress: Progress = silent,
) -> SamplingComparison:
    """The paper's Table 4: vowel-dependent sampling against random oversampling, at equal steps."""
    fit = fit_from_scratch if from_scratch else fit_classes
    reports = []
    right = []
    seen = 0
    for index, sampling in enumerate(("vowel-dependent", "oversampling")):
        progress(f"Cutting segments for {sampling} sampling", index / 2)
        torch.manual_seed(seed)
        on_grid = sampling == "oversampling"
        inputs, classes = labelled_segments(network, training, on_grid=on_grid, as_mel=from_scratch)
        seen = seen or epochs * len(classes)
        counts = classes.bincount(minlength=len(VOWEL_CLASSES)).float()
        weights = counts.sign() if on_grid else counts
        passes = round(seen / len(classes))
        trained = fit(network, inputs, classes, weights=weights, epochs=passes, progress=part(progress, index, 2))
        truth, predicted = predict_on_grid(trained, testing)
        reports.append(class_report(truth, predicted))
        right.append(truth == predicted)
    return SamplingComparison(
        vowel_dependent=reports[0], oversampling=reports[1], mcnemar_p=mcnemar_p(*right), test_segments=len(right[0])
    )


def _draw(classes: Tensor, weights: Tensor, steps: int, batch: int) -> Tensor:
    chance = (weights / classes.bincount(minlength=len(weights)).clamp_min(1))[classes].double()
    return torch.multinomial(chance, steps * batch, replacement=True).view(steps, batch)


def _named(name: str, layer: nn.Linear) -> dict[str, np.ndarray]:
    return arrays(layer.state_dict(prefix=f"{name}."))
