"""The measures against the window score. Tables are as `correlations` gives them."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.research.correlations import FEWEST_PEOPLE
from vowelscope.stats.power import detectable, more_people_needed
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, panels, rule, scatter, text
from vowelscope.views.markup import render
from vowelscope.views.sentences import listed
from vowelscope.views.wording import counted, joined, people

_STYLES = {
    "pooled": (palette.SCORE, "square"),
    "women": (palette.SEX_COLOURS["female"], palette.SEX_SYMBOLS["female"]),
    "men": (palette.SEX_COLOURS["male"], palette.SEX_SYMBOLS["male"]),
    "within speaker": (palette.PERSON, "triangle-down"),
}
_GLYPHS = {"square": "■", "circle": "●", "triangle-up": "▲", "triangle-down": "▼", "diamond": "◆"}
_NAMES = {measure: label.partition(" (")[0] for measure, label in WINDOW_MEASURES.items()}
_ROW_OF = {measure: row for row, measure in enumerate(WINDOW_MEASURES)}
_LINE_SPACING = 0.17  # of a row
_MEDIUM_R = 0.3
_MOST_POINTS = 600
_STRIPE = {
    "type": "rect",
    "xref": "paper",
    "x0": 0,
    "x1": 1,
    "layer": "below",
    "line": {"width": 0},
    "fillcolor": palette.translucent(palette.NEUTRAL, 0.08),
}


def about_correlations(table: pd.DataFrame, n: int) -> str:
    """Of one window size. The correction allows for the tests at every size."""
    sized = table[table["n"] == n]
    count = int(sized["people"].max())
    tested = sized.dropna(subset="p")
    if tested.empty:
        missing = FEWEST_PEOPLE - count
        cause = f"that takes {counted(missing, 'more person', 'more people')}" if missing > 0 else "nothing varies"
        return f"No correlation was tested at n = {n}, because {cause}."
    untested = [kind for kind in sized["kind"].unique() if kind not in set(tested["kind"])]
    lacking = f"Not tested, with fewer than {FEWEST_PEOPLE} people: {listed(untested)}." if untested else ""
    clear = tested[tested["p_corrected"] < 0.05]
    if clear.empty:
        none = f"Among {people(count)}, no measure moves with the score beyond noise at n = {n}."
        return joined(none, _about_power(tested, table["p"].count()), lacking)
    parts = [f"{_NAMES[measure]} ({', '.join(rows['kind'])})" for measure, rows in clear.groupby("measure", sort=False)]
    return joined(f"Among {people(count)}, the score at n = {n} moves with {listed(parts)}.", lacking)


def _about_power(tested: pd.DataFrame, tests: int) -> str:
    pooled = tested[tested["kind"] == "pooled"]
    ends = np.arctanh(pooled[["low", "high"]].clip(-0.999, 0.999)).median()
    smallest = detectable(ends["low"], ends["high"], tests)
    more = more_people_needed(int(pooled["people"].max()), smallest, np.arctanh(_MEDIUM_R)) if len(pooled) else 0
    return f"To find a pooled r of {_MEDIUM_R} would take some {more:,} more people." if more else ""


def about_pitch(paper: pd.DataFrame, control: pd.DataFrame, n: int) -> str | None:
    """Whether the paper's correlation with F0 is there, and what becomes of it without sex."""
    pooled = _pitch(paper, n, "pooled")
    if pooled is None:
        return None
    reported = f"the paper reports {pooled['paper']:.2f}"
    sentence = f"The paper's model and pitch (mean F0) correlate at r = {_estimate(pooled)}; {reported}."
    within_sex = _pitch(paper, n, "within sex")
    if within_sex is not None:
        sentence += f" Within one sex it is {_estimate(within_sex)}."
    without_sex = _pitch(control, n, "pooled")
    if without_sex is not None:
        sentence += f" With sex removed from the model it is {_estimate(without_sex)}."
    return sentence


