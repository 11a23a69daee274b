"""Trains, evaluates and audits the depression CNN on a labelled study."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import Progress, part, silent
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.networks.card import Recipe
from vowelscope.research.results import (
    AuditResult,
    Design,
    EvaluationResult,
    PerturbationResult,
    PerturbationRow,
    recorded,
)
from vowelscope.study import cohort
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.rescoring import heard_by, identity_of
from vowelscope.study.store import Study
from vowelscope.training import audit as audits
from vowelscope.training.assessment import assess, paired_differences
from vowelscope.training.cross_validation import Plan, cross_validate, people_of, train_bundle
from vowelscope.training.examples import Example, folds_by_person, official_folds

SIZE_RANGE = (2, 200)
_FEWEST_PEOPLE_PER_CLASS = 3


def evaluate(
    study: Study,
    *,
    target: str = Design.target,
    sizes: Sequence[int] = Design.sizes,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
    shuffle_labels: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Cross-validates a recipe by person, and records the result in the study.

    Args:
        study: A labelled study.
        target: `depression`, a label column of two groups, or `sex` as a control.
        sizes: Window sizes, from 2 to 200.
        recipe: `stable` is balanced over sex and label, with sex removed. `paper` is Algorithm 1.
        perturb: Algorithm 1's perturbation, or p = 0.
        split: `official` trains on the people whose `split` is train, and tests on dev.
        folds: How many.
        seeds: Networks in each fold.
        seed: Of the folds, the first network and the intervals.
        shuffle_labels: A control, in which there is nothing to find.
        progress: Called with the stage and the share that is done.

    Returns:
        `sizes` and `same_people`, each with a report per window size; `differences`, `classes` and `settings`.

    Raises:
        VowelscopeError: If a setting is impossible, or the study has too few people in a class.
    """
    design = Design(target, sizes, recipe, perturb, split, folds, seeds, seed, shuffle_labels)
    _, result = _train(study, design, progress)
    return result


