"""Trains, evaluates and audits models on a labelled study."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import Progress, part, silent, within
from vowelscope.inputs.tables import column_key
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.networks.card import VOWEL_CNN, Recipe
from vowelscope.networks.roster import NEVER_HELD_OUT
from vowelscope.networks.whisper_encoder import WhisperEncoder
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.columns import column_named
from vowelscope.research.confounds import possible_confounds
from vowelscope.research.results import (
    AuditResult,
    Design,
    EvaluationResult,
    PerturbationResult,
    PerturbationRow,
    Settings,
)
from vowelscope.research.sample import UNSCORED, Sample
from vowelscope.research.splits import with_folds
from vowelscope.study import cohort
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.features import whisper_utterances
from vowelscope.study.rescoring import heard_by, identity_of
from vowelscope.study.store import Study
from vowelscope.training import audit as audits
from vowelscope.training.assessment import assess, paired_differences, people_per_class
from vowelscope.training.cross_validation import Plan, cross_validate, out_of_fold, people_of, train_bundle
from vowelscope.training.examples import Example, shuffled_by_person
from vowelscope.training.probe import LINEAR_RECIPE, fit_linear_heads

SIZE_RANGE = (2, 200)
USUAL_SIZES = (10, 21, 42)
_NOT_OF_PERTURBATION = ("features", "not_confounds")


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
    _, result = _train(study, design, progress)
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
    bundle, _ = _train(study, design, progress)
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
    sample, classes, design = _sample(study, design)
    examples = _examples(study, sample, _with_vowel_encoder(study), progress)
    plan = _plan(sample, design)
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
    bundle = load_bundle(model or study.model)
    card = bundle.card
    sample, target = Sample.of(study).labelled(card.target, scores=False)
    if sorted(target.classes) != sorted(card.classes):
        raise VowelscopeError(
            f"This model tells {' from '.join(card.classes)}, and the study's {target.name} is "
            f"{' or '.join(target.classes)}; label the study with the model's groups."
        )
    exempt = _columns_named(sample, not_confounds)
    rows = sample.rows
    identities = rows["id"].map(lambda recording: identity_of(study, study.record(recording)))
    sample = sample.keeping(identities.map(card.members_for).map(bool), UNSCORED)
    sample = sample.keeping(rows["utterances"] >= min(card.sizes), f"with fewer than {min(card.sizes)} utterances")
    if card.encoder != VOWEL_CNN:
        sample = sample.keeping(rows["has_audio"], "without audio")
    if sample.rows["label"].nunique() < 2:
        raise VowelscopeError(
            f"No recordings of both classes have {min(card.sizes)} utterances and are new to this model; "
            "audit it on other people."
        )

    examples = _examples(study, sample, bundle, part(progress, 0, 2))
    columns = possible_confounds(sample, target.name, [*exempt, *card.not_confounds])
    speech = _speech_for_gain(study, card.sizes)
    found = audits.audit(bundle, examples, speech, columns=columns, seed=seed, progress=part(progress, 1, 2))
    source = str(model or study.model)  # for the command that repeats it
    settings = {"model": card.id, "name": card.name, "source": source, "not_confounds": exempt, "seed": seed}
    result = AuditResult(
        **vars(found),
        classes=card.classes,
        gives_verdicts=bool(card.validated_sizes()),
        settings=settings,
        account=Account.of(sample),
    )
    scores = {f"n = {n}": audits.unseen_scores(bundle, examples, n) for n in found.sizes}
    without_folds = replace(sample, rows=sample.rows.assign(fold=np.nan))
    return keep_result(study, "audit", result, sample, prediction_table(without_folds, scores))


def prepare(study: Study, design: Design) -> tuple[list[Example], Plan, list[str]]:
    """For the CNN: the examples, how to cross-validate them, and the two classes' names."""
    sample, classes, design = _sample(study, design)
    return _examples(study, sample, _with_vowel_encoder(study), silent), _plan(sample, design), classes


def cnn_scores(study: Study, sample: Sample, design: Design, progress: Progress) -> dict[int, np.ndarray]:
    """Out of fold, for a sample that has its labels and folds; NaN for a recording that is too short."""
    examples = _examples(study, sample, _with_vowel_encoder(study), silent)
    scores = cross_validate(examples, _plan(sample, design), progress).scores
    return {n: by_seed.mean(1) for n, by_seed in scores.items()}


def _train(study: Study, design: Design, progress: Progress) -> tuple[Bundle, dict[str, Any]]:
    sample, classes, design = _sample(study, design)
    plan = _plan(sample, design)
    vowel_bundle = _with_vowel_encoder(study)
    encoder = vowel_bundle.encoder
    method = f"{design.recipe.capitalize()} recipe"
    if design.features == "whisper":
        encoder = WhisperEncoder()
        method = "Linear head on Whisper"
        examples = _whisper_examples(study, sample, within(progress, 0, 0.8))
        progress = within(progress, 0.8, 1)
    else:
        examples = _examples(study, sample, vowel_bundle, within(progress, 0, 0.05))
        progress = within(progress, 0.05, 1)

    about = {
        "Data": f"{len(examples)} recordings of {sample.people} people in the user's study, "
        f"labelled by {design.target}.",
        "Recipe": ", ".join(
            f"{name} = {value}" for name, value in _settings(design).items() if value not in (None, [])
        ),
        "Limits": "Its evaluation holds only for people and recordings like those. It is not a medical device.",
    }
    bundle = train_bundle(
        examples,
        plan,
        encoder,
        name=method,
        target=design.target,
        classes=classes,
        about=about,
        columns=possible_confounds(sample, design.target, design.not_confounds),
        progress=progress,
    )
    found = bundle.card.evaluation
    if not found.sizes:
        raise VowelscopeError("The people held out for testing are all of one class; add recordings, or use folds.")
    name = f"{method} for {design.target}, n = {', '.join(map(str, bundle.card.sizes))}"
    bundle = replace(bundle, card=replace(bundle.card, name=name, not_confounds=list(design.not_confounds)))

    result = EvaluationResult(
        sizes=found.sizes,
        same_people=found.same_people,
        differences=found.differences,
        untested=found.untested,
        classes=classes,
        settings=_settings(design),
        account=Account.of(sample),
    )
    scores = {f"n = {n}": out_of_fold(bundle.heads[n], examples, plan).mean(1) for n in found.sizes}
    return bundle, keep_result(study, "evaluation", result, sample, prediction_table(sample, scores))


