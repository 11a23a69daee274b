"""The public functions that train, evaluate and audit models on a labelled study."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.tables import column_key
from vowelscope.research.auditing import audit_result
from vowelscope.research.model_training import train_and_record
from vowelscope.research.perturbation import perturbation_result
from vowelscope.research.preparation import (
    design_sample,
    examples_for,
    plan_for,
    with_vowel_encoder,
)
from vowelscope.research.results import (
    Design,
)
from vowelscope.study.store import Study
from vowelscope.training.cross_validation import Plan
from vowelscope.training.examples import Example


def evaluate(
    study: Study,
    *,
    target: str = Design.target,
    sizes: Sequence[int] | None = None,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
    leave_out: str | None = None,
    features: Literal["embedding", "whisper"] = Design.features,
    not_confounds: Sequence[str] = (),
    shuffle_labels: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Cross-validates a recipe by person, and records the result in the study.

    Args:
        study: A labelled study.
        target: `depression`, a label column of two groups, or `sex` as a control.
        sizes: Window sizes, from 2 to 200. By default 10, 21 and 42; for Whisper, the most up to 10 that all fill.
        recipe: `stable` is balanced over sex and label, with sex removed. `paper` is Algorithm 1.
        perturb: Algorithm 1's perturbation, or p = 0.
        split: `official` trains on the people whose `split` is train, and tests on dev.
        folds: How many.
        seeds: Networks in each fold.
        seed: Of the folds, the first network and the intervals.
        leave_out: A column such as `site`, each of whose groups is then a fold.
        features: `embedding` is the paper's CNN on vowel embeddings. `whisper` is a linear head on Whisper's encoder,
            for which `recipe`, `perturb` and `seeds` do not apply.
        not_confounds: Label columns that measure the outcome. All others are checked as confounds.
        shuffle_labels: A control, in which there is nothing to find. Labels are shuffled by person.
        progress: Called with the stage and the share that is done.

    Returns:
        `sizes` and `same_people`, each with a report per window size; `differences`, `classes`, `settings`
        and the `account` of who took part.

    Raises:
        VowelscopeError: If a setting is impossible, or the study has too few people in a class.
    """
    design = Design(
        target=target,
        sizes=sizes,
        recipe=recipe,
        perturb=perturb,
        split=split,
        folds=folds,
        seeds=seeds,
        seed=seed,
        leave_out=leave_out,
        features=features,
        not_confounds=not_confounds,
        shuffle_labels=shuffle_labels,
    )
    _, result = train_and_record(study, design, progress)
    return result


def train(
    study: Study,
    output: str | Path | None = None,
    *,
    target: str = Design.target,
    sizes: Sequence[int] | None = None,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
    leave_out: str | None = None,
    features: Literal["embedding", "whisper"] = Design.features,
    not_confounds: Sequence[str] = (),
    progress: Progress = silent,
) -> Path:
    """Cross-validates as `evaluate` does, whose keywords these are, and keeps the folds' networks as a model.

    Args:
        study: A labelled study.
        output: A new folder for the model. By default it is kept inside the study.

    Returns:
        The model's folder, for `use_model`.

    Raises:
        VowelscopeError: As `evaluate`; and if the target is sex, or `output` is not empty.
    """
    if column_key(target) in ("sex", "gender"):
        raise VowelscopeError("Sex and shuffled labels are only controls, and make no model; use `evaluate`.")
    folder = Path(output) if output else None
    if folder and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise VowelscopeError(f"{folder} is not empty; give a new folder for the model.")
    design = Design(
        target=target,
        sizes=sizes,
        recipe=recipe,
        perturb=perturb,
        split=split,
        folds=folds,
        seeds=seeds,
        seed=seed,
        leave_out=leave_out,
        features=features,
        not_confounds=not_confounds,
    )
    bundle, _ = train_and_record(study, design, progress)
    if folder is None:
        return study.models.keep(bundle)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    bundle.write(folder)
    return folder


def compare_perturbation(
    study: Study,
    *,
    target: str = Design.target,
    sizes: Sequence[int] | None = None,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
    leave_out: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """The paper's ablation: Algorithm 1's perturbation against p = 0, on the same folds and seeds.

    The keywords are those of `evaluate`. Both values of `perturb` are run.

    Returns:
        `rows`, one for each window size and metric, and `settings`.

    Raises:
        VowelscopeError: As `evaluate`.
    """
    design = Design(
        target=target,
        sizes=sizes,
        recipe=recipe,
        perturb=perturb,
        split=split,
        folds=folds,
        seeds=seeds,
        seed=seed,
        leave_out=leave_out,
    )
    return perturbation_result(study, design, progress)


def audit(
    study: Study,
    model: str | Path | None = None,
    *,
    not_confounds: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Tests a model against seeds, window shifts, gain, chance, sex and confounds, on labelled people it never saw.

    Args:
        study: A labelled study.
        model: `paper`, `sex-removed`, `released` or a folder. By default, the study's.
        not_confounds: Label columns that measure the outcome. All others are checked, and the recording conditions.
        seed: Of the intervals and the shuffles.
        progress: Called with the stage and the share that is done.

    Returns:
        `sizes`, with the checks of each window size; `sex_only_auc`, `embedding_sex_auc`, `gain_speech`, `settings`.

    Raises:
        VowelscopeError: If there is no such model, or the study lacks people of both classes who are new to it.
    """
    return audit_result(study, model, not_confounds, seed, progress)


def prepare(study: Study, design: Design) -> tuple[list[Example], Plan, list[str]]:
    """For the CNN: the examples, how to cross-validate them, and the two classes' names."""
    sample, classes, design = design_sample(study, design)
    return examples_for(study, sample, with_vowel_encoder(study), silent), plan_for(sample, design), classes
