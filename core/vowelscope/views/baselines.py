"""The table of baselines as a sentence, a table and a chart."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.research.baselines import MEAN, Baseline, Baselines
from vowelscope.views import palette
from vowelscope.views.charts import axis, chart, error_bars, rule, scatter, text
from vowelscope.views.sentences import listed
from vowelscope.views.wording import about_auc_power, about_too_few, counted, joined, people, span

_NOT_SPEECH = ("demographics", "conditions", MEAN)


def about_baselines(result: Baselines) -> str:
    ran = _ran(result)
    if not ran:
        return "None of these features could be tested."
    target = result.target
    if target.classes:
        best = max(ran, key=lambda row: row.auc or 0)
        tested = listed([f"{count} {name}" for count, name in zip(result.tested, target.classes, strict=True)])
        if sum(result.tested) > result.people:
            tested += ", counting some in both"
        top = (
            f"On {people(result.people)} ({tested}), the highest AUC is that of {best.features}: "
            f"{best.auc:.2f} ({span(best.auc_ci)})."
        )
    else:
        best = min(ran, key=lambda row: row.mae or 0)
        top = (
            f"On {people(result.people)}, the lowest error in {target.name} is that of {best.features}: "
            f"{best.mae:.2f} ({span(best.mae_ci)})."
        )
    return joined(top, _about_differences(result), _about_conditions(result))


def baseline_table(result: Baselines) -> pd.DataFrame:
    rows = []
    for row in result.rows:
        cells: dict[str, object] = {"Features": row.features}
        if result.target.classes:
            cells |= {"AUC": row.auc, "95% interval": span(row.auc_ci)}
        else:
            cells |= {"MAE": row.mae, "95% interval": span(row.mae_ci)}
            cells |= {"CCC": row.ccc, "Its interval": span(row.ccc_ci)}
        cells |= {
            f"Difference from {result.settings.against}": row.difference,
            "Paired interval": span(row.difference_ci),
        }
        cells |= {f"At {site}": value for site, value in row.by_site.items()}
        rows.append(cells | {"Note": _note(row)})
    table = pd.DataFrame(rows)
    return table[[*table.columns.drop("Note"), "Note"]].dropna(axis=1, how="all").infer_objects()


def baseline_chart(result: Baselines) -> Figure | None:
    """Grey rows are the controls. None if no family ran."""
    ran = _ran(result)
    if not ran:
        return None
    by_auc = bool(result.target.classes)
    traces = []
    for name, colour, hears_speech in (("Controls", palette.NEUTRAL, False), ("Speech features", palette.SCORE, True)):
        rows = [row for row in ran if (row.features not in _NOT_SPEECH) == hears_speech]
        values = [row.auc if by_auc else row.mae for row in rows]
        lows, highs = np.array([row.auc_ci if by_auc else row.mae_ci for row in rows], float).reshape(-1, 2).T
        marks = scatter(
            values,
            [ran.index(row) for row in rows],
            colour,
            name=name,
            marker={"size": 11},
            error_x=error_bars(values, lows, highs, colour),
            hovertemplate="%{x:.2f}<extra></extra>",
        )
        traces.append(marks)
    if by_auc:
        x = axis("AUC on people not trained on (0.5 is chance)", range=[0, 1.02])
    else:
        x = axis(f"Mean absolute error, in points of {text(result.target.name)}", rangemode="tozero")
    y = axis(
        tickvals=list(range(len(ran))),
        ticktext=[row.features for row in ran],
        range=[len(ran) - 0.5, -0.5],
        showgrid=False,
    )
    chance = 0.5 if by_auc else ran[0].mae or 0
    return chart(traces, height=120 + 32 * len(ran), xaxis=x, yaxis=y, shapes=[rule(chance, upright=True)])


def _ran(result: Baselines) -> list[Baseline]:
    return [row for row in result.rows if row.reason is None]


def _better(row: Baseline) -> bool:
    gain = (row.difference or 0) * (1 if row.auc is not None else -1)
    return bool(row.beyond_noise) and gain > 0


def _about_differences(result: Baselines) -> str:
    intervals = [row.difference_ci for row in result.rows if row.difference_ci]
    against = "predicting the mean" if result.settings.against == MEAN else result.settings.against
    if not intervals:
        return ""
    too_few = about_too_few(f"Differences from {against}", result.tested)
    if too_few:
        return too_few
    better = [row.features for row in result.rows if _better(row)]
    if better:
        return f"Better than {against} beyond noise: {listed(better)}."
    power = about_auc_power(intervals, result.people, len(intervals)) if result.target.classes else ""
    return joined(f"Nothing is better than {against} beyond noise.", power)


def _about_conditions(result: Baselines) -> str:
    for row in result.rows:
        if row.features == "conditions" and ((row.auc_ci and row.auc_ci[0] > 0.5) or _better(row)):
            return "Level, noise and bandwidth alone predict the label, so the other rows may be hearing the set-up."
    return ""


def _note(row: Baseline) -> str:
    if row.reason:
        return row.reason
    differs = ("Better beyond noise." if _better(row) else "Worse beyond noise.") if row.beyond_noise else ""
    return joined(differs, f"Filled in for {counted(row.lacking, 'recording')}." if row.lacking else "")
