"""A bounded try at beating the paper. Every choice that a candidate makes is made inside its training folds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from vowelscope.common.progress import Progress, part
from vowelscope.networks.card import Recipe
from vowelscope.networks.evidence import Alternative
from vowelscope.training.assessment import assess, paired_differences
from vowelscope.training.cross_validation import Plan, cross_validate, people_of
from vowelscope.training.examples import Example
from vowelscope.training.sex_removal import sex_eraser

type Features = Callable[[Sequence[Example]], np.ndarray]  # of every example, given those that it may learn from
type Predict = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # from training x and y, for other x

_CNNS = {
    "Stable recipe": Recipe(remove_sex=False),
    "Stable recipe, sex removed": Recipe(remove_sex=True),
    "Paper's recipe": Recipe("paper", remove_sex=False),
    "Paper's recipe, p = 0": Recipe("paper", perturb=False, remove_sex=False),
}


def compare_alternatives(
    examples: Sequence[Example], phq: np.ndarray, frames: Sequence[np.ndarray], plan: Plan, progress: Progress
) -> list[Alternative]:
    """Each candidate's AUC, its paired difference from the stable recipe's, and how well it tells sex."""
    cnns = {}
    for index, (name, recipe) in enumerate(_CNNS.items()):
        this_one = part(progress, index, len(_CNNS), f"{name}: ")
        cnns[name] = cross_validate(examples, plan._replace(recipe=recipe), this_one).scores
    people = people_of(examples)
    rows = []
    for n in plan.sizes:
        candidates = {name: scores[n] for name, scores in cnns.items()}
        if n == max(plan.sizes):
            candidates |= _linear_heads(examples, phq, frames, plan.folds)
        means = {name: by_seed.mean(1) for name, by_seed in candidates.items()}
        paired = paired_differences(people, means, against="Stable recipe")
        gains = {row.second: row.ci for row in paired if row.metric == "auc"}
        for name, by_seed in candidates.items():
            report = assess(people, by_seed)
            row = Alternative(
                candidate=name,
                n=n if name in cnns else None,
                auc=report.auc,
                auc_ci=report.auc_ci,
                gain_ci=gains.get(name),
                macro_f1=report.macro_f1,
                sex_auc=report.sex_auc,
            )
            rows.append(row)
    return rows


def _linear_heads(
    examples: Sequence[Example], phq: np.ndarray, frames: Sequence[np.ndarray], folds: Mapping[str, int]
) -> dict[str, np.ndarray]:
    labels = np.array([example.label for example in examples])
    means = np.array([example.embeddings.mean(0) for example in examples])
    pooled = np.hstack([means, [example.embeddings.std(0) for example in examples]])
    timing = np.log([[len(f), f.sum(), f.std(), *np.quantile(f, [0.1, 0.5, 0.9])] for f in frames])
    candidates: dict[str, tuple[Features, Predict, np.ndarray]] = {
        "Linear head on the mean embedding": (lambda _: means, _classify, labels),
        "Linear head, sex removed": (lambda training: means @ sex_eraser(training)[0], _classify, labels),
        "Linear head on mean and SD": (lambda _: pooled, _classify, labels),
        "Timing of utterances alone": (lambda _: timing, _classify, labels),
        "Regression on PHQ-8": (lambda _: means, _regress, phq),
    }
    fold_of = np.array([folds[example.person] for example in examples])
    scores = {name: np.zeros((len(examples), 1)) for name in candidates}
    for fold in np.unique(fold_of):
        training = fold_of != fold
        seen = [example for example in examples if folds[example.person] != fold]
        for name, (features, predict, targets) in candidates.items():
            x = features(seen)
            scores[name][~training, 0] = predict(x[training], targets[training], x[~training])
    return scores


def _classify(x: np.ndarray, labels: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    classifier = LogisticRegressionCV(
        Cs=np.logspace(-4, 0, 5),
        l1_ratios=(0,),
        class_weight="balanced",
        scoring="roc_auc",
        max_iter=2000,
        use_legacy_attributes=False,
    )
    fitted = make_pipeline(StandardScaler(), classifier).fit(x, labels)
    return fitted.predict_proba(unseen)[:, 1]


def _regress(x: np.ndarray, phq: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """On the scale of a score, where 0.5 is the mean PHQ-8."""
    fitted = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 4, 9))).fit(x, phq)
    return 0.5 + (fitted.predict(unseen) - phq.mean()) / 24
