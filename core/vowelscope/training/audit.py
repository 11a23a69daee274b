"""What else could explain a model's scores: seeds, where windows start, chance, sex and volume."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from vowelscope.audio.samples import MODEL_LEVEL_DBFS, gain_to_level
from vowelscope.common.progress import Progress, silent
from vowelscope.explain.saliency import embed
from vowelscope.networks.bundle import Bundle
from vowelscope.stats.intervals import person_weights
from vowelscope.stats.metrics import auc, macro_f1
from vowelscope.training.assessment import THRESHOLD, assess
from vowelscope.training.cross_validation import people_of
from vowelscope.training.examples import Example, folds_by_person

SHIFTS = (0, 5, 10, 21)
_PERMUTATIONS = 2000
_GAINS_DB = (-12, 12)


def audit(
    bundle: Bundle,
    examples: Sequence[Example],
    clips: Sequence[np.ndarray],
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Each person is scored by members that never saw them. `clips` are one recording's, for the test of gain."""
    sizes = {}
    for index, n in enumerate(bundle.card.sizes):
        progress(f"Auditing n = {n}", index / len(bundle.card.sizes))
        scored = [e for e in examples if len(e.embeddings) >= n and _members(bundle, e)]
        if len({example.label for example in scored}) == 2:
            sizes[str(n)] = _audit_size(bundle, scored, n, seed) | {"gain": _gain(bundle, clips, n)}
    return {
        "sizes": sizes,
        "sex_only_auc": _sex_only_auc(examples),
        "embedding_sex_auc": _embedding_sex_auc(examples, seed),
    }


def _members(bundle: Bundle, example: Example) -> list[int]:
    return bundle.card.members_for(example.identity)


def _audit_size(bundle: Bundle, examples: Sequence[Example], n: int, seed: int) -> dict[str, Any]:
    windows = []  # of each example: (seeds, a window at every utterance)
    for example in examples:
        by_member = (
            bundle.depression[n]
            .members(_members(bundle, example))
            .window_scores(torch.from_numpy(example.embeddings)[None])
        )
        windows.append(by_member.view(-1, len(bundle.card.seeds), by_member.shape[2]).mean(0).numpy())
    by_seed = {
        shift: np.array([w[:, min(shift, w.shape[1] - 1) :: bundle.step(n)].mean(1) for w in windows])
        for shift in SHIFTS
    }
    people, scores = people_of(examples), by_seed[0].mean(1)
    truth, weights = people["label"].to_numpy() == 1, person_weights(people["person"].to_numpy(str), resamples=0)[0]
    shifts = [
        {
            "utterances": shift,
            "auc": float(auc(truth, s.mean(1), weights)),
            "largest_move": float(np.abs(s.mean(1) - scores).max()),
        }
        | {"macro_f1": float(macro_f1(truth, s.mean(1) > THRESHOLD, weights))}
        for shift, s in by_seed.items()
    ]
    report = assess(people, by_seed[0], seed=seed)
    kept = {name: report[name] for name in ("auc", "auc_ci", "people", "seeds", "by_sex", "sex_auc", "validated")}
    by_person = people.assign(score=scores).groupby(["person", "label"], as_index=False)["score"].mean()
    return kept | {
        "shifts": shifts,
        "null": _permutation_null(by_person["label"].to_numpy(), by_person["score"].to_numpy(), seed),
    }


def _permutation_null(labels: np.ndarray, scores: np.ndarray, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    null = np.array([auc(rng.permutation(labels), scores) for _ in range(_PERMUTATIONS)])
    p_value = (1 + (null >= auc(labels, scores)).sum()) / (1 + _PERMUTATIONS)
    return {"p": float(p_value), "range": np.quantile(null, [0.025, 0.975]).tolist()}


def _gain(bundle: Bundle, clips: Sequence[np.ndarray], n: int) -> dict[str, float] | None:
    """How far 24 dB moves a score: with the levelling that every analysis does, and without it."""
    if len(clips) < n:
        return None

    def score(level_dbfs: float, levelled: bool) -> float:
        recorded = [clip * gain_to_level(clips, level_dbfs) for clip in clips]
        gain = gain_to_level(recorded) if levelled else 1.0
        embeddings = torch.from_numpy(np.array([embed(bundle.vowel, clip * gain) for clip in recorded]))
        return float(bundle.depression[n].window_scores(embeddings[None])[..., :: bundle.step(n)].mean())

    quiet, loud = (MODEL_LEVEL_DBFS + gain for gain in _GAINS_DB)
    return {name: abs(score(loud, on) - score(quiet, on)) for name, on in (("levelled", True), ("unlevelled", False))}


def _sex_only_auc(examples: Sequence[Example]) -> float | None:
    """Of calling the sex with more positives positive."""
    known = [example for example in examples if example.sex]
    value = float(auc(np.array([e.label for e in known]), np.array([e.sex == "female" for e in known], float)))
    return max(value, 1 - value) if np.isfinite(value) else None


def _embedding_sex_auc(examples: Sequence[Example], seed: int) -> float | None:
    known = [example for example in examples if example.sex]
    women = np.array([example.sex == "female" for example in known])
    if min(len({e.person for e in known if e.sex == sex}) for sex in ("female", "male")) < 3:
        return None
    folds = folds_by_person([e.person for e in known], women.tolist(), count=5, seed=seed)
    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    means, split = np.array([e.embeddings.mean(0) for e in known]), PredefinedSplit([folds[e.person] for e in known])
    return float(auc(women, cross_val_predict(classifier, means, women, cv=split, method="decision_function")))
