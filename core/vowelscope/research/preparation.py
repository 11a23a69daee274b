"""From a study and a design to who takes part, their examples, and the plan of training."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.networks.card import Recipe
from vowelscope.networks.roster import NEVER_HELD_OUT
from vowelscope.research.columns import column_named
from vowelscope.research.results import Design
from vowelscope.research.sample import Sample
from vowelscope.research.splits import with_folds
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.features import whisper_utterances, with_embeddings
from vowelscope.study.rescoring import identity_of
from vowelscope.study.store import Study
from vowelscope.training.cross_validation import Plan
from vowelscope.training.examples import Example, shuffled_by_person
from vowelscope.training.probe import LINEAR_RECIPE, fit_linear_heads

SIZE_RANGE = (2, 200)
USUAL_SIZES = (10, 21, 42)


def design_sample(study: Study, design: Design) -> tuple[Sample, list[str], Design]:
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
    exempt = columns_named(sample, design.not_confounds)
    sample = sample.keeping(sample.rows["utterances"] >= min(sizes), f"with fewer than {min(sizes)} utterances")
    if sample.rows["label"].nunique() < 2 or (sample.rows["fold"] == NEVER_HELD_OUT).all():
        raise VowelscopeError(
            f"Too few recordings of each class have {min(sizes)} utterances; "
            "add recordings, or choose a smaller window."
        )
    return sample, target.classes, replace(design, target=target.name, sizes=sorted(set(sizes)), not_confounds=exempt)


def plan_for(sample: Sample, design: Design) -> Plan:
    folds = dict(zip(sample.rows["person"], sample.rows["fold"].tolist(), strict=True))
    sizes = design.sizes or USUAL_SIZES
    if design.features == "whisper":
        return Plan(LINEAR_RECIPE, sizes, [design.seed], folds, fit_linear_heads)
    recipe = Recipe(design.recipe, design.perturb, remove_sex=design.recipe == "stable" and design.target != "sex")
    return Plan(recipe, sizes, range(design.seed, design.seed + design.seeds), folds)


def with_vowel_encoder(study: Study) -> Bundle:
    """The depression CNN reads a vowel CNN's embeddings: the study's own, or else the bundled one's."""
    bundle = load_bundle(study.model)
    return bundle if bundle.encoder is bundle.vowel else load_bundle()


def columns_named(sample: Sample, typed: Sequence[str]) -> list[str]:
    return [column_named(sample.rows, name) for name in typed]


def examples_for(study: Study, sample: Sample, bundle: Bundle, progress: Progress) -> list[Example]:
    """With embeddings that this model's encoder gives."""
    examples: list[Example] = []
    for example in _bare_examples(study, sample):
        progress("Reading the embeddings", len(examples) / len(sample.rows))
        analysis = with_embeddings(study, example.id, bundle)
        saliency = analysis.utterances["saliency"].to_numpy()
        examples.append(
            replace(example, embeddings=analysis.embeddings[analysis.kept], saliency=saliency[analysis.kept])
        )
    return examples


def whisper_examples(study: Study, sample: Sample, progress: Progress) -> list[Example]:
    examples = _bare_examples(study, sample)
    heard = whisper_utterances(study, sample.rows.index.tolist(), progress)
    return [replace(example, embeddings=heard[example.id]) for example in examples]


def _bare_examples(study: Study, sample: Sample) -> list[Example]:
    """As yet without embeddings."""
    refuse_shared_sound(study, sample.rows["key"])
    with study.reading():
        records = [study.record(recording) for recording in sample.rows.index]
        identities = {record.key: identity_of(study, record) for record in records}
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
            identity=identities[record.key],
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