def train(
    study: Study,
    output: str | Path | None = None,
    *,
    target: str = Design.target,
    sizes: Sequence[int] = Design.sizes,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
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
    if target == "sex":
        raise VowelscopeError("Sex and shuffled labels are only controls, and make no model; use `evaluate`.")
    folder = Path(output) if output else None
    if folder and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise VowelscopeError(f"{folder} is not empty; give a new folder for the model.")
    bundle, _ = _train(study, Design(target, sizes, recipe, perturb, split, folds, seeds, seed), progress)
    if folder is None:
        return study.models.keep(bundle)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    bundle.write(folder)
    return folder


def compare_perturbation(
    study: Study,
    *,
    target: str = Design.target,
    sizes: Sequence[int] = Design.sizes,
    recipe: Literal["stable", "paper"] = Design.recipe,
    perturb: bool = Design.perturb,
    split: Literal["folds", "official"] = Design.split,
    folds: int = Design.folds,
    seeds: int = Design.seeds,
    seed: int = Design.seed,
    progress: Progress = silent,
) -> dict[str, Any]:
    """The paper's ablation: Algorithm 1's perturbation against p = 0, on the same folds and seeds.

    The keywords are those of `evaluate`. Both values of `perturb` are run.

    Returns:
        `rows`, one for each window size and metric, and `settings`.

    Raises:
        VowelscopeError: As `evaluate`.
    """
    design = Design(target, sizes, recipe, perturb, split, folds, seeds, seed)
    contents = study.contents_digest()
    examples, plan, _ = prepare(study, design)
    runs = {}
    for index, (name, perturbs) in enumerate({"p = 0": False, "perturbed": True}.items()):
        variant = plan._replace(recipe=replace(plan.recipe, perturb=perturbs))
        runs[name] = cross_validate(examples, variant, part(progress, index, 2)).scores

    rows = []
    for n in runs["perturbed"]:
        scored = np.isfinite(runs["perturbed"][n]).all(1)
        people = people_of(examples)[scored]
        by_seed = {name: scores[n][scored] for name, scores in runs.items()}
        unperturbed, perturbed = (assess(people, scores, seed=seed) for scores in by_seed.values())
        means = {name: scores.mean(1) for name, scores in by_seed.items()}
        for difference in paired_differences(people, means, seed=seed):
            row = PerturbationRow(
                n=n,
                unperturbed=getattr(unperturbed, difference.metric),
                perturbed=getattr(perturbed, difference.metric),
                **vars(difference),
            )
            rows.append(row)
    return recorded(study, "perturbation", PerturbationResult(rows=rows, settings=asdict(design)), contents)


def audit(
    study: Study, model: str | Path | None = None, *, seed: int = 0, progress: Progress = silent
) -> dict[str, Any]:
    """Tests a model against seeds, window shifts, gain, chance and sex, on the labelled people it never saw.

    Args:
        study: A labelled study.
        model: `paper`, `sex-removed`, `released` or a folder. By default, the study's.
        seed: Of the intervals and the shuffles.
        progress: Called with the stage and the share that is done.

    Returns:
        `sizes`, with the checks of each window size; `sex_only_auc`, `embedding_sex_auc`, `gain_speech`, `settings`.

    Raises:
        VowelscopeError: If there is no such model, or the study lacks people of both classes who are new to it.
    """
    bundle = load_bundle(model or study.model)
    contents = study.contents_digest()
    examples, _ = labelled_examples(study, bundle.card.target, bundle)
    speech = _speech_for_gain(study, bundle.card.sizes)
    found = audits.audit(bundle, examples, speech, seed=seed, progress=progress)
    if not found.sizes:
        raise VowelscopeError(
            "No recordings of both classes are long enough and new to this model; audit it on other people."
        )
    result = AuditResult(**vars(found), settings={"model": bundle.card.id, "name": bundle.card.name, "seed": seed})
    return recorded(study, "audit", result, contents)


def prepare(study: Study, design: Design) -> tuple[list[Example], Plan, list[str]]:
    """The examples, how to cross-validate them, and the two classes' names."""
    _check(design)
    examples, classes = labelled_examples(study, design.target, _with_vowel_encoder(study))
    if design.shuffle_labels:
        shuffled = np.random.default_rng(design.seed).permutation([example.label for example in examples])
        examples = [replace(example, label=int(label)) for example, label in zip(examples, shuffled, strict=True)]
    if design.split == "official":
        folds = official_folds(examples)
        examples = [example for example in examples if example.split in ("train", "dev")]
    else:
        persons = [example.person for example in examples]
        strata = [(example.label, example.sex) for example in examples]
        folds = folds_by_person(persons, strata, count=min(design.folds, len(set(persons))), seed=design.seed)
    plan = Plan(
        recipe=Recipe(design.recipe, design.perturb, remove_sex=design.recipe == "stable" and design.target != "sex"),
        sizes=sorted(set(design.sizes)),
        seeds=range(design.seed, design.seed + design.seeds),
        folds=folds,
    )
    return examples, plan, classes


def labelled_examples(study: Study, target: str, bundle: Bundle) -> tuple[list[Example], list[str]]:
    """With embeddings that this model's encoder gives."""
    people, classes = cohort.labelled(cohort.speakers(study), target)
    if people.groupby("label")["person"].nunique().min() < _FEWEST_PEOPLE_PER_CLASS:
        raise VowelscopeError(
            f"The study has fewer than {_FEWEST_PEOPLE_PER_CLASS} people in one class; label more recordings."
        )
    records = [study.record(recording) for recording in people["id"]]
    refuse_shared_sound(study, records)
    examples = []
    for record, label in zip(records, people["label"], strict=True):
        analysis = heard_by(study, record, study.load(record), bundle)
        example = Example(
            id=record.id,
            person=record.person.code,
            sex=record.person.sex,
            label=label,
            embeddings=analysis.embeddings[analysis.kept],
            saliency=analysis.utterances["saliency"].to_numpy()[analysis.kept],
            split=record.labels.columns.get("split"),
            identity=identity_of(study, record),
        )
        examples.append(example)
    return examples, classes


def _train(study: Study, design: Design, progress: Progress) -> tuple[Bundle, dict[str, Any]]:
    contents = study.contents_digest()
    examples, plan, classes = prepare(study, design)
    about = {
        "Data": f"{len(examples)} recordings of {len(plan.folds)} people in the user's study, "
        f"labelled by {design.target}.",
        "Recipe": ", ".join(f"{name} = {value}" for name, value in asdict(design).items()),
        "Limits": "Its evaluation holds only for people and recordings like those. It is not a medical device.",
    }
    name = f"{design.recipe.capitalize()} recipe for {design.target}, n = {', '.join(map(str, plan.sizes))}"
    encoder = _with_vowel_encoder(study).encoder
    bundle = train_bundle(
        examples, plan, encoder, name=name, target=design.target, classes=classes, about=about, progress=progress
    )
    found = bundle.card.evaluation
    if not found.sizes:
        raise VowelscopeError("The people held out for testing are all of one class; add recordings, or use folds.")
    result = EvaluationResult(
        sizes=found.sizes,
        same_people=found.same_people,
        differences=found.differences,
        classes=classes,
        settings=asdict(design),
    )
    return bundle, recorded(study, "evaluation", result, contents)


def _check(design: Design) -> None:
    low, high = SIZE_RANGE
    sizes_possible = design.sizes and all(low <= n <= high for n in design.sizes)
    if not sizes_possible or design.folds < 2 or design.seeds < 1:
        raise VowelscopeError(
            f"These settings cannot be trained; use window sizes from {low} to {high}, "
            "two folds or more, and a seed or more."
        )
    if design.recipe not in ("stable", "paper") or design.split not in ("folds", "official"):
        raise VowelscopeError(
            "These settings cannot be trained; use recipe stable or paper, and split folds or official."
        )


def _with_vowel_encoder(study: Study) -> Bundle:
    """The depression CNN reads a vowel CNN's embeddings: the study's own, or else the bundled one's."""
    bundle = load_bundle(study.model)
    return bundle if bundle.encoder is bundle.vowel else load_bundle()


def _speech_for_gain(study: Study, sizes: Sequence[int]) -> audits.Speech:
    """Of the study's recording with the most utterances; of the demo's where none fills the smallest window."""
    demo = "the demo's synthetic speech"
    own = demo if study.read_only else "this study's speech"
    for source, description in ((study, own), (Study(DEMO_STUDY), demo)):
        speakers = cohort.speakers(source)
        counts = speakers["utterances"][speakers["has_audio"] & (speakers["utterances"] >= min(sizes))]
        if len(counts):
            record = source.record(counts.idxmax())
            analysis = source.load(record)
            turns = analysis.utterances["turn"].iloc[analysis.kept[: max(sizes)]]
            return audits.Speech([decode(clip) for clip in source.clips(record, turns)], description)
    return audits.Speech([], "")
