"""Feng & Chaspari's Table 4 on a study's own aligned speech."""

from typing import Any

from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import plain
from vowelscope.common.progress import Progress, silent
from vowelscope.networks.bundle import load_bundle
from vowelscope.study import cohort
from vowelscope.study.store import Study
from vowelscope.training.examples import folds_by_person
from vowelscope.training.vowel_classes import AlignedClip, compare_sampling

_FEWEST_TOKENS = 30


def compare_vowel_sampling(
    study: Study, *, from_scratch: bool = False, official_split: bool = False, minutes: float = 60, epochs: int = 4,
    seed: int = 0, progress: Progress = silent,
) -> dict[str, Any]:  # fmt: skip
    """Vowel-dependent sampling against random oversampling, tested on a quarter of the people or on the dev split.

    `from_scratch` trains the paper's whole network; otherwise only the class layers are trained.
    `minutes` caps the speech that is used, shared evenly among the recordings.
    """
    contents = study.contents_digest()
    speakers = cohort.speakers(study)
    speakers = speakers[speakers["vowel_tokens"] >= _FEWEST_TOKENS]
    if official_split:
        split = speakers.reindex(columns=["label:split"])["label:split"]
        fold_of = dict.fromkeys(speakers["person"][split == "dev"], 0) | dict.fromkeys(
            speakers["person"][split == "train"], 1
        )
    else:
        fold_of = folds_by_person(speakers["person"].tolist(), speakers["sex"].tolist(), count=4, seed=seed)
    if len(set(fold_of.values())) < 2:
        raise VowelscopeError(
            "This needs aligned speech of people to train on and of others to test on; add English recordings."
        )
    training: list[AlignedClip] = []
    testing: list[AlignedClip] = []
    for row in speakers[speakers["person"].isin(list(fold_of))].itertuples():
        progress("Reading the speech", 0)
        (training if fold_of[row.person] else testing).extend(
            _aligned_clips(study, row.id, 60 * minutes / len(speakers))
        )
    network = load_bundle(study.model).vowel
    result = compare_sampling(
        network, training, testing, from_scratch=from_scratch, epochs=epochs, seed=seed, progress=progress
    )
    result["settings"] = {
        "from_scratch": from_scratch,
        "official_split": official_split,
        "minutes": minutes,
        "epochs": epochs,
        "seed": seed,
    }
    study.add_experiment("vowel sampling", result, contents)
    return plain(result)


def _aligned_clips(study: Study, recording: str, seconds: float) -> list[AlignedClip]:
    analysis, clips = study.load(recording), []
    for index, alignment in analysis.alignments().items():
        if seconds > 0 and index in analysis.kept:
            (clip,) = study.clips(recording, [analysis.utterances["turn"].iloc[index]])
            clips.append(AlignedClip(decode(clip) * analysis.gain, alignment.vowels))
            seconds -= len(clips[-1].samples) / RATE
    return clips
