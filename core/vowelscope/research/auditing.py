"""Audits a model on a study's labelled people whom it never saw."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import Progress, part
from vowelscope.networks.bundle import load_bundle
from vowelscope.networks.card import VOWEL_CNN
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.confounds import possible_confounds
from vowelscope.research.preparation import (
    columns_named,
    examples_for,
)
from vowelscope.research.results import (
    AuditResult,
)
from vowelscope.research.sample import UNSCORED, Sample
from vowelscope.study import cohort
from vowelscope.study.rescoring import identity_of
from vowelscope.study.store import Study
from vowelscope.training import audit as audits


def audit_result(
    study: Study, model: str | Path | None, not_confounds: Sequence[str], seed: int, progress: Progress
) -> dict[str, Any]:
    """The result is recorded in the study."""
    bundle = load_bundle(model or study.model)
    card = bundle.card
    sample, target = Sample.of(study).labelled(card.target, scores=False)
    if sorted(target.classes) != sorted(card.classes):
        raise VowelscopeError(
            f"This model tells {' from '.join(card.classes)}, and the study's {target.name} is "
            f"{' or '.join(target.classes)}; label the study with the model's groups."
        )
    exempt = columns_named(sample, not_confounds)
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

    examples = examples_for(study, sample, bundle, part(progress, 0, 2))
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
