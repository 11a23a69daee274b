"""Whether the window size matters, for a study's own scores."""

from typing import Any

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import plain
from vowelscope.research.papers import TABLE_5
from vowelscope.study import cohort
from vowelscope.study.store import Study
from vowelscope.training.assessment import assess_sizes

_METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "macro_f1": "Macro F1"}


def compare_window_sizes(study: Study, *, seed: int = 0) -> dict[str, Any]:
    """Assesses the stored scores against the labels. No score comes from a model that trained on its person."""
    speakers = cohort.speakers(study)
    if speakers.empty:
        raise VowelscopeError(f"There are no recordings in {study.folder}; check --study, or analyse some first.")
    card = study.card(speakers["model"].mode().iloc[0])
    people, classes = cohort.labelled(speakers[speakers["model"] == card.id], card.target)
    missing = [np.nan] * len(card.seeds)
    columns = people.reindex(columns=[f"seeds_{n}" for n in card.sizes])
    scores = {n: np.array([s if isinstance(s, list) else missing for s in columns[f"seeds_{n}"]]) for n in card.sizes}
    evaluation = assess_sizes(people[["person", "sex", "label"]], scores, seed=seed)
    if "same_people" not in evaluation:
        raise VowelscopeError("Too few labelled recordings have a score; add longer recordings of both classes.")
    too_short = {n: people["id"][people["utterances"] < n].tolist() for n in card.sizes}
    return plain(
        evaluation | {"classes": classes, "too_short": too_short, "settings": {"model": card.id, "seed": seed}}
    )


def metrics_table(evaluation: dict[str, Any]) -> pd.DataFrame:
    """On the people who are long enough for every size, beside the paper's Table 5."""
    rows = []
    for n, report in evaluation.get("same_people", evaluation["sizes"]).items():
        row = {
            "n": int(n),
            "People": report["people"],
            "AUC": report["auc"],
            "AUC low": report["auc_ci"][0],
            "AUC high": report["auc_ci"][1],
        }
        for metric, label in _METRICS.items():
            row |= {label: report[metric], f"{label} (paper)": TABLE_5.get(int(n), {}).get(metric)}
        rows.append(row | {"Validated": report["validated"]})
    return pd.DataFrame(rows)


def conclusion(evaluation: dict[str, Any]) -> str:
    clear = [row for row in evaluation.get("differences", []) if row["beyond_noise"]]
    above = [n for n, report in evaluation["sizes"].items() if (report["auc_ci"][0] or 0) > 0.5]
    chance = f"Better than chance: n = {', '.join(above)}." if above else "No size does better than chance."
    if not clear:
        return f"No difference between the window sizes exceeds noise. {chance}"
    row = max(clear, key=lambda row: abs(row["difference"]))
    worse, better = (row["first"], row["second"])[:: 1 if row["difference"] > 0 else -1]
    metric = "AUC" if row["metric"] == "auc" else "macro F1"
    return f"n = {better} beats n = {worse} by {abs(row['difference']):.2f} in {metric}, which exceeds noise. {chance}"
