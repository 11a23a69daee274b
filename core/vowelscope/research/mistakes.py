"""The people whom a model gets most wrong."""

import pandas as pd

_SHOWN = 10


def most_wrong(predictions: pd.DataFrame, *, of_groups: bool) -> pd.DataFrame:
    """Of one system's rows of `predictions_of`: each person's worst recording, with its `error`, worst first.

    For a score, the error is the distance from it. For groups, it is the share of the other group that the recording
    lies on the wrong side of, which does not depend on the scale of the predictions.
    """
    rows = predictions.dropna(subset="prediction")
    if of_groups:
        positive = rows["label"] == 1
        others_below = rows["prediction"].rank() - rows.groupby("label")["prediction"].rank()
        error = (1 - others_below / (~positive).sum()).where(positive, others_below / positive.sum())
    else:
        error = (rows["prediction"] - rows["label"]).abs()
    wrong = rows.assign(error=error)[error > 0]
    return wrong.sort_values("error", ascending=False, kind="stable").drop_duplicates("person").head(_SHOWN)
