"""Charts of window sizes and of a model's evaluation."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import runs
from vowelscope.networks.evidence import Evaluation, Report
from vowelscope.research.papers import TABLE_5
from vowelscope.training.assessment import THRESHOLD
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, panels, rule, scatter, text
from vowelscope.views.markup import clock

type Reports = Mapping[int, Report]  # by window size
_METRICS = {"auc": "AUC", "macro_f1": "Macro F1"}
_LABEL_LETTERS = 22
_SHADE = {
    "type": "rect",
    "yref": "paper",
    "y0": 0,
    "y1": 1,
    "layer": "below",
    "line": {"width": 0},
    "fillcolor": palette.translucent(palette.NEUTRAL, 0.16),
}


def size_timelines(analysis: Analysis) -> tuple[str, Figure]:
    """A sentence and a chart of one speaker's scores, shaded where the sizes fall on different sides of 0.5."""
    minutes = np.linspace(0, analysis.duration_s / 60, 400)
    traces = []
    curves = []
    for index, (n, windows) in enumerate(analysis.windows.groupby("n")):
        middles = (windows["start_s"] + windows["end_s"]) / 2 / 60
        traces.append(_size_line(index, n, middles, windows["score"], marker={"size": 4}))
        curves.append(np.interp(minutes, middles, windows["score"], left=np.nan, right=np.nan))
    scores = np.array(curves)
    split = (scores > THRESHOLD).any(0) & (scores <= THRESHOLD).any(0)
    shared = np.isfinite(scores).sum(0) > 1

    sentence = "Fewer than two window sizes overlap in this recording, so there is nothing to compare."
    if shared.any():
        gaps = np.nanmax(scores[:, shared], 0) - np.nanmin(scores[:, shared], 0)
        widest_at_s = 60 * minutes[shared][gaps.argmax()]
        sides = "always fall on the same side of 0.5"
        if split.any():
            sides = f"fall on different sides of 0.5 for {split[shared].mean():.0%} of the time (shaded)"
        sentence = f"The sizes' scores {sides}, and differ most at {clock(widest_at_s)}, by {gaps.max():.2f}."
    shades = [_SHADE | {"x0": minutes[start], "x1": minutes[stop - 1]} for start, stop in runs(split)]
    figure = chart(
        traces,
        height=300,
        shapes=[*shades, rule(THRESHOLD)],
        xaxis=axis("Middle of the window (minutes)"),
        yaxis=axis("Window score (0 to 1)", range=[0, 1]),
    )
    return sentence, figure


def metrics_chart(reports: Reports, *, beside_paper: bool = True) -> Figure:
    x = np.arange(len(reports))
    traces = []
    for panel, metric in enumerate(_METRICS):
        own = in_panel(panel) | {"showlegend": panel == 1, "hovertemplate": "%{y:.2f}"}
        values = [getattr(report, metric) for report in reports.values()]
        low, high = np.array([getattr(report, f"{metric}_ci") for report in reports.values()]).T
        bars = error_bars(values, low, high, palette.SCORE)
        name = "95% interval"
        traces.append(scatter(x, values, palette.SCORE, name=name, marker={"size": 12}, error_y=bars, **own))

        seed_x = np.repeat(x + 0.18, [len(report.seeds) for report in reports.values()])
        seed_values = [getattr(seed, metric) for report in reports.values() for seed in report.seeds]
        ring = {"size": 7, "symbol": "circle-open"}
        traces.append(scatter(seed_x, seed_values, palette.SCORE, name="One training run", marker=ring, **own))

        if beside_paper:
            paper = [TABLE_5.get(n, {}).get(metric) for n in reports]
            diamond = {"size": 10, "symbol": "diamond"}
            traces.append(scatter(x - 0.18, paper, palette.NEUTRAL, name="In the paper", marker=diamond, **own))
    sizes = axis(
        "Window size",
        tickvals=x.tolist(),
        ticktext=list(map(str, reports)),
        range=[-0.6, len(x) - 0.4],
        showgrid=False,
    )
    layout = panels(list(_METRICS.values()), sizes, axis(range=[0, 1.02]), share_y=True, gap=0.04)
    return chart(traces, shapes=[rule(0.5)], **layout)


