"""A person's questionnaire and measures across their visits."""

import datetime
from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from vowelscope.clinic.changes import Change, NotCompared, from_baseline, trend
from vowelscope.clinic.questionnaire import BANDS, baseline_phq, questionnaire_change
from vowelscope.clinic.series import Series, Visit
from vowelscope.inputs.labels import HIGHEST_PHQ
from vowelscope.measures.definitions import MEASURES
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, scatter, text
from vowelscope.views.visit_sentences import day

type Layout = dict[str, Any]

_COLUMNS = 3
_PANEL_HEIGHT = 200
_EVENT_LETTERS = 28
_EVENT_ROWS = 3
_EVENT_LINE = {"color": palette.NEUTRAL, "width": 1, "dash": "dot"}


def questionnaire_chart(series: Series) -> Figure:
    """The PHQ over its severity bands, with response and remission, and the events."""
    scored = [visit for visit in series.visits if visit.phq is not None]
    line = scatter(
        _places(series, scored),
        [visit.phq for visit in scored],
        palette.PERSON,
        mode="lines+markers",
        marker={"size": 9},
        text=[text(f"{visit.id}, {day(visit.date)}") for visit in scored],
        hovertemplate="%{text}: %{y}<extra></extra>",
    )
    shapes, annotations = _bands()
    before = baseline_phq(series)
    if before and before >= BANDS["mild"]:
        dashed = {"color": palette.PERSON, "width": 1, "dash": "dash"}
        shapes.append(_across(before / 2, before / 2) | {"type": "line", "line": dashed})
        annotations.append(_note("half of baseline", 0, before / 2, xref="x domain", xanchor="left", yanchor="bottom"))
    return chart(
        [line, _milestones(series)],
        height=270,
        margin={"l": 10, "r": 10, "t": 14, "b": 10},
        xaxis=_time_axis(series),
        yaxis=axis("PHQ (points)", range=[-1, HIGHEST_PHQ], tickvals=list(BANDS.values()), showgrid=False),
        shapes=[*shapes, *_event_lines(series, 0)],
        annotations=[*annotations, *_event_labels(series)],
    )


