"""An evaluation or another experiment's result, with its charts, tables and settings."""

from typing import Any

import pandas as pd
import streamlit as st

from vowelscope.common.plain_data import to_json
from vowelscope.dashboard.widgets import download, literal, show_chart, show_table, takeaway
from vowelscope.views.evaluation import confusion_chart, curves_chart, metrics_chart
from vowelscope.views.readings import read_result, span


def show_result(kind: str, result: dict[str, Any], name: str) -> None:
    sentence, table = read_result(kind, result)
    takeaway(sentence)
    reports = result.get("same_people", result["sizes"]) if kind == "evaluation" else None
    if reports:
        show_chart(metrics_chart(reports), f"{name}-metrics")
    show_table(table, name)
    if reports:
        _show_details(result, reports, name)
    if settings := result.get("settings"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal("Settings: " + ", ".join(f"{key} = {value}" for key, value in settings.items())))
            download("Download the full result", lambda: to_json(result, indent=1), f"{name}.json", type="tertiary")


def _show_details(result: dict[str, Any], reports: dict[str, Any], name: str) -> None:
    details = ("ROC and calibration", "Confusion", "Paired differences")
    detail = st.segmented_control("Details", details, key=f"{name}-details", label_visibility="collapsed")
    if detail == details[0]:
        best = max(reports, key=lambda n: reports[n]["auc"])
        takeaway(
            f"The highest curve is that of n = {best}, with an AUC of {reports[best]['auc']:.2f}. "
            "The diagonal is chance in the ROC, and perfect calibration beside it."
        )
        show_chart(curves_chart(reports), f"{name}-curves")
    elif detail == details[1]:
        right = [f"{sum(r['confusion'][k][k] for k in (0, 1))} at n = {n}" for n, r in reports.items()]
        takeaway(f"Recordings on the right side of a score of 0.5: {', '.join(right)}.")
        show_chart(
            confusion_chart({f"n = {n}": r["confusion"] for n, r in reports.items()}, result["classes"]),
            f"{name}-confusion",
        )
    elif detail:
        rows = [
            {
                "Metric": r["metric"],
                "Sizes": f"{r['second']} less {r['first']}",
                "Difference": r["difference"],
                "95% interval": span(r["ci"]),
                "Beyond noise": r["beyond_noise"],
            }
            for r in result.get("differences", [])
        ]
        show_table(pd.DataFrame(rows), f"{name}-differences")
