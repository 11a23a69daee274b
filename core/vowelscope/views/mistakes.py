"""The people whom a stored result gets most wrong, as a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from vowelscope.research.mistakes import most_wrong
from vowelscope.stats.metrics import auc


def best_system(result: Mapping[str, Any], predictions: pd.DataFrame) -> str:
    """The one whose mistakes say most."""
    merit = {}
    for system, rows in predictions.dropna(subset="prediction").groupby("system", sort=False):
        labels = rows["label"].to_numpy()
        predicted = rows["prediction"].to_numpy()
        merit[str(system)] = (
            np.nan_to_num(auc(labels, predicted)) if _classes(result) else -abs(labels - predicted).mean()
        )
    return max(merit, key=merit.__getitem__)


def mistake_table(result: Mapping[str, Any], predictions: pd.DataFrame, system: str) -> pd.DataFrame:
    """As text, worst first."""
    classes = _classes(result)
    wrong = most_wrong(predictions[predictions["system"] == system], of_groups=bool(classes))
    rows = []
    for row in wrong.itertuples():
        label = classes[row.label] if classes else f"{row.label:g}"
        error = f"{row.error:.0%} of {classes[1 - row.label]}" if classes else f"{row.error:.1f}"
        rows.append((row.id, label, f"{row.prediction:.2f}", error))
    return pd.DataFrame(
        rows, columns=["Recording", "Label", "Prediction", "On the wrong side of" if classes else "Error"]
    )


def _classes(result: Mapping[str, Any]) -> list[str]:
    return result.get("target", result)["classes"]
