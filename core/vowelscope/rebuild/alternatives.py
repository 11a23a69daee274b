"""A bounded try at beating the paper. Every choice that a candidate makes is made inside its training folds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from vowelscope.common.progress import Progress, part
from vowelscope.training.assessment import assess, paired_differences
from vowelscope.training.cross_validation import Plan, cross_validate, people_of
from vowelscope.training.examples import Example
from vowelscope.training.recipes import Recipe
from vowelscope.training.sex_removal import sex_eraser

type Features = Callable[[Sequence[Example]], np.ndarray]  # of every example, given those that it may learn from

_CNNS = {
    "Stable recipe": Recipe(remove_sex=False),
    "Stable recipe, sex removed": Recipe(remove_sex=True),
    "Paper's recipe": Recipe("paper", remove_sex=False),
    "Paper's recipe, p = 0": Recipe("paper", perturb=False, remove_sex=False),
}


def compare_alternatives(
    examples: Sequence[Example], phq: np.ndarray, frames: Sequence[np.ndarray], plan: Plan, progress: Progress
) -> list[dict[str, Any]]:
    """Each candidate's AUC, its paired difference from the stable recipe's, and how well it tells sex."""
    cnns = {
        name: cross_validate(examples, plan._replace(recipe=recipe), part(progress, index, len(_CNNS), f"{name}: "))[1]
        for index, (name, recipe) in enumerate(_CNNS.items())
    }
    rows, people = [], people_of(examples)
    heads = _linear_heads(examples, phq, frames, plan.folds)
    for n in plan.sizes:
        candidates = {name: scores[n] for name, scores in cnns.items()} | (heads if n == max(plan.sizes) else {})
        paired = paired_differences(
            people, {name: s.mean(1) for name, s in candidates.items()}, against="Stable recipe"
        )
        gains = {row["second"]: row for row in paired if row["metric"] == "auc"}
        for name, scores in candidates.items():
            report = assess(people, scores)
            rows.append(
                {"candidate": name, "n": n if name in cnns else None, "gain_ci": gains.get(name, {}).get("ci")}
                | {key: report[key] for key in ("auc", "auc_ci", "macro_f1", "sex_auc")}
            )
    return rows


def _linear_heads(
    examples: Sequence[Example], phq: np.ndarray, frames: Sequence[np.ndarray], folds: Mapping[str, int]
) -> dict[str, np.ndarray]:
    means = np.array([example.embeddings.mean(0) for example in examples])
    pooled = np.hstack([means, [example.embeddings.std(0) for example in examples]])
    timing = np.log([[len(f), f.sum(), f.std(), *np.quantile(f, [0.1, 0.5, 0.9])] for f in frames])
    candidates: dict[str, tuple[Features, bool]] = {
        "Linear head on the mean embedding": (lambda _: means, False),
        "Linear head, sex removed": (lambda training: means @ sex_eraser(training)[0], False),
        "Linear head on mean and SD": (lambda _: pooled, False),
        "Timing of utterances alone": (lambda _: timing, False),
        "Regression on PHQ-8": (lambda _: means, True),
    }
    fold_of, labels = np.array([folds[e.person] for e in examples]), np.array([e.label for e in examples])
    scores = {name: np.zeros((len(examples), 1)) for name in candidates}
    for fold in np.unique(fold_of):
        training = fold_of != fold
        for name, (features, regression) in candidates.items():
            x = features([example for example, used in zip(examples, training, strict=True) if used])
            if regression:
                ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 4, 9))).fit(x[training], phq[training])
                predicted = 0.5 + (ridge.predict(x[~training]) - phq[training].mean()) / 24
            else:
                classifier = LogisticRegressionCV(
                    Cs=np.logspace(-4, 0, 5), l1_ratios=(0,), class_weight="balanced", scoring="roc_auc", max_iter=2000,
                    use_legacy_attributes=False,
                )  # fmt: skip
                predicted = (
                    make_pipeline(StandardScaler(), classifier)
                    .fit(x[training], labels[training])
                    .predict_proba(x[~training])[:, 1]
                )
            scores[name][~training, 0] = predicted
    return scores
