"""What all Plotly charts share.

Traces are plain dictionaries, which are built many times faster than Plotly's objects.
"""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from vowelscope.views import palette

type Trace = dict[str, Any]
_AXIS_ROOM = {"l": 66, "b": 62}
GRID = palette.translucent(palette.NEUTRAL, 0.18)


def text(value: object) -> str:
    """Plotly reads labels as HTML."""
    return html.escape(str(value), quote=False)


def axis(title: str = "", /, **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 12},
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
    } | settings


def chart(traces: Sequence[Trace], *, height: int = 340, **layout: Any) -> Figure:
    defaults = {
        "height": height, "margin": {"l": 10, "r": 10, "t": 34, "b": 10}, "hovermode": "closest", "dragmode": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"},
    }  # fmt: skip
    return Figure({"data": list(traces), "layout": _with_room(defaults | layout)}, _validate=False)


def _with_room(layout: dict[str, Any]) -> dict[str, Any]:
    """Plotly draws a chart again for each margin that it has to widen, so the usual ones are wide enough at once."""
    margin = layout["margin"]
    return layout | {"margin": margin | {side: max(margin[side], least) for side, least in _AXIS_ROOM.items()}}


def panels(
    titles: Sequence[str], x: dict[str, Any], y: dict[str, Any], *, gap: float = 0.07, share_y: bool = False
) -> dict[str, Any]:
    """The layout of panels side by side. `in_panel` puts a trace in one."""
    layout: dict[str, Any] = {"annotations": [], "margin": {"l": 10, "r": 10, "t": 62, "b": 10}}
    width = (1 - gap * (len(titles) - 1)) / len(titles)
    for index, title in enumerate(titles):
        left, own = index * (width + gap), in_panel(index)
        shared = {"matches": "y", "showticklabels": False, "title": {"text": ""}} if share_y and index else {}
        layout[f"xaxis{own['xaxis'][1:]}"] = x | {"domain": [left, min(left + width, 1)], "anchor": own["yaxis"]}
        layout[f"yaxis{own['yaxis'][1:]}"] = y | {"anchor": own["xaxis"]} | shared
        layout["annotations"].append(
            {
                "text": f"<b>{text(title)}</b>",
                "x": left + width / 2,
                "y": 1,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "center",
                "yanchor": "bottom",
                "showarrow": False,
            }
        )
    return layout


def in_panel(index: int) -> dict[str, str]:
    return {"xaxis": f"x{index + 1 if index else ''}", "yaxis": f"y{index + 1 if index else ''}"}


def scatter(x: Any, y: Any, colour: str, /, **settings: Any) -> Trace:
    """Only a named trace is in the legend."""
    marker, line = ({"color": colour} | settings.pop(part, {}) for part in ("marker", "line"))
    trace = {
        "type": "scatter",
        "x": np.asarray(x).tolist(),
        "y": np.asarray(y).tolist(),
        "mode": "markers",
        "marker": marker,
        "line": line,
    }
    name = settings.pop("name", "")
    return trace | {"name": text(name), "showlegend": bool(name)} | settings


def error_bars(values: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    values, low, high = (np.asarray(part, float) for part in (values, low, high))
    return {
        "array": (high - values).tolist(),
        "arrayminus": (values - low).tolist(),
        "color": colour,
        "thickness": 1.4,
        "width": 0,
    }


def rule(at: float, *, upright: bool = False, panel: int = 0) -> dict[str, Any]:
    along, across = ("y", "x") if upright else ("x", "y")
    own = in_panel(panel)
    return {
        "type": "line",
        f"{along}ref": f"{own[along + 'axis']} domain",
        f"{along}0": 0,
        f"{along}1": 1,
        f"{across}ref": own[across + "axis"],
        f"{across}0": at,
        f"{across}1": at,
        "line": {"color": palette.NEUTRAL, "width": 1, "dash": "dot"},
    }


def signed_bars(labels: Sequence[str], values: Sequence[float], title: str, *, height: int = 200) -> Figure:
    colours = [palette.RAISES if value > 0 else palette.LOWERS for value in values]
    bars = {
        "type": "bar",
        "x": list(map(text, labels)),
        "y": list(values),
        "marker": {"color": colours},
        "hovertemplate": "%{x}: %{y:+.3g}<extra></extra>",
    }
    return chart(
        [bars],
        height=height,
        xaxis=axis(type="category"),
        yaxis=axis(title, exponentformat="none"),
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
    )
