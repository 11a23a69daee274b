"""The measures against the window score."""

import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.research.correlations import KINDS
from vowelscope.views import palette
from vowelscope.views.charts import axis, chart, error_bars, in_panel, panels, rule, scatter, text

_STYLES = dict(
    zip(
        KINDS,
        ((palette.SCORE, "circle"), (palette.SEX_COLOURS["female"], "square"), (palette.PERSON, "triangle-up")),
        strict=True,
    )
)
_MOST_POINTS = 1500


def correlation_chart(table: pd.DataFrame) -> Figure:
    """Filled marks survive the correction for multiple tests."""
    row_of, traces = {name: index for index, name in enumerate(WINDOW_MEASURES)}, []
    sizes = sorted(table["n"].unique())
    for panel, n in enumerate(sizes):
        for offset, (kind, (colour, symbol)) in enumerate(_STYLES.items()):
            rows = table[(table["n"] == n) & (table["kind"] == kind)]
            marker = {
                "size": 9,
                "symbol": [symbol if p < 0.05 else f"{symbol}-open" for p in rows["p_corrected"]],
                "line": {"width": 1.5, "color": colour},
            }
            traces.append(
                scatter(
                    rows["r"],
                    rows["measure"].map(row_of) + 0.19 * (offset - 0.5),
                    colour,
                    name=kind.capitalize(),
                    marker=marker,
                    error_x=error_bars(rows["r"], rows["low"], rows["high"], colour),
                    legendgroup=kind,
                    showlegend=not panel,
                    hovertemplate="r = %{x:.2f}",
                    **in_panel(panel),
                )
            )
        paper = table[table["n"] == n].dropna(subset="paper").drop_duplicates("measure")
        style = {
            "marker": {"symbol": "diamond", "size": 9},
            "legendgroup": "paper",
            "showlegend": not panel,
            "hovertemplate": "r = %{x:.2f}",
        }
        traces.append(
            scatter(
                paper["paper"],
                paper["measure"].map(row_of) - 0.29,
                palette.NEUTRAL,
                name="The paper (pooled)",
                **style,
                **in_panel(panel),
            )
        )
    names = [label.partition(" (")[0] for label in WINDOW_MEASURES.values()]
    y = axis(tickvals=list(row_of.values()), ticktext=names, range=[len(names) - 0.5, -0.5], showgrid=False)
    layout = panels(
        [f"n = {n}" for n in sizes], axis("Pearson's r with the score", range=[-1, 1]), y, gap=0.04, share_y=True
    )
    stripes = [
        {
            "type": "rect",
            "xref": "paper",
            "x0": 0,
            "x1": 1,
            "y0": row - 0.5,
            "y1": row + 0.5,
            "layer": "below",
            "line": {"width": 0},
            "fillcolor": palette.translucent(palette.NEUTRAL, 0.08),
        }
        for row in range(0, len(names), 2)
    ]
    return chart(
        traces,
        height=480,
        shapes=stripes + [rule(0, upright=True, panel=panel) for panel in range(len(sizes))],
        **layout,
    )


def window_scatter(sample: pd.DataFrame, sexes: pd.Series, n: int, measure: str) -> Figure:
    """Each point carries its recording and its window's first utterance."""
    windows = sample[sample["n"] == n].dropna(subset=measure)
    windows = windows.sample(min(len(windows), _MOST_POINTS), random_state=0)
    sex_of, traces = windows["id"].map(sexes), []
    for sex, name in palette.SEX_NAMES.items():
        rows = windows[sex_of == sex if sex else sex_of.isna()]
        marker = {"size": 8, "opacity": 0.7, "symbol": palette.SEX_SYMBOLS[sex]}
        traces.append(
            scatter(
                rows[measure],
                rows["score"],
                palette.SEX_COLOURS[sex],
                name=name,
                marker=marker,
                text=list(map(text, rows["id"])),
                customdata=rows[["id", "first"]].to_numpy().tolist(),
                hovertemplate="%{text}<br>%{x:.3g}, score %{y:.2f}<extra></extra>",
            )
        )
    return chart(traces, height=400, xaxis=axis(WINDOW_MEASURES[measure]), yaxis=axis("Window score (0 to 1)"))
