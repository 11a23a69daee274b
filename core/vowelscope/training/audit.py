"""What else could explain a model's scores: seeds, where windows start, chance, sex and volume."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from vowelscope.audio.samples import MODEL_LEVEL_DBFS, gain_to_level
from vowelscope.common.progress import Progress, silent
from vowelscope.common.sex import SEXES
from vowelscope.networks.bundle import Bundle
from vowelscope.networks.evidence import Audit, GainMove, PermutationNull, Shift, SizeAudit, SizeEvidence
from vowelscope.stats.intervals import person_weights
from vowelscope.stats.metrics import auc, macro_f1
from vowelscope.training.assessment import THRESHOLD, assess
from vowelscope.training.cross_validation import people_of
from vowelscope.training.examples import Example, folds_by_person, shuffled_by_person

SHIFTS = (0, 5, 10, 21)
_PERMUTATIONS = 2000
_LEVELS_DBFS = (MODEL_LEVEL_DBFS - 12, MODEL_LEVEL_DBFS + 12)
_FEWEST_PEOPLE_PER_SEX = 3


class Speech(NamedTuple):
    """Utterances of one recording, to try the gain on."""

    clips: Sequence[np.ndarray]
    source: str  # completes "tried on …"


def audit(
    bundle: Bundle,
    examples: Sequence[Example],
    speech: Speech,
    *,
    columns: pd.DataFrame | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Audit:
    """Each person is scored by members that never saw them. `columns` are the examples' possible confounds."""
    gains = _gain_moves(bundle, speech.clips)
    sizes = {}
    for index, n in enumerate(bundle.card.sizes):
        progress(f"Auditing n = {n}", index / len(bundle.card.sizes))
        rows = [row for row, example in enumerate(examples) if _can_score(bundle, example, n)]
        scored = [examples[row] for row in rows]
        if len({example.label for example in scored}) == 2:
            own_columns = None if columns is None else columns.iloc[rows]
            sizes[n] = _audit_size(bundle, scored, own_columns, n, gains.get(n), seed)
    return Audit(
        sizes=sizes,
        sex_only_auc=_sex_only_auc(examples),
        embedding_sex_auc=_embedding_sex_auc(examples, seed),
        untested=[n for n in bundle.card.sizes if n not in sizes],
        gain_speech=speech.source,
    )


def unseen_scores(bundle: Bundle, examples: Sequence[Example], n: int) -> np.ndarray:
    """NaN for an example that is too short, or that every member trained on."""
    scores = np.full(len(examples), np.nan)
    for row, example in enumerate(examples):
        if _can_score(bundle, example, n):
            scores[row] = bundle.ensemble(n, bundle.card.members_for(example.identity)).score(example.embeddings)
    return scores


def _can_score(bundle: Bundle, example: Example, n: int) -> bool:
    return len(example.embeddings) >= n and bool(bundle.card.members_for(example.identity))


def _audit_size(
    bundle: Bundle, examples: Sequence[Example], columns: pd.DataFrame | None, n: int, gain: GainMove | None, seed: int
) -> SizeAudit:
    people = people_of(examples)
    truth = people["label"].to_numpy() == 1
    weights = person_weights(people["person"].to_numpy(str), resamples=0)[0]
    shifted = np.stack([_shifted_scores(bundle, example, n) for example in examples], 1)
    by_seed = shifted[0]
    scores = by_seed.mean(1)

    shifts = [
        Shift(
            utterances=dropped,
            auc=float(auc(truth, moved, weights)),
            macro_f1=float(macro_f1(truth, moved > THRESHOLD, weights)),
            largest_move=float(np.abs(moved - scores).max()),
        )
        for dropped, moved in zip(SHIFTS, shifted.mean(2), strict=True)
    ]
    null = _permutation_null(pd.factorize(people["person"])[0], truth, scores, weights, seed)
    report = assess(people, by_seed, columns=columns, seed=seed)
    shared = {field.name: getattr(report, field.name) for field in fields(SizeEvidence)}
    return SizeAudit(**shared, shifts=shifts, null=null, gain=gain)


def _shifted_scores(bundle: Bundle, example: Example, n: int) -> np.ndarray:
    """(shifts, seeds). A short recording is shifted only as far as leaves one window."""
    ensemble = bundle.ensemble(n, bundle.card.members_for(example.identity))
    latest_start = len(example.embeddings) - n
    starts = [min(shift, latest_start) for shift in SHIFTS]
    return np.array([ensemble.by_seed(example.embeddings[start:]).mean(1) for start in starts])


def _permutation_null(
    persons: np.ndarray, labels: np.ndarray, scores: np.ndarray, weights: np.ndarray, seed: int
) -> PermutationNull:
    rng = np.random.default_rng(seed)
    null = np.array([auc(shuffled_by_person(persons, labels, rng), scores, weights) for _ in range(_PERMUTATIONS)])
    as_good = (null >= auc(labels, scores, weights)).sum()
    p_value = (1 + as_good) / (1 + _PERMUTATIONS)
    return PermutationNull(p=float(p_value), range=np.quantile(null, [0.025, 0.975]).tolist())


def _gain_moves(bundle: Bundle, clips: Sequence[np.ndarray]) -> dict[int, GainMove]:
    """For each size that the clips fill."""

    def embeddings(level_dbfs: float, *, levelled: bool) -> np.ndarray:
        recording_gain = gain_to_level(clips, level_dbfs)
        recorded = [clip * recording_gain for clip in clips]
        gain = gain_to_level(recorded) if levelled else 1.0
        return np.array([bundle.encoder.encode(clip * gain) for clip in recorded])

    def move(n: int, quiet: np.ndarray, loud: np.ndarray) -> float:
        ensemble = bundle.ensemble(n)
        return abs(ensemble.score(loud) - ensemble.score(quiet))

    sizes = [n for n in bundle.card.sizes if n <= len(clips)]
    if not sizes:
        return {}
    levelled = [embeddings(level, levelled=True) for level in _LEVELS_DBFS]
    unlevelled = [embeddings(level, levelled=False) for level in _LEVELS_DBFS]
    return {n: GainMove(levelled=move(n, *levelled), unlevelled=move(n, *unlevelled)) for n in sizes}


def _sex_only_auc(examples: Sequence[Example]) -> float:
    known = [example for example in examples if example.sex]
    labels = np.array([example.label for example in known])
    women = np.array([example.sex == "female" for example in known], float)
    return 0.5 + abs(float(auc(labels, women)) - 0.5)


def _embedding_sex_auc(examples: Sequence[Example], seed: int) -> float:
    known = [example for example in examples if example.sex]
    people_per_sex = [len({example.person for example in known if example.sex == sex}) for sex in SEXES]
    if min(people_per_sex) < _FEWEST_PEOPLE_PER_SEX:
        return np.nan
    persons = [example.person for example in known]
    women = np.array([example.sex == "female" for example in known])
    means = np.array([example.embeddings.mean(0) for example in known])
    folds = folds_by_person(persons, women.tolist(), count=5, seed=seed)
    split = PredefinedSplit([folds[person] for person in persons])
    classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    decisions = cross_val_predict(classifier, means, women, cv=split, method="decision_function")
    return float(auc(women, decisions))
