"""Checks that the attributions describe the model, and not just the input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import spearmanr

from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.evidence import Faithfulness
from vowelscope.training.stacked_cnn import StackedCNN

_REMOVED_SHARE = 0.1
_RANDOM_DRAWS = 20
_COMPLETE_WITHIN = 0.02


@dataclass(frozen=True)
class Check:
    """Of one recording's contributions."""

    difference: float  # the score less the baseline's
    gap: float  # between that and their sum
    move_without_top: float  # of the score, without the tenth of the utterances that raise it most
    move_without_random: float
    agreement_with_occlusion: float  # a rank correlation
    agreement_with_random_weights: float


def check_attributions(ensemble: Ensemble, embeddings: np.ndarray, baseline: np.ndarray, *, seed: int = 0) -> Check:
    """Of an ensemble of depression CNNs."""
    score = ensemble.score(embeddings)
    count = min(round(_REMOVED_SHARE * len(embeddings)), len(embeddings) - ensemble.n)

    def move_without(ranking: np.ndarray) -> float:
        return abs(score - ensemble.score(np.delete(embeddings, ranking[:count], 0)))

    rng = np.random.default_rng(seed)
    random_moves = [move_without(rng.permutation(len(embeddings))) for _ in range(_RANDOM_DRAWS)]
    starts = range(seed, seed + len(ensemble.head))
    untrained = replace(ensemble, head=StackedCNN(ensemble.n, starts).export())

    contributions = integrated_gradients(ensemble, embeddings, baseline).mean(0)
    by_occlusion = occlusion(ensemble, embeddings, baseline).mean(0)
    by_random_weights = integrated_gradients(untrained, embeddings, baseline).mean(0)
    difference = score - ensemble.score(np.tile(baseline, (ensemble.n, 1)))
    return Check(
        difference=difference,
        gap=abs(float(contributions.sum()) - difference),
        move_without_top=move_without((-contributions).argsort()),
        move_without_random=float(np.mean(random_moves)),
        agreement_with_occlusion=float(spearmanr(contributions, by_occlusion).statistic),
        agreement_with_random_weights=float(spearmanr(contributions, by_random_weights).statistic),
    )


def summarise(checks: Sequence[Check]) -> Faithfulness:
    incomplete = [check.gap for check in checks if check.gap > _COMPLETE_WITHIN * abs(check.difference)]
    return Faithfulness(
        people=len(checks),
        people_complete_within_2_percent=len(checks) - len(incomplete),
        largest_gap_of_the_others=max(incomplete, default=np.nan),
        people_where_top_moves_more=sum(check.move_without_top > check.move_without_random for check in checks),
        move_without_top=float(np.mean([check.move_without_top for check in checks])),
        move_without_random=float(np.mean([check.move_without_random for check in checks])),
        agreement_with_occlusion=float(np.nanmean([check.agreement_with_occlusion for check in checks])),
        agreement_with_random_weights=float(np.nanmean([check.agreement_with_random_weights for check in checks])),
    )
