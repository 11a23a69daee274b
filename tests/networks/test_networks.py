import librosa
import numpy as np
import pytest
import torch
from captum.attr import IntegratedGradients, Occlusion, Saliency
from speech_samples import SAMPLES

from vowelscope.common.errors import VowelscopeError
from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.explain.saliency import hear
from vowelscope.inputs.phonetics import Span
from vowelscope.networks.bundle import load_bundle
from vowelscope.networks.card import Recipe
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.vowel_cnn import VowelCNN, segment_frames
from vowelscope.training.examples import Example
from vowelscope.training.recipes import PERTURBED, augmentation_for, draw_windows
from vowelscope.training.stacked_cnn import StackedCNN
from vowelscope.training.vowel_blocks import TrainableBlocks, arrays, pyramid
from vowelscope.training.vowel_classes import AlignedClip, mcnemar_p, segment_class, vowel_dependent_starts


def random_network(n):
    return StackedCNN(n, seeds=(0, 1))


def window_scores_by_pytorch(network, embeddings):
    """(members, windows), scoring each window on its own."""
    windows = embeddings.float().unfold(0, network.n, 1).mT
    return network(windows[:, :, None].expand(-1, -1, 2, -1)).softmax(-1)[..., 1]


def random_embeddings(count):
    return 3 * torch.randn(count, 128, generator=torch.Generator().manual_seed(0))


def test_the_stored_filter_bank_gives_librosas_log_mel():
    clip = SAMPLES[8000:40_000]
    power = librosa.feature.melspectrogram(y=clip, sr=16_000, n_fft=512, hop_length=128, n_mels=128, center=False)
    assert pytest.approx(librosa.power_to_db(power), abs=0.02) == load_bundle().vowel.log_mel(clip).T


@pytest.mark.parametrize("samples", [1, 511, *range(600, 2600, 128), 4000, 9000])
def test_any_length_gives_the_same_embedding_by_both_paths(samples):
    clip, network = SAMPLES[16_000:][:samples], load_bundle().vowel
    assert hear(network, clip).embedding == pytest.approx(network.encode(clip), abs=1e-3)


@pytest.mark.parametrize("n", [2, 5, 10, 15, 16, 21, 31, 32, 42, 61])
def test_sliding_equals_scoring_each_window(n):
    network, embeddings = random_network(n), random_embeddings(n + 9)
    each = window_scores_by_pytorch(network, embeddings).detach().numpy()
    assert network.export().window_scores(embeddings.numpy()) == pytest.approx(each, abs=1e-5)


@pytest.mark.parametrize(("n", "step"), [(10, 1), (21, 1), (21, 21), (42, 1)])
def test_attributions_equal_captums_on_the_whole_network(n, step):
    network, embeddings, baseline = (
        random_network(n).requires_grad_(False),
        random_embeddings(50),
        torch.full((128,), 0.1),
    )

    def score(batch):
        return torch.stack([window_scores_by_pytorch(network, one)[:, ::step].mean() for one in batch])

    arguments = {"inputs": embeddings[None], "baselines": baseline.expand(1, 50, -1)}
    ensemble = Ensemble(network.export(), step, seeds=2)
    by_seed = integrated_gradients(ensemble, embeddings.numpy(), baseline.numpy())
    second = integrated_gradients(Ensemble(network.export().members([1]), step), embeddings.numpy(), baseline.numpy())
    assert np.corrcoef(by_seed[1], second[0])[0, 1] > 0.99
    assert np.abs(by_seed[1]).sum() == pytest.approx(np.abs(second).sum(), rel=0.05)
    ours = by_seed.mean(0)
    assert ours.sum() == pytest.approx(float(score(embeddings[None]) - score(arguments["baselines"])), rel=0.02)
    assert np.corrcoef(ours, IntegratedGradients(score).attribute(**arguments)[0].sum(1))[0, 1] > 0.99
    occluded = Occlusion(score).attribute(**arguments, sliding_window_shapes=(1, 128))[0, :, 0]
    falls = occlusion(ensemble, embeddings.numpy(), baseline.numpy())
    assert falls.mean(0) == pytest.approx(occluded.numpy(), abs=1e-6)


@pytest.mark.parametrize("samples", [700, 4000, 21_000])
def test_hearing_equals_pytorch_and_captum_on_the_form_that_trains(samples):
    torch.manual_seed(0)
    blocks = TrainableBlocks((5, 6, 7), 8).eval()
    for norm in blocks.norms:
        torch.nn.init.normal_(norm.weight)  # a negative scale turns a floor into a ceiling
    dense = torch.nn.ModuleDict({"embedding": torch.nn.Linear(21 * 8, 128), "classes": torch.nn.Linear(128, 6)})
    filter_bank = load_bundle().vowel.filter_bank
    network = VowelCNN(blocks.export() | arrays(dense.state_dict()) | {"filter_bank": filter_bank})

    def probabilities(mels):
        pooled = pyramid(blocks(mels.flatten(0, 1)).unflatten(0, mels.shape[:2]))
        return dense["classes"](dense["embedding"](pooled).relu()).softmax(1)

    clip = SAMPLES[16_000:][:samples]
    heard = hear(network, clip)
    mel = torch.from_numpy(network.log_mel(clip))
    saliency = Saliency(lambda mels: probabilities(mels).amax(1)).attribute(mel[None].requires_grad_())
    assert heard.embedding == pytest.approx(dense["embedding"](pyramid(blocks(mel)[None]))[0].detach(), abs=1e-4)
    assert heard.saliency == pytest.approx(float(saliency.sum()), rel=0.01)
    for frames, ours in zip(segment_frames(heard.segment_starts_s, len(mel)), heard.segment_probabilities, strict=True):
        assert ours == pytest.approx(probabilities(mel[frames][None])[0].detach(), abs=1e-5)


def test_algorithm_1_spares_the_most_salient():
    examples = [Example(str(k), str(k), None, k, np.zeros((42, 128)), np.arange(42.0)) for k in (0, 1)]
    rows, labels = draw_windows(examples, 42, Recipe("paper"), steps=3, rng=np.random.default_rng(0))
    assert augmentation_for(42) == (8, 4, 6, 21, 15)
    assert ((rows == PERTURBED).sum(2) == 6).all()
    assert not (rows[..., 21:] == PERTURBED).any()
    assert labels.mean() == pytest.approx(8 / 12)


def test_segments_advance_by_their_class():
    assert [segment_class([Span("UW", 0.2, 0.3)], start) for start in (0, 0.04, 0.23)] == [5, 4, 5]
    starts = vowel_dependent_starts(AlignedClip(np.zeros(8000), [Span("AA", 0, 0.15)]))
    assert starts == pytest.approx([0, 0.075, 0.2])
    assert mcnemar_p(np.ones(5, bool), np.zeros(5, bool)) == pytest.approx(2 / 32)


class _RunsCode:
    def __reduce__(self):
        return print, ("ran",)


def test_checkpoints_load_as_weights_only(tmp_path, capsys):
    torch.save({"bn3.running_var": _RunsCode()}, tmp_path / "vowel_CNN.pth")
    with pytest.raises(VowelscopeError, match="not one of the released"):
        load_bundle(tmp_path / "vowel_CNN.pth")
    assert "ran" not in capsys.readouterr().out
