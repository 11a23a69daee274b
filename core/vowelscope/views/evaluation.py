"""Charts of window sizes and of a model's evaluation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import runs
from vowelscope.research.papers import TABLE_5
from vowelscope.training.assessment import THRESHOLD
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, panels, rule, scatter, text
from vowelscope.views.markup import clock

type Reports = Mapping[str, Mapping[str, Any]]  # by window size
_METRICS = {"auc": "AUC", "macro_f1": "Macro F1"}


def size_timelines(analysis: Analysis) -> tuple[str, Figure]:
    """One speaker's scores at each size, shaded where the sizes fall on different sides of 0.5; and a sentence on
    that.
    """
    curves = {
        n: (((w["start_s"] + w["end_s"]) / 120).to_numpy(), w["score"].to_numpy())
        for n, w in analysis.windows.groupby("n")
    }
    traces = [_size_line(index, n, *curve, marker={"size": 4}) for index, (n, curve) in enumerate(curves.items())]
    minutes = np.linspace(0, analysis.duration_s / 60, 400)
    scores = np.array([np.interp(minutes, *curve, left=np.nan, right=np.nan) for curve in curves.values()])
    split = (scores > THRESHOLD).sum(0) * (scores <= THRESHOLD).sum(0) > 0
    shared = np.isfinite(scores).sum(0) > 1
    shade = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "layer": "below",
        "line": {"width": 0},
        "fillcolor": palette.translucent(palette.NEUTRAL, 0.16),
    }
    shapes = [shade | {"x0": minutes[start], "x1": minutes[stop - 1]} for start, stop in runs(split)] + [
        rule(THRESHOLD)
    ]
    sentence = "Fewer than two window sizes overlap in this recording, so there is nothing to compare."
    if shared.any():
        gaps = np.nanmax(scores[:, shared], 0) - np.nanmin(scores[:, shared], 0)
        sentence = (
            "The sizes fall on different sides of 0.5 for "
            f"{split[shared].mean():.0%} of the time that they share (shaded), "
            f"and differ most at {clock(60 * minutes[shared][gaps.argmax()])}, by {gaps.max():.2f}."
        )
    return sentence, chart(
        traces,
        height=300,
        shapes=shapes,
        xaxis=axis("Middle of the window (minutes)"),
        yaxis=axis("Window score (0 to 1)"),
    )


def metrics_chart(reports: Reports) -> Figure:
    x, traces = np.arange(len(reports)), []
    for panel, metric in enumerate(_METRICS):
        own = in_panel(panel) | {"showlegend": panel == 1, "hovertemplate": "%{y:.2f}"}
        values, (low, high) = (
            [r[metric] for r in reports.values()],
            np.array([r[f"{metric}_ci"] for r in reports.values()], float).T,
        )
        seeds = np.array(
            [(at + 0.18, seed[metric]) for at, report in enumerate(reports.values()) for seed in report["seeds"]]
        )
        paper = [TABLE_5.get(int(n), {}).get(metric) for n in reports]
        traces += [
            scatter(
                x,
                values,
                palette.SCORE,
                name="Seeds averaged, 95% interval",
                marker={"size": 12},
                error_y=error_bars(values, low, high, palette.SCORE),
                **own,
            ),
            scatter(
                seeds[:, 0],
                seeds[:, 1],
                palette.SCORE,
                name="One seed",
                marker={"size": 7, "symbol": "circle-open"},
                **own,
            ),
            scatter(
                x - 0.18,
                paper,
                palette.NEUTRAL,
                name="The paper's Table 5",
                marker={"size": 10, "symbol": "diamond"},
                **own,
            ),
        ]
    sizes = axis(
        "Window size (utterances)",
        tickvals=x.tolist(),
        ticktext=list(reports),
        range=[-0.6, len(x) - 0.4],
        showgrid=False,
    )
    return chart(
        traces,
        shapes=[rule(0.5)],
        **panels(list(_METRICS.values()), sizes, axis("0 to 1", range=[0, 1.02]), share_y=True, gap=0.04),
    )


def curves_chart(reports: Reports) -> Figure:
    traces = []
    for panel, curve in enumerate(("roc", "calibration")):
        own = in_panel(panel)
        traces.append(
            scatter([0, 1], [0, 1], palette.NEUTRAL, mode="lines", line={"width": 1}, hoverinfo="skip", **own)
        )
        for index, (n, report) in enumerate(reports.items()):
            traces.append(
                _size_line(index, n, *report[curve], marker={"size": 7 if panel else 1}, showlegend=not panel, **own)
            )
    layout = panels(
        ["ROC", "Calibration"],
        axis("False positive rate", range=[0, 1]),
        axis("True positive rate", range=[0, 1.02]),
        gap=0.1,
    )
    layout["xaxis2"]["title"], layout["yaxis2"]["title"] = (
        {"text": "Mean score of a fifth of the recordings"},
        {"text": "Share that is positive"},
    )
    return chart(traces, height=380, **layout)


def confusion_chart(
    matrices: Mapping[str, Sequence[Sequence[int]]], classes: Sequence[str], *, height: int = 280
) -> Figure:
    """Shaded by each cell's share of its true class."""
    names, traces = list(map(text, classes)), []
    for panel, matrix in enumerate(matrices.values()):
        counts = np.array(matrix)
        shades = [[0, palette.translucent(palette.SCORE, 0.04)], [1, palette.translucent(palette.SCORE, 0.75)]]
        shares = (counts / counts.sum(1, keepdims=True).clip(1)).tolist()
        traces += [
            {
                "type": "heatmap",
                "x": names,
                "y": names,
                "z": shares,
                "zmin": 0,
                "zmax": 1,
                "colorscale": shades,
                "showscale": False,
                "xgap": 3,
                "ygap": 3,
            }
            | {"hovertemplate": "%{z:.0%} of %{y}<extra></extra>", **in_panel(panel)},
            scatter(
                names * len(names),
                np.repeat(names, len(names)),
                palette.SCORE,
                mode="text",
                text=counts.ravel().tolist(),
                hoverinfo="skip",
                **in_panel(panel),
            ),
        ]
    x, y = (
        axis("Predicted", type="category", showgrid=False),
        axis("True", type="category", autorange="reversed", showgrid=False),
    )
    return chart(
        traces,
        height=height,
        **panels(list(matrices), x, y, share_y=True, gap=0.04) | {"margin": {"l": 10, "r": 10, "t": 30, "b": 10}},
    )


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
