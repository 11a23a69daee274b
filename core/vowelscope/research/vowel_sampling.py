"""Feng & Chaspari's Table 4 on a study's own aligned speech."""

from typing import Any

import msgspec
import pandas as pd

from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.networks.bundle import load_bundle
from vowelscope.research.accounts import Account, keep_result
from vowelscope.research.results import SamplingResult, Settings
from vowelscope.research.sample import Sample
from vowelscope.study.store import Study
from vowelscope.training.examples import folds_by_person
from vowelscope.training.vowel_classes import AlignedClip, compare_sampling

_FEWEST_TOKENS = 30
_TEST_FOLD = 0


def compare_vowel_sampling(
    study: Study,
    *,
    from_scratch: bool = False,
    official_split: bool = False,
    minutes: float = 60,
    epochs: int = 4,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Trains the vowel classes with vowel-dependent sampling, and with random oversampling.

    Args:
        study: A study with aligned English speech.
        from_scratch: Trains the paper's whole network, and not only the class layers.
        official_split: Tests on the dev split, and not on a quarter of the people.
        minutes: The most speech to use, shared evenly among the recordings.
        epochs: Passes over the vowel-dependent segments. Oversampling gets as many steps.
        seed: Of the split and the training.
        progress: Called with the stage and the share that is done.

    Returns:
        F1 and confusion under `vowel-dependent` and `oversampling`; `mcnemar_p`, `test_segments` and `settings`.

    Raises:
        VowelscopeError: If nobody is left to train on, or to test on.
    """
    sample = Sample.of(study)
    enough = sample.rows["vowel_tokens"] >= _FEWEST_TOKENS
    sample = sample.keeping(enough, f"with fewer than {_FEWEST_TOKENS} vowel tokens")
    speakers = sample.rows
    fold_of = _official_folds(speakers) if official_split else _quarters(speakers, seed)
    if len(set(fold_of.values())) < 2:
        raise VowelscopeError(
            "This needs aligned speech of people to train on and of others to test on; add English recordings."
        )

    sample = sample.keeping(speakers["person"].isin(list(fold_of)), "in neither the train nor the dev split")

    training: list[AlignedClip] = []
    testing: list[AlignedClip] = []
    seconds_each = 60 * minutes / len(speakers)
    for row in sample.rows.itertuples():
        progress("Reading the speech", 0)
        side = testing if fold_of[row.person] == _TEST_FOLD else training
        side.extend(_aligned_clips(study, row.id, seconds_each))

    network = load_bundle(study.model).vowel
    comparison = compare_sampling(
        network, training, testing, from_scratch=from_scratch, epochs=epochs, seed=seed, progress=progress
    )
    settings: Settings = {
        "from_scratch": from_scratch,
        "official_split": official_split,
        "minutes": minutes,
        "epochs": epochs,
        "seed": seed,
    }
    result = SamplingResult(**msgspec.structs.asdict(comparison), settings=settings, account=Account.of(sample))
    return keep_result(study, "vowel sampling", result, sample)


def _official_folds(speakers: pd.DataFrame) -> dict[str, int]:
    """A person with a recording in `train` is never tested."""
    split = speakers.reindex(columns=["label:split"])["label:split"]
    tested = dict.fromkeys(speakers["person"][split == "dev"], _TEST_FOLD)
    trained_on = dict.fromkeys(speakers["person"][split == "train"], _TEST_FOLD + 1)
    return tested | trained_on


def _quarters(speakers: pd.DataFrame, seed: int) -> dict[str, int]:
    return folds_by_person(speakers["person"].tolist(), speakers["sex"].tolist(), count=4, seed=seed)


def _aligned_clips(study: Study, recording: str, seconds: float) -> list[AlignedClip]:
    analysis = study.load(recording)
    clips = []
    for index, alignment in analysis.alignments().items():
        if seconds > 0 and index in analysis.kept:
            (clip,) = study.clips(recording, [analysis.utterances["turn"].iloc[index]])
            clips.append(AlignedClip(decode(clip) * analysis.gain, alignment.vowels))
            seconds -= len(clips[-1].samples) / RATE
    return clips
