"""Tables across a study's recordings, from their digests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vowelscope.audio.samples import decode
from vowelscope.audio.setup import describe_setup
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.study.store import Record, Study, digest
from vowelscope.study.voices import held_keys

DEPRESSION_CLASSES = ("not depressed", "depressed")
LABEL_PREFIX = "label:"
# For the code alone, and not exported.
KEY_COLUMNS = ["key", "person_key", "phq_version", "method", "ceiling_hz", "setup", "overview"]
_MOST_GROUPS = 6
_BASELINE_GROUPS = {"not depressed", "control", "healthy", "neutral", "lively", "no", "male"}
_FIRST_COLUMNS = [
    "id",
    "person",
    "date",
    "sex",
    "phq",
    "depression",
    "duration_s",
    "speech_s",
    "utterances",
    "vowel_tokens",
]


def speakers(study: Study, model: str | None = None) -> pd.DataFrame:
    """A row per recording, by id. The label table's own columns carry LABEL_PREFIX.

    Scores are those of the study's model. With the name of a bundled one they are that model's, and recordings that it
    has not scored are left out. So are those that await a choice of voice. One that is `held` sounds unlike its
    person, and is no part of their series.
    """
    return study.remembered(_speakers, model).copy(deep=False)


def _speakers(study: Study, model: str | None) -> pd.DataFrame:
    with study.reading():
        records = study.register.in_joining_order()
        overviews = study.analyses.overviews()
        scores = study.analyses.scores(model)
        held = study.remembered(held_keys)
    rows = []
    for record in sorted(records, key=lambda record: record.id.casefold()):
        if record.key in scores:
            overview = overviews[record.key]
            if overview.measures.keys() != DEFINITIONS.keys():
                overview = _with_new_measures(study, record)
            rows.append(_row(record, overview, scores[record.key]) | {"held": record.key in held})

    table = pd.DataFrame(rows, columns=None if rows else [*_FIRST_COLUMNS, "model", "has_audio", "held", *KEY_COLUMNS])
    numeric = [name for name in table if name.removesuffix("_error") in DEFINITIONS or name.startswith("score_")]
    table = table.astype(dict.fromkeys([*numeric, "phq"], float))
    table = table[[*_FIRST_COLUMNS, *(name for name in table if name not in _FIRST_COLUMNS)]]
    return table.set_index("id", drop=False).rename_axis(None)


def _row(record: Record, overview: digest.Overview, scoring: digest.Scored) -> dict[str, object]:
    labels = record.labels
    return {
        "id": record.id,
        "person": record.person.code,
        "date": labels.date,
        "sex": labels.sex,
        "phq": labels.phq,
        "depression": None if labels.depressed is None else DEPRESSION_CLASSES[labels.depressed],
        **{LABEL_PREFIX + name: value for name, value in labels.columns.items() if name != "depressed"},
        "duration_s": overview.duration_s,
        "speech_s": overview.speech_s,
        "utterances": overview.utterances,
        "vowel_tokens": overview.vowel_tokens,
        "speaker": overview.speaker if overview.has_audio else None,
        "chosen_by": overview.chosen_by if overview.has_audio else None,
        "verdict": scoring.verdict,
        "model": scoring.model,
        **{name: measure.value for name, measure in overview.measures.items()},
        **{f"{name}_error": measure.error for name, measure in overview.measures.items()},
        **{f"score_{n}": score.value if score else None for n, score in scoring.scores.items()},
        **{f"seeds_{n}": score.by_seed for n, score in scoring.scores.items() if score},
        "has_audio": overview.has_audio,
        "rates_from_words": overview.rates_from_words,
        "awaits_words": overview.awaits_words,
        "key": record.key,
        "person_key": record.person.key,
        "phq_version": labels.phq_version,
        "method": record.provenance.method,
        "ceiling_hz": record.provenance.request.ceiling_hz,
        "setup": overview.setup,
        "overview": overview,
    }


def _with_new_measures(study: Study, record: Record) -> digest.Overview:
    """Of a recording that was stored before a measure was defined. Loading computes it, and it is kept."""
    if study.read_only:
        return digest.overview(study.load(record))
    with study.writing():
        analysis = study.load(record)
        if analysis.has_audio and analysis.setup is None:
            clips = study.clips(record, analysis.utterances["turn"])
            analysis = replace(analysis, setup=describe_setup(list(map(decode, clips))))
        study.analyses.put(record, analysis)
    return digest.overview(analysis)


def groupings(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The labels that part the recordings into a few groups."""
    columns = ["depression", *(name for name in table if name.startswith(LABEL_PREFIX))]
    return {
        name.removeprefix(LABEL_PREFIX): table[name] for name in columns if 2 <= table[name].nunique() <= _MOST_GROUPS
    }


def in_order(groups: pd.Series) -> list[str]:
    """The groups' names, with the one to compare against first."""
    return sorted(groups.dropna().unique(), key=lambda name: (name not in _BASELINE_GROUPS, name))


def vowel_means(study: Study) -> pd.DataFrame:
    table = study.analyses.digests("vowel_means", digest.VOWEL_COLUMNS)
    return table.assign(vowel=np.array(list(VOWELS))[table["vowel"].astype(int)])


def window_moments(study: Study, model: str | None = None) -> pd.DataFrame:
    table = study.analyses.digests("window_moments", digest.MOMENT_COLUMNS, model).astype({"n": int})
    return table.assign(measure=np.array(list(WINDOW_MEASURES))[table["measure"].astype(int)])


def window_sample(study: Study, model: str | None = None) -> pd.DataFrame:
    """Without the recordings that are held, as the correlations that it illustrates are."""
    table = study.analyses.digests("window_sample", digest.SAMPLE_COLUMNS, model).astype({"n": int, "first": int})
    held = speakers(study, model).query("held").index if len(table) else []
    return table[~table["id"].isin(held)]