def measures_chart(series: Series, names: Sequence[str]) -> Figure:
    """A panel for each measure."""
    rows = -(-len(names) // _COLUMNS)
    traces: list[Trace] = []
    layout: Layout = {"annotations": [], "shapes": []}
    for index, name in enumerate(names):
        definition = MEASURES[name]
        own = in_panel(index)
        left = index % _COLUMNS / _COLUMNS
        top = 1 - index // _COLUMNS / rows
        across = {"domain": [left + 0.03, left + 0.315], "anchor": own["yaxis"], "nticks": 5}
        upright = {"domain": [top - 0.8 / rows, top - 0.14 / rows], "anchor": own["xaxis"], "nticks": 4}
        layout[own["xaxis"].replace("x", "xaxis")] = _time_axis(series) | across
        layout[own["yaxis"].replace("y", "yaxis")] = axis(range=_extent(series, name), **upright)

        title = f"<b>{definition.label}</b> ({definition.unit})"
        at_corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top", "font": {"size": 14}}
        layout["annotations"].append(_note(title, left, top, **at_corner))
        layout["shapes"] += [*_usual_band(series, name, index), *_event_lines(series, index)]
        traces += [trace | own for trace in (*_trend(series, name), _values(series, name), _marks(series, name))]
    return chart(traces, height=_PANEL_HEIGHT * rows + 10, margin={"l": 10, "r": 10, "t": 6, "b": 0}, **layout)


def _places(series: Series, visits: Sequence[Visit]) -> list[Any]:
    return [visit.date if series.is_dated else series.number(visit) for visit in visits]


def _time_axis(series: Series) -> Layout:
    """Of dates, or of the visits' numbers while any of them has no date."""
    if not series.is_dated:
        count = len(series.visits)
        return axis(range=[0.6, count + 0.4], tickprefix="Visit ", tick0=1, dtick=-(-count // 5), showgrid=False)
    dates = [str(visit.date) for visit in series.visits] + [event.date for event in series.events]
    first = datetime.datetime.fromisoformat(min(dates))
    last = datetime.datetime.fromisoformat(max(dates))
    room = max((last - first) * 0.09, datetime.timedelta(days=2))
    return axis(type="date", range=[str(first - room), str(last + room)], showgrid=False)


def _bands() -> tuple[list[Layout], list[Layout]]:
    shapes = []
    annotations = []
    ends = [*list(BANDS.values())[1:], HIGHEST_PHQ]
    for step, ((name, start), end) in enumerate(zip(BANDS.items(), ends, strict=True)):
        shapes.append(_across(start, end) | {"fillcolor": palette.translucent(palette.NEUTRAL, 0.02 + 0.055 * step)})
        annotations.append(_note(name, 1, (start + end) / 2, xref="x domain", xanchor="right"))
    return shapes, annotations


def _milestones(series: Series) -> Trace:
    """Each visit at which response or remission is newly reached."""
    reached = []
    outcomes = []
    last_outcome = None
    for visit in series.follow_ups:
        change = questionnaire_change(series, visit)
        if change is None:
            continue
        if change.outcome and change.outcome != last_outcome:
            reached.append(visit)
            outcomes.append(f"<b>{change.outcome}</b>")
        last_outcome = change.outcome
    return scatter(
        _places(series, reached),
        [visit.phq for visit in reached],
        palette.PERSON,
        mode="markers+text",
        marker={"size": 18, "symbol": "circle-open", "line": {"width": 2}},
        text=outcomes,
        textposition="top center",
        textfont={"color": palette.PERSON},
        hoverinfo="skip",
    )


def _event_lines(series: Series, panel: int) -> list[Layout]:
    own = in_panel(panel)
    upright = {"type": "line", "xref": own["xaxis"], "yref": f"{own['yaxis']} domain", "y0": 0, "y1": 1}
    events = series.events if series.is_dated else []
    return [upright | {"x0": event.date, "x1": event.date, "line": _EVENT_LINE} for event in events]


def _event_labels(series: Series) -> list[Layout]:
    labels = []
    for index, event in enumerate(series.events if series.is_dated else []):
        short = event.text if len(event.text) <= _EVENT_LETTERS else f"{event.text[: _EVENT_LETTERS - 1]}…"
        height = 1 - 0.075 * (index % _EVENT_ROWS)
        label = _note(text(short), event.date, height, yref="y domain", xanchor="left", yanchor="top")
        labels.append(label | {"hovertext": text(f"{day(event.date)}: {event.text}"), "font": {"size": 12}})
    return labels


def _values(series: Series, name: str) -> Trace:
    """Hollow where the visit is not compared with the baseline."""
    definition = MEASURES[name]
    visits = [visit for visit in series.visits if visit.has(name)]
    values = [visit.value(name) * definition.scale for visit in visits]
    margins = [visit.measures[name].margin * definition.scale for visit in visits]
    apart = [isinstance(from_baseline(series, visit, name), NotCompared) for visit in visits]
    lows = [value - margin for value, margin in zip(values, margins, strict=True)]
    highs = [value + margin for value, margin in zip(values, margins, strict=True)]
    return scatter(
        _places(series, visits),
        values,
        palette.NEUTRAL,
        marker={"size": 8, "symbol": ["circle-open" if own else "circle" for own in apart], "line": {"width": 0}},
        error_y=error_bars(values, lows, highs, palette.NEUTRAL),
        text=[text(visit.id) + (", not compared" if own else "") for visit, own in zip(visits, apart, strict=True)],
        hovertemplate=f"%{{text}}: %{{y:.{definition.digits}f}}<extra></extra>",
    )


def _marks(series: Series, name: str) -> Trace:
    """Only the last has its word, since neighbours' would collide."""
    definition = MEASURES[name]
    changes = {visit: change for visit, change in _from_baseline(series, name).items() if change.marked}
    rises = [change.amount > 0 for change in changes.values()]
    words = [f"<b>{definition.words[rise]}</b>" if index == len(rises) else "" for index, rise in enumerate(rises, 1)]
    return scatter(
        _places(series, list(changes)),
        [change.after * definition.scale for change in changes.values()],
        palette.PERSON,
        mode="markers+text",
        marker={"size": 15, "symbol": ["triangle-up" if rise else "triangle-down" for rise in rises]},
        text=words,
        textposition=["top center" if rise else "bottom center" for rise in rises],
        textfont={"color": palette.PERSON},
        hoverinfo="skip",
        cliponaxis=False,
    )


def _trend(series: Series, name: str) -> list[Trace]:
    last = series.visits[-1]
    line = trend(series, last, name)
    if line is None:
        return []
    ends = [line.before * MEASURES[name].scale, line.after * MEASURES[name].scale]
    colour = palette.PERSON if line.marked else palette.NEUTRAL
    style = {"width": 1.5, "dash": "solid" if line.marked else "dash"}
    return [scatter(_places(series, [line.against[0], last]), ends, colour, mode="lines", line=style, hoverinfo="skip")]


def _usual_band(series: Series, name: str, panel: int) -> list[Layout]:
    limits = _usual_limits(series, name)
    if not limits:
        return []
    return [_across(limits[0], limits[1], panel) | {"fillcolor": palette.translucent(palette.NEUTRAL, 0.14)}]


def _usual_limits(series: Series, name: str) -> list[float]:
    """Within which the last compared visit would get no mark."""
    changes = list(_from_baseline(series, name).values())
    if not changes:
        return []
    last = changes[-1]
    return [(last.before + side * last.believable) * MEASURES[name].scale for side in (-1, 1)]


def _extent(series: Series, name: str) -> list[float]:
    """Never so close that a trivial change looks large."""
    definition = MEASURES[name]
    values = [visit.value(name) * definition.scale for visit in series.visits if visit.has(name)]
    reach = definition.notable_change * abs(values[0])
    shown = [*values, *_usual_limits(series, name), values[0] - reach, values[0] + reach]
    room = 0.3 * (max(shown) - min(shown))
    return [min(shown) - room, max(shown) + room]


def _from_baseline(series: Series, name: str) -> dict[Visit, Change]:
    verdicts = {visit: from_baseline(series, visit, name) for visit in series.follow_ups}
    return {visit: verdict for visit, verdict in verdicts.items() if isinstance(verdict, Change)}


def _across(low: float, high: float, panel: int = 0) -> Layout:
    own = in_panel(panel)
    width = {"xref": f"{own['xaxis']} domain", "x0": 0, "x1": 1}
    return width | {"type": "rect", "yref": own["yaxis"], "y0": low, "y1": high, "layer": "below", "line": {"width": 0}}


def _note(label: str, x: object, y: float, **settings: object) -> Layout:
    return {"text": label, "x": x, "y": y, "showarrow": False, "font": {"size": 11}} | settings
