"""The measures against a label: a sentence, a table, a forest plot, and one measure's distributions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.measures.definitions import MEASURES
from vowelscope.research.associations import UNMEASURED, Association, Associations, Level, Untested
from vowelscope.research.sample import Target
from vowelscope.stats.power import detectable, more_people_needed
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, panels, rule, scatter, text
from vowelscope.views.sentences import listed
from vowelscope.views.wording import counted, joined, people, span

LEVEL_NAMES: dict[Level, str] = {"between": "Between people", "within": "Within person"}
_LEVEL_STYLES = {"between": (palette.PERSON, "circle"), "within": (palette.SCORE, "diamond")}
_MEDIUM_FOR_GROUPS = 0.5
_MEDIUM_FOR_A_SCORE = 0.25  # two equal groups are two SDs of the label apart
_ROW_HEIGHT = 32
_MOST_JOINED_PEOPLE = 100
_CROWD = 100  # points, from which they are drawn small


def label_of(measure: str) -> str:
    """A stored result may name a measure that is no longer defined."""
    return MEASURES[measure].label if measure in MEASURES else measure


def about_associations(result: Associations) -> str:
    target = result.target
    if not result.rows:
        return joined(*about_untested(result.untested, []))
    found = sorted((row for row in result.rows if row.found), key=lambda row: row.q)
    tested = f"{counted(len({row.measure for row in result.rows}), 'measure')} in {people(result.account.people)}"
    if not found:
        subject = f"differs between {listed(target.classes)}" if target.classes else f"goes with {target.name}"
        return joined(f"Of {tested}, none {subject} beyond noise.", about_power(result.rows, target))

    subject = f"{target.classes[1]} rather than {target.classes[0]}" if target.classes else f"a higher {target.name}"
    sentences = []
    for level, name in LEVEL_NAMES.items():
        phrases = [_direction(row) for row in found if row.level == level]
        if phrases:
            sentences.append(f"{name}, {subject} goes with {listed(phrases)}.")
    return joined(*sentences, f"We tested {tested}.")


def plainest_reason(untested: Sequence[Untested]) -> str:
    """The shortest, which is about the study's size and not about who lacks one measure."""
    return min((entry.reason for entry in untested if entry.reason != UNMEASURED), key=len, default=UNMEASURED)


