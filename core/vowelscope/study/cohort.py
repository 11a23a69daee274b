"""Tables across a study's recordings, from their digests."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.measures.definitions import MARKERS, WINDOW_MEASURES
from vowelscope.study import digest
from vowelscope.study.store import Study

DEPRESSION_CLASSES = ("not depressed", "depressed")
LABEL_PREFIX = "label:"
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


def speakers(study: Study) -> pd.DataFrame:
    """A row per recording. The label table's own columns carry LABEL_PREFIX."""
    rows = []
    for recording, labels_json, overview in study.query("SELECT id, labels, overview FROM recordings ORDER BY id"):
        labels = Labels(**json.loads(labels_json))
        rows.append(
            {
                "id": recording,
                "person": labels.person or recording,
                "date": labels.date,
                "sex": labels.sex,
                "phq": labels.phq,
            }
            | {"depression": None if labels.depressed is None else DEPRESSION_CLASSES[labels.depressed]}
            | {LABEL_PREFIX + name: value for name, value in labels.columns.items() if name != "depressed"}
            | json.loads(overview)
        )
    table = pd.DataFrame(rows, columns=None if rows else [*_FIRST_COLUMNS, "model", "has_audio"])
    numeric = [name for name in table if name.removesuffix("_error") in MARKERS or name.startswith("score_")]
    table = table.astype(dict.fromkeys([*numeric, "phq"], float))
    # One person, however the name was typed, or they could fall on both sides of a split.
    table["person"] = table["person"].groupby([name.casefold() for name in table["person"]]).transform("first")
    return (
        table[[*_FIRST_COLUMNS, *(name for name in table if name not in _FIRST_COLUMNS)]]
        .set_index("id", drop=False)
        .rename_axis(None)
    )


def groupings(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The labels that part the recordings into a few groups."""
    columns = ["depression", *(name for name in table if name.startswith(LABEL_PREFIX))]
    return {
        name.removeprefix(LABEL_PREFIX): table[name] for name in columns if 2 <= table[name].nunique() <= _MOST_GROUPS
    }


def in_order(groups: pd.Series) -> list[str]:
    """The groups' names, with the one to compare against first."""
    return sorted(groups.dropna().unique(), key=lambda name: (name not in _BASELINE_GROUPS, name))


def targets(table: pd.DataFrame) -> list[str]:
    """What a model can be trained to tell. Sex is the control."""
    labelled = [name for name, groups in groupings(table).items() if groups.nunique() == 2 and name != "split"]
    return labelled + ["sex"] * (table["sex"].nunique() == 2)


def labelled(table: pd.DataFrame, target: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows that have the target, with it as 0 or 1 in `label`, and the two classes' names."""
    if target not in targets(table):
        needs = {"depression": "PHQ scores on both sides of 10", "sex": "women and men"}.get(
            target, f"two groups under `{target}`"
        )
        raise VowelscopeError(f"The study has no {needs}; add them with `vowelscope label` or on the Speakers page.")
    groups = (table["sex"] if target == "sex" else groupings(table)[target]).dropna()
    classes = in_order(groups)
    return table.loc[groups.index].assign(label=(groups == classes[1]).astype(int)), classes


def vowel_means(study: Study) -> pd.DataFrame:
    table = _digests(study, "vowel_means", digest.VOWEL_COLUMNS)
    return table.assign(vowel=np.array(list(VOWELS))[table["vowel"].astype(int)])


def window_moments(study: Study) -> pd.DataFrame:
    table = _digests(study, "window_moments", digest.MOMENT_COLUMNS).astype({"n": int})
    return table.assign(measure=np.array(list(WINDOW_MEASURES))[table["measure"].astype(int)])


def window_sample(study: Study) -> pd.DataFrame:
    return _digests(study, "window_sample", digest.SAMPLE_COLUMNS).astype({"n": int, "first": int})


def _digests(study: Study, name: str, columns: Sequence[str]) -> pd.DataFrame:
    rows = study.query(f"SELECT id, {name} FROM recordings ORDER BY id")
    values = np.frombuffer(b"".join(row[1] for row in rows), "<f8").reshape(-1, len(columns))
    owners = pd.Index([row[0] for row in rows], dtype=str).repeat([len(row[1]) // (8 * len(columns)) for row in rows])
    return pd.DataFrame(values, columns=list(columns)).assign(id=owners)
