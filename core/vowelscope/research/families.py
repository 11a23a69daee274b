"""The feature families of the table of baselines. Each gives a row for every recording that has it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from vowelscope.common.progress import Progress
from vowelscope.measures.definitions import MEASURES
from vowelscope.research.columns import column_names, covariate, is_demographic
from vowelscope.research.sample import Sample, Target
from vowelscope.study import features
from vowelscope.study.store import Study


@dataclass(frozen=True)
class Family:
    description: str  # as in a methods paragraph
    needs: str  # what a recording must have
    read: Callable[[Study, Sample, Target, Progress], pd.DataFrame]


def _demographics(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
    names = [name for name in column_names(sample.rows) if is_demographic(name)]
    columns = pd.DataFrame({name: covariate(sample.rows, name) for name in names if name != target.name})
    return columns if columns.empty else pd.get_dummies(columns.dropna(how="all"), dtype=float)


def _conditions(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
    return sample.conditions()


def _timing(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
    return sample.with_audio().measures()[[name for name, measure in MEASURES.items() if measure.timing]]


def _voice(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
    return sample.with_audio().measures()[[name for name, measure in MEASURES.items() if not measure.timing]]


def _formants(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
    return features.formants(study, sample.with_vowels().rows.index.tolist())


def _stored(feature_set: features.FeatureSet) -> Callable[[Study, Sample, Target, Progress], pd.DataFrame]:
    def read(study: Study, sample: Sample, target: Target, progress: Progress) -> pd.DataFrame:
        return feature_set(study, sample.rows.index.tolist(), progress)

    return read


FAMILIES = {
    "demographics": Family("sex and, where given, age", "a sex or an age", _demographics),
    "conditions": Family("the recording's level, noise and bandwidth", "audio", _conditions),
    "timing": Family("rates, pauses, latency and length of answers", "audio", _timing),
    "voice": Family("pitch, jitter, shimmer, loudness and vowel space", "audio", _voice),
    "formants": Family("the mean and SD of F1 and F2 for each vowel", "vowels of English words", _formants),
    "egemaps": Family("the 88 functionals of eGeMAPS v02", "audio", _stored(features.egemaps)),
    "covarep": Family("the mean and SD of each COVAREP feature", "a COVAREP file", _stored(features.covarep)),
    "embedding": Family("the vowel CNN's mean embedding", "an embedding", _stored(features.embeddings)),
    "whisper": Family("the mean output of Whisper base's frozen encoder", "audio", _stored(features.whisper)),
}
