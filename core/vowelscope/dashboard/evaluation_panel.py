"""An evaluation or another experiment's result, with its charts, tables and settings."""

import pandas as pd
import streamlit as st

from vowelscope.common.plain_data import to_json
from vowelscope.common.typed_data import as_plain, as_typed
from vowelscope.dashboard.widgets import download, literal, show_chart, show_table, takeaway
from vowelscope.research.baselines import Baselines
from vowelscope.research.results import EvaluationResult
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE
from vowelscope.views.baselines import baseline_chart
from vowelscope.views.evaluation import confusion_chart, curves_chart, metrics_chart
from vowelscope.views.glossary import explain
from vowelscope.views.readings import further_readings, read_result
from vowelscope.views.wording import span


def show_result(kind: str, result: object, name: str) -> None:
    """`result` is typed, or as the study stores it."""
    sentence, table = read_result(kind, result)
    takeaway(sentence)
    if kind == "evaluation":
        evaluation = as_typed(result, EvaluationResult)
        show_chart(metrics_chart(evaluation.comparable, beside_paper=evaluation.is_of_depression), f"{name}-metrics")
        st.caption(
            "AUC is how often someone of one group outscores someone of the other: 0.5 is chance, and 1 is perfect. "
            "Macro F1 judges the split at a score of 0.5, with both groups counting alike."
        )
        _show_details(evaluation, name)
    else:
        figure = baseline_chart(as_typed(result, Baselines)) if kind == "baselines" else None
        if figure:
            show_chart(figure, f"{name}-baselines")
        if kind == "audit" or figure:
            _fold_table(table, "Every check" if kind == "audit" else "As a table", name)
        elif not table.empty:
            show_table(table, name)
    for index, further in enumerate(further_readings(kind, result)):
        st.markdown(literal(further.sentence), help=explain(further.sentence))
        _fold_table(further.table, "As a table", f"{name}-{index + 2}")

    values = as_plain(result)
    if values.get("settings"):
        label = "Download the full result, with its settings"
        download(label, lambda: to_json(values, indent=1), f"{name}.json", type="tertiary")


def _fold_table(table: pd.DataFrame, label: str, name: str) -> None:
    if not table.empty:
        with st.expander(label):
            show_table(table, name)


def _show_details(result: EvaluationResult, name: str) -> None:
    details = {
        "As a table": _show_metrics,
        "Differences": _show_pairs,
        "ROC and calibration": _show_curves,
        "Right and wrong": _show_confusion,
    }
    chosen = st.pills("Details", list(details), key=f"{name}-details", label_visibility="collapsed")
    if chosen:
        details[chosen](result, name)


def _show_metrics(result: EvaluationResult, name: str) -> None:
    show_table(read_result("evaluation", result).table, name)


def _show_curves(result: EvaluationResult, name: str) -> None:
    reports = result.comparable
    best = max(reports, key=lambda n: reports[n].auc)
    takeaway(
        f"The highest curve is that of n = {best}, with an AUC of {reports[best].auc:.2f}. "
        "On the left, the diagonal is chance; on the right, it is a score that can be read as a probability."
    )
    show_chart(curves_chart(reports), f"{name}-curves")


def _show_confusion(result: EvaluationResult, name: str) -> None:
    matrices = {f"n = {n}": report.confusion for n, report in result.comparable.items()}
    right = [f"{matrix[0][0] + matrix[1][1]} at {size}" for size, matrix in matrices.items()]
    takeaway(f"Recordings on the right side of a score of 0.5: {', '.join(right)}.")
    show_chart(confusion_chart(matrices, result.classes), f"{name}-confusion")


def _show_pairs(result: EvaluationResult, name: str) -> None:
    tested = all(min(report.per_class) >= FEWEST_TO_RESAMPLE for report in result.comparable.values())
    rows = [
        {
            "Metric": row.metric,
            "Sizes": f"{row.second} less {row.first}",
            "Difference": row.difference,
            "95% interval": span(row.ci),
            "Beyond noise": ("yes" if row.beyond_noise else "no") if tested else "not tested",
        }
        for row in result.differences
    ]
    show_table(pd.DataFrame(rows), f"{name}-differences")
