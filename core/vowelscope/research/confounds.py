"""The columns of a study that a model's scores are checked against."""

import re
from collections.abc import Sequence

import pandas as pd

from vowelscope.inputs.tables import column_key
from vowelscope.research.columns import column_names, covariate, is_number
from vowelscope.research.sample import Sample

_TESTED_ELSEWHERE = ("sex", "split")
_SYMPTOM_SCALES = re.compile(r"depression$|phq|hamd|hdrs|madrs|bdi|qids|cesd|gad7|pcl|ptsd")
_GIVE_DEPRESSION = ("group", "diagnosis", "label")


def possible_confounds(sample: Sample, target: str, not_confounds: Sequence[str] = ()) -> pd.DataFrame:
    """A row per recording: the recording conditions, and every label column that is not a measure of the outcome.

    Args:
        not_confounds: Further columns that measure the outcome, or follow from it.
    """
    columns = sample.conditions()
    for name in checked_columns(sample.rows, target):
        values = covariate(sample.rows, name, strict=False)
        is_free_text = not is_number(values) and values.nunique() > max(sample.people / 2, 2)  # names, or notes
        if name not in not_confounds and not is_free_text:
            columns[name] = values
    return columns.reset_index(drop=True)


def checked_columns(speakers: pd.DataFrame, target: str) -> list[str]:
    """The label columns whose names do not say that they are the outcome."""
    exempt = {target, *_TESTED_ELSEWHERE, *(_GIVE_DEPRESSION if target == "depression" else ())}
    names = column_names(speakers)
    return [name for name in names if name not in exempt and not _SYMPTOM_SCALES.match(column_key(name))]
