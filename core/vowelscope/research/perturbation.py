"""Feng & Chaspari's ablation: Algorithm 1's perturbation against p = 0."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from vowelscope.common.progress import Progress, part
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.preparation import (
    design_sample,
    examples_for,
    plan_for,
    with_vowel_encoder,
)
from vowelscope.research.results import (
    Design,
    PerturbationResult,
    PerturbationRow,
)
from vowelscope.study.store import Study
from vowelscope.training.assessment import assess, paired_differences, people_per_class
from vowelscope.training.cross_validation import cross_validate, people_of

_NOT_OF_PERTURBATION = ("features", "not_confounds")


def perturbation_result(study: Study, design: Design, progress: Progress) -> dict[str, Any]:
    """Both are trained on the same folds and seeds. The result is recorded in the study."""
    sample, classes, design = design_sample(study, design)
    examples = examples_for(study, sample, with_vowel_encoder(study), progress)
    plan = plan_for(sample, design)
    runs = {}
    for index, (name, perturbs) in enumerate({"p = 0": False, "perturbed": True}.items()):
        variant = plan._replace(recipe=replace(plan.recipe, perturb=perturbs))
        runs[name] = cross_validate(examples, variant, part(progress, index, 2)).scores

    rows = []
    per_class = {}
    for n in runs["perturbed"]:
        scored = np.isfinite(runs["perturbed"][n]).all(1)
        people = people_of(examples)[scored]
        per_class[n] = people_per_class(people)
        by_seed = {name: scores[n][scored] for name, scores in runs.items()}
        unperturbed, perturbed = (assess(people, scores, seed=design.seed) for scores in by_seed.values())
        means = {name: scores.mean(1) for name, scores in by_seed.items()}
        for difference in paired_differences(people, means, seed=design.seed):
            row = PerturbationRow(
                n=n,
                unperturbed=getattr(unperturbed, difference.metric),
                perturbed=getattr(perturbed, difference.metric),
                **vars(difference),
            )
            rows.append(row)
    result = PerturbationResult(
        classes=classes,
        rows=rows,
        settings={name: value for name, value in asdict(design).items() if name not in _NOT_OF_PERTURBATION},
        per_class=per_class,
        untested=[n for n in plan.sizes if n not in per_class],
        account=Account.of(sample),
    )
    systems = {f"{name}, n = {n}": scores.mean(1) for name, run in runs.items() for n, scores in run.items()}
    return keep_result(study, "perturbation", result, sample, prediction_table(sample, systems))