def alternatives_chart(evaluation: Evaluation) -> Figure:
    """A row for each candidate, at its largest window size."""
    candidates = {row.candidate: row for row in sorted(evaluation.alternatives, key=lambda row: row.n or 0)}
    rows = sorted(candidates.values(), key=lambda row: row.auc)
    names = ["<br>".join(map(text, textwrap.wrap(row.candidate, _LABEL_LETTERS))) for row in rows]
    aucs = [row.auc for row in rows]
    low, high = np.transpose([row.auc_ci for row in rows])
    look: dict[str, Any] = {"marker": {"size": 10}, "hovertemplate": "%{x:.2f}"}
    bars = error_bars(aucs, low, high, palette.SCORE)
    depression = scatter(aucs, names, palette.SCORE, name="Depression", error_x=bars, **look)
    look["marker"] = {"size": 9, "symbol": "diamond-open"}
    sex = scatter([row.sex_auc for row in rows], names, palette.NEUTRAL, name="Women from men", **look)
    x = axis("How well it tells them apart (AUC)", range=[0.3, 1])
    y = axis(type="category", showgrid=False)
    return chart([depression, sex], height=110 + 38 * len(rows), xaxis=x, yaxis=y, shapes=[rule(0.5, upright=True)])


def curves_chart(reports: Reports) -> Figure:
    roc = in_panel(0)
    calibration = in_panel(1)
    traces = [
        scatter([0, 1], [0, 1], palette.NEUTRAL, mode="lines", line={"width": 1}, hoverinfo="skip", **panel)
        for panel in (roc, calibration)
    ]
    for index, (n, report) in enumerate(reports.items()):
        false_rate, true_rate = report.roc
        mean_scores, shares = report.calibration
        traces.append(_size_line(index, n, false_rate, true_rate, marker={"size": 1}, **roc))
        traces.append(_size_line(index, n, mean_scores, shares, marker={"size": 7}, showlegend=False, **calibration))
    x = axis("False positive rate", range=[0, 1])
    y = axis("True positive rate", range=[0, 1.02])
    layout = panels(["ROC", "Calibration"], x, y, gap=0.1)
    layout["xaxis2"]["title"] = {"text": "Mean score, by fifths"}
    layout["yaxis2"]["title"] = {"text": "Share that is positive"}
    return chart(traces, height=380, **layout)


def confusion_chart(
    matrices: Mapping[str, Sequence[Sequence[int]]], classes: Sequence[str], *, height: int = 280
) -> Figure:
    """Shaded by each cell's share of its true class."""
    names = list(map(text, classes))
    shades = [[0, palette.translucent(palette.SCORE, 0.04)], [1, palette.translucent(palette.SCORE, 0.75)]]
    traces = []
    for panel, matrix in enumerate(matrices.values()):
        counts = np.array(matrix)
        shares = counts / counts.sum(1, keepdims=True).clip(1)
        cells = {
            "type": "heatmap",
            "x": names,
            "y": names,
            "z": shares.tolist(),
            "zmin": 0,
            "zmax": 1,
            "colorscale": shades,
            "showscale": False,
            "xgap": 3,
            "ygap": 3,
            "hovertemplate": "%{z:.0%} of %{y}<extra></extra>",
            **in_panel(panel),
        }
        numbers = scatter(
            np.tile(names, len(names)),
            np.repeat(names, len(names)),
            palette.SCORE,
            mode="text",
            text=counts.ravel().tolist(),
            hoverinfo="skip",
            **in_panel(panel),
        )
        traces += [cells, numbers]
    x = axis("Predicted", type="category", showgrid=False)
    y = axis("True", type="category", autorange="reversed", showgrid=False)
    layout = panels(list(matrices), x, y, share_y=True, gap=0.04)
    layout["margin"] = {"l": 10, "r": 10, "t": 30, "b": 10}
    return chart(traces, height=height, **layout)


def _size_line(index: int, n: object, x: Any, y: Any, **settings: Any) -> Trace:
    colour, dash = palette.SIZE_STYLES[index % len(palette.SIZE_STYLES)]
    return scatter(
        x,
        y,
        colour,
        mode="lines+markers",
        name=f"n = {n}",
        line={"dash": dash, "width": 2.2},
        legendgroup=str(n),
        hovertemplate="%{x:.2f}, %{y:.2f}",
        **settings,
    )
