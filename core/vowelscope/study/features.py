"""Feature sets with a row per recording, by id. Those that take the audio are computed once, and kept."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import NoWordsError
from vowelscope.common.progress import Progress, silent
from vowelscope.common.workers import worker_count
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.study import cohort
from vowelscope.study.rescoring import heard_by
from vowelscope.study.store import Study
from vowelscope.study.store.frames import CACHE

type FeatureSet = Callable[[Study, Sequence[str], Progress], pd.DataFrame]

_FORMANT_STATISTICS = {"f1_hz": "F1 mean", "f2_hz": "F2 mean", "f1_sd_hz": "F1 SD", "f2_sd_hz": "F2 SD"}
_LOUDEST = 32767 / 32768


def formants(study: Study, ids: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """Cummins et al.'s 60 values: the mean and SD of F1 and F2 for each of 15 vowels."""
    means = cohort.vowel_means(study)
    wide = means[means["id"].isin(ids)].pivot(index="id", columns="vowel", values=list(_FORMANT_STATISTICS))
    return wide.set_axis([f"{vowel} {_FORMANT_STATISTICS[statistic]}" for statistic, vowel in wide.columns], axis=1)


def covarep(study: Study, ids: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """Of the recordings that came with a COVAREP file."""
    with study.reading():
        return _stacked({recording: study.frames.get(study.record(recording), "covarep") for recording in ids})


def egemaps(study: Study, ids: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """openSMILE's 88 functionals over the participant's speech, joined, at its recorded level."""
    return _stacked(_from_speech(study, ids, "eGeMAPS", _egemaps_of, progress))


def whisper(study: Study, ids: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """The mean of `whisper_utterances`."""
    heard = whisper_utterances(study, ids, progress)
    return _stacked({recording: numbered("whisper", values.mean(0)) for recording, values in heard.items()})


def whisper_utterances(study: Study, ids: Sequence[str], progress: Progress = silent) -> dict[str, np.ndarray]:
    """What Whisper's encoder hears in each utterance that is not excluded, as (utterances, 512)."""
    from vowelscope.speech.whisper_embedding import WHISPER_SIZE, whisper_embedding
    from vowelscope.speech.whisper_model import whisper as load_whisper

    def encoded(clips: Sequence[np.ndarray], gain: float) -> pd.DataFrame:
        return pd.DataFrame({"value": np.concatenate([whisper_embedding(clip * gain) for clip in clips])})

    if cohort.speakers(study)["has_audio"].reindex(ids).any():
        try:
            load_whisper(progress)
        except NoWordsError as error:
            raise NoWordsError("Whisper could not be downloaded; go online once, and run this again.") from error
    tables = _from_speech(study, ids, "Whisper", encoded, progress)
    return {recording: np.array(table["value"]).reshape(-1, WHISPER_SIZE) for recording, table in tables.items()}


def embeddings(study: Study, ids: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """The mean over the utterances of the vowel CNN's embedding."""
    bundle = load_bundle(None)
    rows = {}
    for index, recording in enumerate(ids):
        progress("Reading the embeddings", index / len(ids))
        analysis = with_embeddings(study, recording, bundle)
        rows[recording] = numbered("embedding", analysis.embeddings[analysis.kept].mean(0))
    return _stacked(rows)


def with_embeddings(study: Study, recording: str, bundle: Bundle) -> Analysis:
    """Its utterances, with embeddings that this model can read. Its other tables may be empty."""
    with study.reading():
        record = study.analysed(recording)
        analysis = study.analyses.load_part(record, ["embeddings"])
    return analysis if bundle.reads(analysis.encoder) else heard_by(study, record, study.load(record), bundle)


FEATURE_SETS: dict[str, FeatureSet] = {
    "egemaps": egemaps,
    "embeddings": embeddings,
    "whisper": whisper,
    "formants": formants,
    "covarep": covarep,
}


def numbered(name: str, values: np.ndarray) -> pd.DataFrame:
    """One vector, or a row for each, with the columns name_1, name_2 and so on."""
    rows = np.atleast_2d(values)
    return pd.DataFrame(rows, columns=[f"{name}_{number}" for number in range(1, rows.shape[1] + 1)])


def _egemaps_of(clips: Sequence[np.ndarray], _gain: float) -> pd.DataFrame:
    import opensmile

    speech = np.concatenate(clips).clip(-1, _LOUDEST)
    return opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02).process_signal(speech, RATE)


def _from_speech(
    study: Study,
    ids: Sequence[str],
    name: str,
    compute: Callable[[Sequence[np.ndarray], float], pd.DataFrame],
    progress: Progress,
) -> dict[str, pd.DataFrame]:
    """Of the recordings that have audio. `compute` gets the utterances, and the gain to the model's level."""
    kept_as = CACHE + name.casefold()

    def table_of(recording: str) -> pd.DataFrame | None:
        with study.reading():
            record = study.record(recording)
            table = study.frames.get(record, kept_as)
            if table is not None:
                return table
            analysis = study.load(record)
            clips = study.clips(record, analysis.utterances["turn"].iloc[analysis.kept])
        if not clips:
            return None
        table = compute([decode(clip) for clip in clips], analysis.gain)
        if not study.read_only:
            with study.writing():
                now = study.register.with_key(record.key)
                if now and now.revision == record.revision and np.array_equal(study.load(now).kept, analysis.kept):
                    study.frames.put(now, kept_as, table)
        return table

    tables = {}
    threads = ThreadPoolExecutor(worker_count())
    try:
        for index, table in enumerate(threads.map(table_of, ids)):
            progress(f"Measuring {name}", (index + 1) / len(ids))
            if table is not None:
                tables[ids[index]] = table
    finally:
        threads.shutdown(cancel_futures=True)
    return tables


def _stacked(rows: Mapping[str, pd.DataFrame | None]) -> pd.DataFrame:
    present = {recording: row.iloc[0] for recording, row in rows.items() if row is not None}
    return pd.DataFrame(present, dtype=float).T
