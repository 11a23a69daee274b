"""Whether the window size matters, for a study's own scores."""

from typing import Any

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.typed_data import as_plain
from vowelscope.networks.card import Card
from vowelscope.networks.evidence import SizeComparison
from vowelscope.research.accounts import Account
from vowelscope.research.confounds import possible_confounds
from vowelscope.research.papers import TABLE_5
from vowelscope.research.results import WindowSizeResult
from vowelscope.research.sample import UNSCORED, Sample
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


def window_size_result(
    study: Study, model: str | None = None, seed: int = 0, fewest_people: int = 0
) -> WindowSizeResult:
    """`fewest_people` with a label and a score are needed, or it raises."""
    sample = Sample.scored_by(study, model)
    if sample.rows.empty:
        raise VowelscopeError("No recording has a score of this model; score the study with it first.")
    card = study.card(sample.rows["model"].iloc[0])
    sample, target = sample.labelled(card.target, scores=False)
    rows = sample.rows
    too_short = {n: rows["id"][rows["utterances"] < n].tolist() for n in card.sizes}
    sample = sample.keeping(rows["utterances"] >= min(card.sizes), f"with fewer than {min(card.sizes)} utterances")
    sample = sample.keeping(rows.filter(regex="^score_").notna().any(axis=1), UNSCORED)

    if sample.people < fewest_people:
        raise VowelscopeError(f"It takes {fewest_people} people with a label and a score, and has {sample.people}.")

    people = sample.rows
    no_score = [np.nan] * len(card.seeds)
    scores = {}
    for n in card.sizes:
        stored = people.get(f"seeds_{n}", [None] * len(people))
        by_seed = [values if isinstance(values, list) else no_score for values in stored]
        scores[n] = np.reshape(by_seed, (len(people), len(card.seeds)))
    columns = possible_confounds(sample, target.name, card.not_confounds)
    comparison = assess_sizes(people[["person", "sex", "label"]], scores, columns=columns, seed=seed)
    if not comparison.same_people:
        raise VowelscopeError("Too few labelled recordings have a score; add longer recordings of both classes.")
    return WindowSizeResult(
        **vars(comparison),
        classes=target.classes,
        too_short=too_short,
        settings={"model": card.id, "source": model, "seed": seed},
        account=Account.of(sample),
    )


def result_of_card(card: Card) -> WindowSizeResult:
    """On the people of the model's own cross-validation."""
    found = card.evaluation
    return WindowSizeResult(
        sizes=found.sizes,
        same_people=found.same_people,
        differences=found.differences,
        untested=found.untested,
        classes=card.classes,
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
    return pd.DataFrame(rows).dropna(axis=1, how="all")
