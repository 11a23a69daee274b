"""Cross-validates one design on a study, and records what it found."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent, within
from vowelscope.networks.bundle import Bundle
from vowelscope.networks.whisper_encoder import WhisperEncoder
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.confounds import possible_confounds
from vowelscope.research.preparation import (
    design_sample,
    examples_for,
    plan_for,
    whisper_examples,
    with_vowel_encoder,
)
from vowelscope.research.results import (
    Design,
    EvaluationResult,
    Settings,
)
from vowelscope.research.sample import Sample
from vowelscope.study.store import Study
from vowelscope.training.cross_validation import cross_validate, out_of_fold, train_bundle


def train_and_record(study: Study, design: Design, progress: Progress) -> tuple[Bundle, dict[str, Any]]:
    """The folds' heads as a model, and the result as plain values."""
    sample, classes, design = design_sample(study, design)
    plan = plan_for(sample, design)
    vowel_bundle = with_vowel_encoder(study)
    encoder = vowel_bundle.encoder
    method = f"{design.recipe.capitalize()} recipe"
    if design.features == "whisper":
        encoder = WhisperEncoder()
        method = "Linear head on Whisper"
        examples = whisper_examples(study, sample, within(progress, 0, 0.8))
        progress = within(progress, 0.8, 1)
    else:
        examples = examples_for(study, sample, vowel_bundle, within(progress, 0, 0.05))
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


def cnn_scores(study: Study, sample: Sample, design: Design, progress: Progress) -> dict[int, np.ndarray]:
    """Out of fold, for a sample that has its labels and folds; NaN for a recording that is too short."""
    examples = examples_for(study, sample, with_vowel_encoder(study), silent)
    scores = cross_validate(examples, plan_for(sample, design), progress).scores
    return {n: by_seed.mean(1) for n, by_seed in scores.items()}


def _settings(design: Design) -> Settings:
    """Those that apply."""
    of_cnn = ("recipe", "perturb", "seeds") if design.features == "whisper" else ()
    return {name: value for name, value in asdict(design).items() if name not in of_cnn}
