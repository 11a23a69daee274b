"""Trains, evaluates and audits the depression CNN on a labelled study."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.plain_data import plain
from vowelscope.common.progress import Progress, part, silent
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.study import cohort
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.rescoring import heard_by, identity_of
from vowelscope.study.store import Study
from vowelscope.training import audit as audits
from vowelscope.training.assessment import assess, paired_differences
from vowelscope.training.cross_validation import Plan, cross_validate, people_of, train_bundle
from vowelscope.training.examples import Example, folds_by_person, official_folds
from vowelscope.training.recipes import Recipe

SIZE_RANGE = (2, 200)
_FEWEST_PEOPLE_PER_CLASS = 3


@dataclass(frozen=True)
class Design:
    """An experiment's settings, which are recorded with its result."""

    target: str = "depression"
    sizes: Sequence[int] = (10, 21, 42)
    recipe: Literal["stable", "paper"] = "stable"
    perturb: bool = True
    split: Literal["folds", "official"] = "folds"
    folds: int = 5
    seeds: int = 3
    seed: int = 0
    shuffle_labels: bool = False  # a control: there should be nothing to find


def evaluate(study: Study, *, progress: Progress = silent, **design: Any) -> dict[str, Any]:
    """Cross-validates a recipe by person. The keywords are those of `Design`."""
    return _train(study, Design(**design), progress)[1]


def train(study: Study, output: str | Path | None = None, *, progress: Progress = silent, **design: Any) -> Path:
    """As `evaluate`, and keeps the model in `output`, or in the study. Gives its folder."""
    settings = Design(**design)
    if settings.target == "sex" or settings.shuffle_labels:
        raise VowelscopeError("Sex and shuffled labels are only controls, and make no model; use `evaluate`.")
    if output and Path(output).exists() and (Path(output).is_file() or any(Path(output).iterdir())):
        raise VowelscopeError(f"{output} is not empty; give a new folder for the model.")
    bundle, _ = _train(study, settings, progress)
    if output is None:
        return study.models.keep(bundle)
    Path(output).mkdir(0o700, parents=True, exist_ok=True)
    bundle.write(Path(output))
    return Path(output)


def compare_perturbation(study: Study, *, progress: Progress = silent, **design: Any) -> dict[str, Any]:
    """The paper's ablation: Algorithm 1's perturbation against p = 0, on the same folds and seeds."""
    settings = Design(**design)
    contents = study.contents_digest()
    examples, plan, _ = _prepare(study, settings)
    runs = {
        name: cross_validate(
            examples, plan._replace(recipe=replace(plan.recipe, perturb=on)), part(progress, index, 2)
        )[1]
        for index, (name, on) in enumerate((("p = 0", False), ("perturbed", True)))
    }
    rows = []
    for n, scores in runs["perturbed"].items():
        scored = np.isfinite(scores).all(1)
        people = people_of(examples)[scored]
        reports = {name: assess(people, run[n][scored], seed=settings.seed) for name, run in runs.items()}
        for row in paired_differences(
            people, {name: run[n][scored].mean(1) for name, run in runs.items()}, seed=settings.seed
        ):
            rows.append({"n": n, **{name: report[row["metric"]] for name, report in reports.items()}, **row})
    return _recorded(study, "perturbation", contents, {"rows": rows, "settings": asdict(settings)})


def audit(
    study: Study, model: str | Path | None = None, *, seed: int = 0, progress: Progress = silent
) -> dict[str, Any]:
    """Of the study's model or any other, on the study's labelled recordings."""
    bundle = load_bundle(model or study.model)
    contents = study.contents_digest()
    examples, _ = _examples(study, bundle.card.target, bundle)
    result = audits.audit(bundle, examples, _some_speech(study, max(bundle.card.sizes)), seed=seed, progress=progress)
    if not result["sizes"]:
        raise VowelscopeError(
            "No recordings of both classes are long enough and new to this model; audit it on other people."
        )
    return _recorded(
        study,
        "audit",
        contents,
        result | {"settings": {"model": bundle.card.id, "name": bundle.card.name, "seed": seed}},
    )


def _train(study: Study, design: Design, progress: Progress) -> tuple[Bundle, dict[str, Any]]:
    contents = study.contents_digest()
    examples, plan, classes = _prepare(study, design)
    about = {
        "Data": f"{len(examples)} recordings of {len(plan.folds)} people in the user's study, "
        f"labelled by {design.target}.",
        "Recipe": ", ".join(f"{name} = {value}" for name, value in asdict(design).items()),
        "Limits": "Its evaluation holds only for people and recordings like those. It is not a medical device.",
    }
    name = f"{design.recipe.capitalize()} recipe for {design.target}, n = {', '.join(map(str, plan.sizes))}"
    vowel = load_bundle(study.model).vowel
    bundle = train_bundle(
        examples, plan, vowel, name=name, target=design.target, classes=classes, about=about, progress=progress
    )
    if not bundle.card.evaluation["sizes"]:
        raise VowelscopeError("The people held out for testing are all of one class; add recordings, or use folds.")
    return bundle, _recorded(
        study, "evaluation", contents, bundle.card.evaluation | {"classes": classes, "settings": asdict(design)}
    )


def _prepare(study: Study, design: Design) -> tuple[list[Example], Plan, list[str]]:
    low, high = SIZE_RANGE
    if not design.sizes or not all(low <= n <= high for n in design.sizes) or design.folds < 2 or design.seeds < 1:
        raise VowelscopeError(
            f"These settings cannot be trained; use window sizes from {low} to {high}, "
            "two folds or more, and a seed or more."
        )
    examples, classes = _examples(study, design.target, load_bundle(study.model))
    if design.shuffle_labels:
        shuffled = np.random.default_rng(design.seed).permutation([example.label for example in examples])
        examples = [replace(example, label=int(label)) for example, label in zip(examples, shuffled, strict=True)]
    if design.split == "official":
        folds = official_folds(examples)
        examples = [example for example in examples if example.split in ("train", "dev")]
    else:
        count = min(design.folds, len({example.person for example in examples}))
        folds = folds_by_person(
            [e.person for e in examples], [(e.label, e.sex) for e in examples], count=count, seed=design.seed
        )
    recipe = Recipe(design.recipe, design.perturb, remove_sex=design.recipe == "stable" and design.target != "sex")
    return (
        examples,
        Plan(recipe, sorted(set(design.sizes)), range(design.seed, design.seed + design.seeds), folds),
        classes,
    )


def _examples(study: Study, target: str, bundle: Bundle) -> tuple[list[Example], list[str]]:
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


def _some_speech(study: Study, utterances: int) -> list[np.ndarray]:
    """Of the study's first recording that has enough; of the demo's where it has none."""
    for source in (study, Study(DEMO_STUDY)):
        speakers = cohort.speakers(source)
        for recording in speakers.index[speakers["has_audio"] & (speakers["utterances"] >= utterances)][:1]:
            return [
                decode(clip) for clip in source.clips(recording, source.load(recording).utterances["turn"][:utterances])
            ]
    return []


def _recorded(study: Study, kind: str, contents: str, result: dict[str, Any]) -> dict[str, Any]:
    study.add_experiment(kind, result, contents)
    return plain(result)