def about_power(rows: Sequence[Association], target: Target) -> str:
    """For the level at which the study sees most, and its middling measure."""
    wanted = _MEDIUM_FOR_GROUPS if target.classes else _MEDIUM_FOR_A_SCORE
    middles = []
    for level in {row.level for row in rows}:
        own = sorted((detectable(*row.ci, len(rows)), row.people) for row in rows if row.level == level)
        middles.append(own[len(own) // 2])
    smallest, count = min(middles)
    more = more_people_needed(count, smallest, wanted)
    sure = f"A study of this size finds effects from about {smallest:.1f} SD"
    return f"{sure}; one of {wanted} would take some {more:,} more people." if more else f"{sure}."


def about_untested(untested: Sequence[Untested], rows: Sequence[Association]) -> list[str]:
    """A sentence for each level and reason. `rows` are the tests that were made."""
    sentences = []
    for level, name in LEVEL_NAMES.items():
        own = [entry for entry in untested if entry.level == level]
        if own and not any(row.level == level for row in rows):
            sentences.append(f"Nothing was tested {name.lower()}, because {plainest_reason(own)}.")
            continue
        for reason in dict.fromkeys(entry.reason for entry in own):
            measures = [label_of(entry.measure).lower() for entry in own if entry.reason == reason]
            sentences.append(f"Not tested {name.lower()}, because {reason}: {listed(measures)}.")
    return sentences


def about_measure(result: Associations, measure: str) -> str:
    definition = MEASURES[measure]
    target = result.target
    step = f"in {target.classes[1]} than in {target.classes[0]}" if target.classes else f"per point of {target.name}"
    sentences = []
    for row in result.rows:
        if row.measure == measure:
            size = abs(row.difference) * definition.scale
            sign = np.sign(row.difference) * definition.scale
            low, high = sorted(end * sign for end in row.difference_ci)
            sentences.append(
                f"{LEVEL_NAMES[row.level]}, it is {size:.2g} {definition.unit} "
                f"{'higher' if row.difference > 0 else 'lower'} {step} ({low:.2g} to {high:.2g}; "
                f"{people(row.people)}), which {'exceeds' if row.found else 'may be'} noise."
            )
    return joined(*sentences) or f"{definition.label} was not tested."


def association_table(result: Associations) -> pd.DataFrame:
    rows = [
        (label_of(row.measure), LEVEL_NAMES[row.level], row.people, row.effect, span(row.ci), f"{row.q:.2g}")
        for row in result.rows
    ]
    return pd.DataFrame(rows, columns=["Measure", "Compared", "People", "Effect (SD)", "95% interval", "q"])


def forest_chart(result: Associations, chosen: str | None) -> Figure:
    """Filled marks hold after false-discovery control. Whatever is clicked carries its row's measure."""
    measures = list(dict.fromkeys(row.measure for row in sorted(result.rows, key=lambda row: row.p)))
    levels = [level for level in LEVEL_NAMES if any(row.level == level for row in result.rows)]
    reach = 1.08 * max(abs(end) for row in result.rows for end in row.ci)
    traces = [_row_bands(measures, chosen, reach)]
    for index, level in enumerate(levels):
        rows = [row for row in result.rows if row.level == level]
        offset = 0.34 * (index - (len(levels) - 1) / 2)
        traces.append(_estimates(rows, [measures.index(row.measure) + offset for row in rows], level))

    classes = result.target.classes
    step = f"{classes[1]} against {classes[0]}" if classes else result.target.step
    labels = [f"<b>{label_of(name)}</b>" if name == chosen else label_of(name) for name in measures]
    return chart(
        traces,
        height=110 + _ROW_HEIGHT * len(measures),
        xaxis=axis(f"Effect, in standard deviations:<br>{text(step)}", range=[-reach, reach]),
        yaxis=axis(
            tickvals=list(range(len(measures))), ticktext=labels, range=[len(measures) - 0.5, -0.5], showgrid=False
        ),
        shapes=[rule(0, upright=True)],
        showlegend=levels != ["between"],
        bargap=0,
    )


def distribution_chart(recordings: pd.DataFrame, values: pd.Series, target: Target) -> Figure:
    """A point per recording, which carries its key. Lines join one person's visits."""
    definition = MEASURES[str(values.name)]
    table = recordings.assign(value=values * definition.scale).dropna(subset="value")
    table["x"] = table["label"] + (_jitter(table["person"]) if target.classes else 0)
    sexes = [sex for sex in palette.SEX_NAMES if _of_sex(table, sex).any()]
    if target.classes:
        x = axis(tickvals=[0, 1], ticktext=list(map(text, target.classes)), range=[-0.55, 1.55], showgrid=False)
    else:
        margin = 0.06 * np.ptp(table["label"]) + 0.01
        x = axis(text(target.name), range=[table["label"].min() - margin, table["label"].max() + margin])
    y = axis(f"{definition.label} ({definition.unit})")
    layout = panels([palette.SEX_NAMES[sex] for sex in sexes], x, y, gap=0.04, share_y=True)

    traces = []
    for panel, sex in enumerate(sexes):
        rows = table[_of_sex(table, sex)]
        groups = [group for _, group in rows.groupby("label")] if target.classes else [rows]
        own = [_visit_lines(rows), *(_boxes(rows) if target.classes else [])]
        own += [_points(group, sex, target) for group in groups]  # Plotly is slow with a colour for each point
        traces += [trace | in_panel(panel) for trace in own]
    layout["margin"]["t"] = 30
    return chart(traces, height=400, showlegend=False, **layout)


def _direction(row: Association) -> str:
    return MEASURES[row.measure].describe(more=row.effect > 0) if row.measure in MEASURES else row.measure


def _row_bands(measures: Sequence[str], chosen: str | None, reach: float) -> Trace:
    """As bars, so that the whole row can be clicked."""
    colours = [
        palette.translucent(palette.PERSON, 0.14)
        if name == chosen
        else palette.translucent(palette.NEUTRAL, 0.01 if row % 2 else 0.07)
        for row, name in enumerate(measures)
    ]
    return {
        "type": "bar",
        "orientation": "h",
        "base": -reach,
        "x": [2 * reach] * len(measures),
        "y": list(range(len(measures))),
        "customdata": [[name] for name in measures],
        "marker": {"color": colours, "line": {"width": 0}},
        "unselected": {"marker": {"opacity": 1}},
        "hoverinfo": "none",
        "showlegend": False,
    }


def _estimates(rows: Sequence[Association], heights: Sequence[float], level: Level) -> Trace:
    colour, symbol = _LEVEL_STYLES[level]
    effects = [row.effect for row in rows]
    lows, highs = np.transpose([row.ci for row in rows])
    return scatter(
        effects,
        heights,
        colour,
        name=LEVEL_NAMES[level],
        marker={
            "size": 11,
            "symbol": [symbol if row.found else f"{symbol}-open" for row in rows],
            "line": {"width": 1.5, "color": colour},
        },
        unselected={"marker": {"opacity": 1}},
        error_x=error_bars(effects, lows, highs, colour),
        customdata=[[row.measure] for row in rows],
        text=[f"{row.effect:.2f} ({span(row.ci)})<br>q = {row.q:.2g}, {people(row.people)}" for row in rows],
        hovertemplate="%{text}<extra></extra>",
    )


def _of_sex(table: pd.DataFrame, sex: str | None) -> pd.Series:
    return table["sex"] == sex if sex else table["sex"].isna()


def _jitter(persons: pd.Series) -> np.ndarray:
    """The same for all of a person's points."""
    codes = pd.factorize(persons)[0]
    return np.random.default_rng(0).uniform(-0.17, 0.17, len(persons))[codes]


def _visit_lines(rows: pd.DataFrame) -> Trace:
    """It is empty where they would be too many to follow."""
    visits = rows[rows["person"].duplicated(keep=False)].sort_values(["person", "x"])
    if visits["person"].nunique() > _MOST_JOINED_PEOPLE:
        visits = visits.iloc[:0]
    first_visits = np.flatnonzero(~visits["person"].duplicated())
    x, y = np.insert(visits[["x", "value"]].to_numpy(float), first_visits, np.nan, axis=0).T  # a gap before each person
    return scatter(x, y, palette.translucent(palette.NEUTRAL, 0.45), mode="lines", line={"width": 1}, hoverinfo="skip")


def _boxes(rows: pd.DataFrame) -> list[Trace]:
    return [
        {
            "type": "box",
            "x0": label,
            "y": rows["value"][rows["label"] == label].tolist(),
            "width": 0.55,
            "boxpoints": False,
            "line": {"color": palette.GROUPS[label], "width": 1},
            "fillcolor": palette.translucent(palette.GROUPS[label], 0.1),
            "hoverinfo": "skip",
        }
        for label in (0, 1)
    ]


def _points(rows: pd.DataFrame, sex: str | None, target: Target) -> Trace:
    colour = palette.GROUPS[int(rows["label"].iloc[0])] if target.classes else palette.SEX_COLOURS[sex]
    return scatter(
        rows["x"],
        rows["value"],
        palette.NEUTRAL,
        marker={"size": 9 if len(rows) < _CROWD else 5, "opacity": 0.8, "color": colour},
        selected={"marker": {"size": 15, "opacity": 1}},
        unselected={"marker": {"opacity": 0.6}},
        customdata=[[key] for key in rows["key"]],
        text=list(map(text, rows["id"])),
        hovertemplate="%{text}<br>%{y:.3g}<extra></extra>",
    )