def _sample(study: Study, design: Design) -> tuple[Sample, list[str], Design]:
    """Who takes part, with label and fold; the classes' names; and the design with nothing left open."""
    _check(design)
    sample, target = Sample.of(study).labelled(design.target, scores=False)
    sizes = design.sizes or USUAL_SIZES
    if design.features == "whisper":
        sample = sample.keeping(sample.rows["has_audio"], "without audio")
        if sample.rows.empty:
            raise VowelscopeError("No labelled recording has audio, which Whisper needs; use the vowel embeddings.")
        sizes = design.sizes or [min(int(sample.rows["utterances"].min()), USUAL_SIZES[0])]
    if design.shuffle_labels:
        persons = pd.factorize(sample.rows["person"])[0]
        labels = shuffled_by_person(persons, sample.rows["label"].to_numpy(), np.random.default_rng(design.seed))
        sample = replace(sample, rows=sample.rows.assign(label=labels))

    # The folds come first, so that they are those of `baselines` whatever the window.
    sample = with_folds(sample, target, design)
    exempt = _columns_named(sample, design.not_confounds)
    sample = sample.keeping(sample.rows["utterances"] >= min(sizes), f"with fewer than {min(sizes)} utterances")
    if sample.rows["label"].nunique() < 2 or (sample.rows["fold"] == NEVER_HELD_OUT).all():
        raise VowelscopeError(
            f"Too few recordings of each class have {min(sizes)} utterances; "
            "add recordings, or choose a smaller window."
        )
    return sample, target.classes, replace(design, target=target.name, sizes=sorted(set(sizes)), not_confounds=exempt)


def _plan(sample: Sample, design: Design) -> Plan:
    folds = dict(zip(sample.rows["person"], sample.rows["fold"].tolist(), strict=True))
    sizes = design.sizes or USUAL_SIZES
    if design.features == "whisper":
        return Plan(LINEAR_RECIPE, sizes, [design.seed], folds, fit_linear_heads)
    recipe = Recipe(design.recipe, design.perturb, remove_sex=design.recipe == "stable" and design.target != "sex")
    return Plan(recipe, sizes, range(design.seed, design.seed + design.seeds), folds)


def _settings(design: Design) -> Settings:
    """Those that apply."""
    of_cnn = ("recipe", "perturb", "seeds") if design.features == "whisper" else ()
    return {name: value for name, value in asdict(design).items() if name not in of_cnn}


def _columns_named(sample: Sample, typed: Sequence[str]) -> list[str]:
    return [column_named(sample.rows, name) for name in typed]


def _examples(study: Study, sample: Sample, bundle: Bundle, progress: Progress) -> list[Example]:
    """With embeddings that this model's encoder gives."""
    examples: list[Example] = []
    for example in _bare_examples(study, sample):
        progress("Reading the embeddings", len(examples) / len(sample.rows))
        record = study.record(example.id)
        analysis = heard_by(study, record, study.load(record), bundle)
        saliency = analysis.utterances["saliency"].to_numpy()
        examples.append(
            replace(example, embeddings=analysis.embeddings[analysis.kept], saliency=saliency[analysis.kept])
        )
    return examples


def _whisper_examples(study: Study, sample: Sample, progress: Progress) -> list[Example]:
    examples = _bare_examples(study, sample)
    heard = whisper_utterances(study, sample.rows.index.tolist(), progress)
    return [replace(example, embeddings=heard[example.id]) for example in examples]


def _bare_examples(study: Study, sample: Sample) -> list[Example]:
    """As yet without embeddings."""
    records = [study.record(recording) for recording in sample.rows.index]
    refuse_shared_sound(study, records)
    sites = sample.rows.get("site", {})
    return [
        Example(
            id=record.id,
            person=sample.rows["person"][record.id],
            sex=record.person.sex,
            label=int(sample.rows["label"][record.id]),
            embeddings=np.empty(0),
            saliency=np.empty(0),
            split=record.labels.columns.get("split"),
            identity=identity_of(study, record),
            site=sites.get(record.id),
        )
        for record in records
    ]


def _check(design: Design) -> None:
    low, high = SIZE_RANGE
    if design.features == "whisper":
        low = 1
    sizes_possible = all(low <= n <= high for n in design.sizes or ())
    if not sizes_possible or design.folds < 2 or design.seeds < 1:
        raise VowelscopeError(
            f"These settings cannot be trained; use window sizes from {low} to {high}, "
            "two folds or more, and a seed or more."
        )
    if design.recipe not in ("stable", "paper") or design.split not in ("folds", "official"):
        raise VowelscopeError(
            "These settings cannot be trained; use recipe stable or paper, and split folds or official."
        )
    if design.features not in ("embedding", "whisper"):
        raise VowelscopeError(f"No model can be trained on {design.features}; use the features embedding or whisper.")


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
