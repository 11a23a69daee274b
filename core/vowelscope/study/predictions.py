"""Out-of-fold predictions. Each recording keeps its own, so they go when it is removed."""

import secrets

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.study.store import Study

COLUMNS = ["id", "person", "fold", "label", "system", "prediction"]  # a fold of -1 is only trained on
_STORED = ["fold", "label", "system", "prediction"]


def keep_predictions(study: Study, predictions: pd.DataFrame, keys: pd.Series) -> str:
    """`keys` are the recordings', by the ids that `predictions` has. Gives the name that they are kept under."""
    name = f"predictions:{secrets.token_hex(6)}"
    study.frames.scatter(name, predictions[_STORED].set_index(predictions["id"].map(keys)))
    return name


def predictions_of(study: Study, number: int | None = None) -> pd.DataFrame:
    """A row per recording and system, with COLUMNS. Without a number, of the newest result that has predictions.

    Raises:
        VowelscopeError: There is no such result.
    """
    with study.reading():
        results = [result for result in study.experiments() if number in (None, result["number"])]
        name = next((result["predictions"] for result in results if "predictions" in result), None)
        if name is None:
            wanted = "No result" if number is None else f"No result numbered {number}"
            raise VowelscopeError(
                f"{wanted} in {study.folder} has folds and predictions; run `baselines`, `evaluate` or `cummins` first."
            )
        records = study.register.all()
        rows = study.frames.gathered(records, name)
    if rows.empty:
        return pd.DataFrame(columns=COLUMNS)
    names = pd.DataFrame({"id": record.id, "person": record.person.code} for record in records)
    names.index = pd.Index([record.key for record in records])
    return rows.join(names).reset_index(drop=True)[COLUMNS]


def folds_of(study: Study, number: int | None = None) -> pd.DataFrame:
    """A row per recording: `id`, `person`, `fold` and `label`."""
    if number is None:  # an audit has predictions, but no folds
        split = [result for result in study.experiments() if "predictions" in result and result["kind"] != "audit"]
        number = split[0]["number"] if split else None
    return predictions_of(study, number).drop_duplicates("id", ignore_index=True)[COLUMNS[:4]]
