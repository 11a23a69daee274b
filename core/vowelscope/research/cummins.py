"""Cummins et al.'s Table 1 on a study."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import plain
from vowelscope.common.progress import Progress, part, silent
from vowelscope.common.workers import worker_count
from vowelscope.research.papers import TABLE_1
from vowelscope.study import cohort
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.store import Study
from vowelscope.study.store.frames import FORMANT_TERMS
from vowelscope.training.formant_classifiers import FORMANTS, compare_systems

_EGEMAPS_TABLE = "cache:egemaps"
_STATISTICS = {"f1_hz": "F1 mean", "f2_hz": "F2 mean", "f1_sd_hz": "F1 SD", "f2_sd_hz": "F2 SD"}
_FEWEST_PEOPLE_PER_CLASS = 4
_COVERED_SHARE = 0.8


def cummins(study: Study, *, target: str = "depression", seed: int = 0, progress: Progress = silent) -> dict[str, Any]:
    """With each feature set that most labelled recordings have, on the recordings that have them all.

    `explanations` gives each recording's out-of-fold decision as a sum over vowels and formants.
    """
    if target == "sex":
        raise VowelscopeError("Gender-dependent classifiers cannot tell sex; choose another target.")
    contents = study.contents_digest()
    people, classes = cohort.labelled(cohort.speakers(study), target)
    people = people[people["sex"].notna() & people["has_audio"]]
    if people.groupby("label")["person"].nunique().reindex([0, 1], fill_value=0).min() < _FEWEST_PEOPLE_PER_CLASS:
        raise VowelscopeError(
            f"This needs audio and the sex of {_FEWEST_PEOPLE_PER_CLASS} "
            "people or more in each class; add recordings or labels."
        )
    refuse_shared_sound(study, [study.record(recording) for recording in people.index])
    found = {
        "eGeMAPS": _egemaps(study, people.index, part(progress, 0, 2)),
        "COVAREP": _covarep(study, people.index),
        FORMANTS: _formants(study),
    }
    usable = {name: table for name, table in found.items() if people.index.isin(table.index).mean() >= _COVERED_SHARE}
    used = people[np.all([people.index.isin(table.index) for table in usable.values()], 0)]
    features = {name: table.loc[used.index] for name, table in usable.items()}
    rows, terms = compare_systems(used[["person", "sex", "label"]], features, seed=seed, progress=part(progress, 1, 2))
    result = {
        "rows": [row | {"paper": TABLE_1.get((row["features"], row["gender"]), {}).get(row["group"])} for row in rows],
        "classes": classes,
        "recordings": len(used),
        "left_out": len(people) - len(used),
        "missing_features": [name for name in found if name not in usable],
        "settings": {"target": target, "seed": seed},
    }
    if not study.read_only:
        with study.writing():
            study.frames.drop_everywhere(FORMANT_TERMS)
            for recording in terms.index:
                if record := study.register.with_key(people.loc[recording, "key"]):
                    study.frames.put(record, FORMANT_TERMS, terms.loc[[recording]])
            study.add_experiment("Cummins et al.", result, contents)
    return plain(result | {"explanations": terms.to_dict("index")})


def _formants(study: Study) -> pd.DataFrame:
    """The paper's 60 values: the mean and SD of F1 and F2 for each of 15 vowels."""
    wide = cohort.vowel_means(study).pivot(index="id", columns="vowel", values=list(_STATISTICS))
    return wide.set_axis([f"{vowel} {_STATISTICS[statistic]}" for statistic, vowel in wide.columns], axis=1)


def _covarep(study: Study, ids: pd.Index) -> pd.DataFrame:
    stored = {
        recording: table.iloc[0]
        for recording in ids
        if (table := study.frames.get(study.record(recording), "covarep")) is not None
    }
    return pd.DataFrame(stored).T


def _egemaps(study: Study, ids: pd.Index, progress: Progress) -> pd.DataFrame:
    rows, threads = [], ThreadPoolExecutor(worker_count())
    try:
        for row in threads.map(partial(_egemaps_of, study), ids):
            rows.append(row)
            progress("Measuring eGeMAPS", len(rows) / len(ids))
    finally:
        threads.shutdown(cancel_futures=True)
    return pd.concat(rows).set_axis(ids)


def _egemaps_of(study: Study, recording: str) -> pd.DataFrame:
    """The 88 functionals over the participant's speech, joined."""
    import opensmile

    record = study.record(recording)
    if (cached := study.frames.get(record, _EGEMAPS_TABLE)) is not None:
        return cached
    analysis = study.load(recording)
    speech = np.concatenate(
        [decode(clip) for clip in study.clips(recording, analysis.utterances["turn"].iloc[analysis.kept])]
    )
    row = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02).process_signal(speech.clip(-1, 32767 / 32768), RATE)
    if not study.read_only:
        study.frames.put(record, _EGEMAPS_TABLE, row)
    return row
