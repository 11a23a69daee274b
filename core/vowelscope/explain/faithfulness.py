"""Checks that the attributions describe the model, and not just the input."""

import numpy as np
import torch
from scipy.stats import spearmanr
from torch import Tensor

from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.networks.depression_cnn import DepressionCNN

_REMOVED_SHARE = 0.1
_RANDOM_DRAWS = 20


def faithfulness(
    network: DepressionCNN, embeddings: Tensor, baseline: Tensor, *, step: int, seed: int = 0
) -> dict[str, float]:
    def score(utterances: Tensor) -> float:
        return float(network.window_scores(utterances[None])[..., ::step].mean())

    def move_without(removed: np.ndarray) -> float:
        return abs(score(embeddings) - score(embeddings[np.delete(np.arange(len(embeddings)), removed)]))

    contributions, rng = integrated_gradients(network, embeddings, baseline, step=step), np.random.default_rng(seed)
    count = min(round(_REMOVED_SHARE * len(embeddings)), len(embeddings) - network.n)
    difference = score(embeddings) - score(baseline.expand_as(embeddings))
    untrained = DepressionCNN.random(network.n, [torch.Generator().manual_seed(seed + m) for m in range(len(network))])
    return {
        "completeness_error": abs(contributions.sum() / difference - 1),
        "completeness_gap": abs(contributions.sum() - difference),
        "move_without_top": move_without((-contributions).argsort()[:count]),
        "move_without_random": float(
            np.mean([move_without(rng.permutation(len(embeddings))[:count]) for _ in range(_RANDOM_DRAWS)])
        ),
        "agreement_with_occlusion": spearmanr(contributions, occlusion(network, embeddings, baseline, step=step))[0],
        "agreement_with_random_weights": spearmanr(
            contributions, integrated_gradients(untrained, embeddings, baseline, step=step)
        )[0],
    }