def _pitch(table: pd.DataFrame, n: int, kind: str) -> pd.Series | None:
    rows = table[(table["n"] == n) & (table["measure"] == "f0_mean_hz") & (table["kind"] == kind)].dropna(subset="r")
    return None if rows.empty else rows.iloc[0]


def _estimate(row: pd.Series) -> str:
    interval = "too few people for an interval" if pd.isna(row["low"]) else f"{row['low']:.2f} to {row['high']:.2f}"
    return f"{row['r']:.2f} ({interval})"


def correlation_chart(table: pd.DataFrame, title: str, n: int) -> Figure:
    """Of one model. Filled marks survive the correction for multiple tests."""
    sized = table[table["n"] == n]
    traces = [_paper_marks(sized), *(_marks(sized, kind) for kind in _STYLES)]
    rows = list(_ROW_OF.values())
    names = [name.replace(" percentage", "<br>percentage") for name in _NAMES.values()]
    x = axis("Correlation with the score (r)", range=[-1, 1], automargin=False)
    y = axis(tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -0.5], showgrid=False, automargin=False)
    stripes = [_STRIPE | {"y0": row - 0.5, "y1": row + 0.5} for row in rows[::2]]
    layout = panels([title], x, y) | {"margin": {"l": 76, "r": 10, "t": 26, "b": 52}}
    return chart(traces, height=460, shapes=[*stripes, rule(0, upright=True)], showlegend=False, **layout)


def correlation_legend() -> str:
    """As HTML, since several charts share it."""
    keys = [(_GLYPHS[symbol], colour, kind.capitalize()) for kind, (colour, symbol) in _STYLES.items()]
    return render("legend", keys=[(_GLYPHS["diamond"], palette.NEUTRAL, "In the paper"), *keys])


def _marks(table: pd.DataFrame, kind: str) -> Trace:
    rows = table[table["kind"] == kind]
    colour, symbol = _STYLES[kind]
    offset = _LINE_SPACING * (list(_STYLES).index(kind) - 1)
    symbols = [symbol if p < 0.05 else f"{symbol}-open" for p in rows["p_corrected"]]
    return scatter(
        rows["r"],
        [_ROW_OF[measure] + offset for measure in rows["measure"]],
        colour,
        name=kind.capitalize(),
        marker={"size": 8, "symbol": symbols, "line": {"width": 1.5, "color": colour}},
        error_x=error_bars(rows["r"], rows["low"], rows["high"], colour),
        hovertemplate="r = %{x:.2f}",
    )


def _paper_marks(table: pd.DataFrame) -> Trace:
    rows = table.dropna(subset="paper").drop_duplicates("measure")
    return scatter(
        rows["paper"],
        [_ROW_OF[measure] - 2 * _LINE_SPACING for measure in rows["measure"]],
        palette.NEUTRAL,
        name="In the paper",
        marker={"symbol": "diamond", "size": 9},
        hovertemplate="r = %{x:.2f}",
    )


def window_scatter(sample: pd.DataFrame, sexes: pd.Series, n: int, measure: str) -> Figure:
    """Each point carries its recording and its window's first utterance."""
    windows = sample[sample["n"] == n].dropna(subset=measure)
    windows = windows.sample(min(len(windows), _MOST_POINTS), random_state=0)
    sex_of = windows["id"].map(sexes)
    traces = []
    for sex, name in palette.SEX_NAMES.items():
        rows = windows[sex_of == sex if sex else sex_of.isna()]
        points = scatter(
            rows[measure],
            rows["score"],
            palette.SEX_COLOURS[sex],
            name=name,
            marker={"size": 8, "opacity": 0.7, "symbol": palette.SEX_SYMBOLS[sex]},
            text=list(map(text, rows["id"])),
            customdata=rows[["id", "first"]].to_numpy().tolist(),
            hovertemplate="%{text}<br>%{x:.3g}, score %{y:.2f}<extra></extra>",
        )
        traces.append(points)
    score_axis = axis("Window score (0 to 1)", range=[0, 1])
    return chart(traces, height=400, xaxis=axis(WINDOW_MEASURES[measure]), yaxis=score_axis)
