"""A person's questionnaire across their visits."""

import datetime
from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from vowelscope.clinic.questionnaire import BANDS, baseline_phq, questionnaire_change
from vowelscope.clinic.series import Series, Visit
from vowelscope.inputs.labels import HIGHEST_PHQ
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, scatter, text
from vowelscope.views.visit_sentences import day, questionnaire_name

type Layout = dict[str, Any]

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
    versions = {visit.phq_version for visit in scored}
    name = questionnaire_name(versions.pop() if len(versions) == 1 else None)
    shapes, annotations = _bands()
    before = baseline_phq(series)
    if before and before >= BANDS["mild"]:
        dashed = {"color": palette.PERSON, "width": 1, "dash": "dash"}
        shapes.append(_across(before / 2, before / 2) | {"type": "line", "line": dashed})
        annotations.append(_note("half of baseline", 0, before / 2, xref="x domain", xanchor="left", yanchor="bottom"))
    return chart(
        [line, _milestones(series)],
        height=260,
        margin={"l": 10, "r": 62, "t": 14, "b": 10},
        xaxis=_time_axis(series),
        yaxis=axis(f"{name} (points)", range=[-1, HIGHEST_PHQ], tickvals=list(BANDS.values()), showgrid=False),
        shapes=[*shapes, *_event_lines(series)],
        annotations=[*annotations, *_event_labels(series)],
    )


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
        annotations.append(
            _note(name.replace(" ", "<br>"), 1, (start + end) / 2, xref="x domain", xanchor="left", align="left")
        )
    return shapes, annotations


def _milestones(series: Series) -> Trace:
    """Each visit at which response or remission is newly reached. Only the first of each has its word."""
    reached = []
    outcomes = []
    last_outcome = None
    for visit in series.follow_ups:
        change = questionnaire_change(series, visit)
        if change is None:
            continue
        if change.outcome and change.outcome != last_outcome:
            reached.append(visit)
            word = f"<b>{change.outcome}</b>"
            outcomes.append("" if word in outcomes else word)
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
        cliponaxis=False,
    )


def _event_lines(series: Series) -> list[Layout]:
    upright = {"type": "line", "xref": "x", "yref": "y domain", "y0": 0, "y1": 1}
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


def _across(low: float, high: float) -> Layout:
    width = {"xref": "x domain", "x0": 0, "x1": 1}
    return width | {"type": "rect", "yref": "y", "y0": low, "y1": high, "layer": "below", "line": {"width": 0}}


def _note(label: str, x: object, y: float, **settings: object) -> Layout:
    return {"text": label, "x": x, "y": y, "showarrow": False, "font": {"size": 11}} | settings
