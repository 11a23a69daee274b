"""Whether the window size matters, for a study's own scores."""

from typing import Any

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.typed_data import as_plain
from vowelscope.networks.card import Card
from vowelscope.networks.evidence import SizeComparison
from vowelscope.research.papers import TABLE_5
from vowelscope.research.results import WindowSizeResult
from vowelscope.study import cohort
from vowelscope.study.scores import scored_speakers
from vowelscope.study.store import Study
from vowelscope.training.assessment import assess_sizes

_METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "macro_f1": "Macro F1"}


def compare_window_sizes(study: Study, *, model: str | None = None, seed: int = 0) -> dict[str, Any]:
    """Assesses the stored scores against the labels. No score comes from a model that trained on its person.

    Args:
        study: A labelled study.
        model: The name of another model that has scored the study, such as `sex-removed`.
        seed: Of the intervals.

    Returns:
        What `evaluate` does, and the recordings that are `too_short` for each size.

    Raises:
        VowelscopeError: If too few recordings have both a label and a score.
    """
    return as_plain(window_size_result(study, model, seed))


def window_size_result(study: Study, model: str | None = None, seed: int = 0) -> WindowSizeResult:
    speakers = scored_speakers(study, model)
    if speakers.empty:
        raise VowelscopeError(f"There are no recordings in {study.folder}; check --study, or analyse some first.")
    card = study.card(speakers["model"].iloc[0])
    people, classes = cohort.labelled(speakers, card.target)
    no_score = [np.nan] * len(card.seeds)
    scores = {}
    for n in card.sizes:
        stored = people.get(f"seeds_{n}", [None] * len(people))
        scores[n] = np.array([by_seed if isinstance(by_seed, list) else no_score for by_seed in stored])
    comparison = assess_sizes(people[["person", "sex", "label"]], scores, seed=seed)
    if not comparison.same_people:
        raise VowelscopeError("Too few labelled recordings have a score; add longer recordings of both classes.")
    return WindowSizeResult(
        **vars(comparison),
        classes=classes,
        too_short={n: people["id"][people["utterances"] < n].tolist() for n in card.sizes},
        settings={"model": card.id, "seed": seed},
    )


def result_of_card(card: Card) -> WindowSizeResult:
    """On the people of the model's own cross-validation."""
    found = card.evaluation
    return WindowSizeResult(
        sizes=found.sizes, same_people=found.same_people, differences=found.differences, classes=card.classes
    )


def metrics_table(comparison: SizeComparison, *, beside_paper: bool = True) -> pd.DataFrame:
    """On the people who are long enough for every size, beside the paper's Table 5."""
    rows = []
    for n, report in comparison.comparable.items():
        low, high = report.auc_ci
        row: dict[str, object] = {"n": n, "People": report.people, "AUC": report.auc, "AUC low": low, "AUC high": high}
        for metric, label in _METRICS.items():
            row[label] = getattr(report, metric)
            if beside_paper:
                row[f"{label} (paper)"] = TABLE_5.get(n, {}).get(metric)
        row["Validated"] = report.validated
        rows.append(row)
    return pd.DataFrame(rows)


def conclusion(comparison: SizeComparison) -> str:
    above = [str(n) for n, report in comparison.sizes.items() if report.auc_ci[0] > 0.5]
    chance = f"Better than chance: n = {', '.join(above)}." if above else "No size does better than chance."
    clear = [row for row in comparison.differences if row.beyond_noise]
    if not clear:
        return f"No difference between the window sizes exceeds noise. {chance}"
    row = max(clear, key=lambda row: abs(row.difference))
    better, worse = (row.second, row.first) if row.difference > 0 else (row.first, row.second)
    metric = "AUC" if row.metric == "auc" else "macro F1"
    return f"n = {better} beats n = {worse} by {abs(row.difference):.2f} in {metric}, which exceeds noise. {chance}"
