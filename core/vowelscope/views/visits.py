"""One measure across a person's visits."""

from typing import Any

import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.measures.definitions import MEASURES
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, scatter, text

_COLUMNS = 4


def visits_chart(visits: pd.DataFrame, changes: pd.DataFrame) -> Figure:
    """A panel per measure, and one for the questionnaire if there is any."""
    place = {recording: index for index, recording in enumerate(visits.index)}
    titled = [
        (f"<b>{MEASURES[name].label}</b> ({MEASURES[name].unit})", *_measure(name, rows, place))
        for name, rows in changes.groupby("measure", sort=False)
    ]
    if visits["phq"].notna().any():
        titled.append(
            (
                "<b>PHQ</b> (points)",
                [scatter(range(len(visits)), visits["phq"], palette.NEUTRAL, mode="lines+markers", connectgaps=True)],
                [0, 27],
            )
        )
    rows, traces = -(-len(titled) // _COLUMNS), []
    layout: dict[str, Any] = {"annotations": []}
    numbers = {
        "tickvals": list(place.values()),
        "ticktext": [f"Visit {n + 1}" if len(place) < 5 else str(n + 1) for n in place.values()],
    }
    for index, (title, own_traces, extent) in enumerate(titled):
        own, left, top = in_panel(index), index % _COLUMNS / _COLUMNS, 1 - index // _COLUMNS / rows
        x = axis(
            domain=[left + 0.035, left + 0.24],
            anchor=own["yaxis"],
            range=[-0.4, len(place) - 0.6],
            showgrid=False,
            **numbers,
        )
        y = axis(domain=[top - 0.82 / rows, top - 0.14 / rows], anchor=own["xaxis"], range=extent, nticks=4)
        layout |= {f"xaxis{own['xaxis'][1:]}": x, f"yaxis{own['yaxis'][1:]}": y}
        layout["annotations"].append(
            {
                "text": title,
                "x": left,
                "y": top,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "left",
                "yanchor": "top",
                "showarrow": False,
            }
        )
        traces += [trace | own for trace in own_traces]
    return chart(traces, height=210 * rows + 20, margin={"l": 10, "r": 10, "t": 10, "b": 0}, **layout)


def _measure(name: str, rows: pd.DataFrame, place: dict[str, int]) -> tuple[list[Trace], list[float]]:
    definition, x = MEASURES[name], rows["id"].map(place)
    y, margin = rows["value"] * definition.scale, 2.2 * rows["error"].fillna(0) * definition.scale
    line = scatter(
        x,
        y,
        palette.NEUTRAL,
        mode="lines+markers",
        marker={"size": 7},
        error_y=error_bars(y, y - margin, y + margin, palette.NEUTRAL),
        text=list(map(text, rows["id"])),
        hovertemplate=f"%{{text}}: %{{y:.{definition.digits}f}}<extra></extra>",
    )
    marked, rises = rows["marked"], (rows["change"] > 0)[rows["marked"]].tolist()
    marks = scatter(
        x[marked], y[marked], palette.PERSON, mode="markers+text", hoverinfo="skip", cliponaxis=False,
        marker={"size": 15, "symbol": ["triangle-up" if rise else "triangle-down" for rise in rises]},
        text=[f"<b>{definition.words[rise]}</b>" for rise in rises], textfont={"color": palette.PERSON},
        textposition=["top center" if rise else "bottom center" for rise in rises],
    )  # fmt: skip
    # Never so close that a trivial change looks large.
    room = max(0.35 * (y.max() - y.min()), 1.2 * definition.notable_change * abs(y.mean()), 1.2 * margin.max())
    return [line, marks], [y.min() - room, y.max() + room]
