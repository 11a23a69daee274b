"""Vowel charts in the phonetic convention: both axes reversed, so the tongue's place and the vowel's agree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import reference_data
from vowelscope.common.sex import SEXES
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.research.vowel_shifts import FORMANTS, SCALES, rescale
from vowelscope.stats.intervals import t_quantile
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, in_panel, panels, scatter
from vowelscope.views.label_sides import label_sides

_OUTLINE = ["IY", "EY", "AE", "AA", "AO", "OW", "UW", "IY"]
_MEAN_MARKER = {"size": 10, "symbol": "diamond"}  # not a dot, since dots play when clicked
_MOST_TOKENS = 700
_GROUP_LABEL, _SPEAKER_LABEL = (0.16, 0.045), (0.09, 0.08)  # width and height, as shares of the means' range
_MARGIN_S = 0.03  # around a token, or the shortest are only a click


def speaker_chart(analysis: Analysis, scale: str = "Hz") -> Figure:
    tokens = analysis.kept_vowels.dropna()
    hertz = tokens.groupby("vowel")[FORMANTS].mean()
    means, tokens = (rescale(table, scale, hertz.mean(), hertz.std()) for table in (hertz, tokens))
    shown = tokens.iloc[:: -(-len(tokens) // _MOST_TOKENS)]
    owners = analysis.utterances.iloc[shown["utterance"]]
    within = shown[["start_s", "end_s"]].to_numpy() - owners[["start_s"]].to_numpy() + [-_MARGIN_S, _MARGIN_S]
    traces = [
        scatter(
            shown["f2_hz"],
            shown["f1_hz"],
            palette.translucent(palette.PERSON, 0.28),
            name="Tokens",
            marker={"size": 7},
            customdata=np.column_stack([owners["turn"], within]).round(3).tolist(),
            text=[_name(vowel) for vowel in shown["vowel"]],
            hovertemplate="%{text}<br>F1 %{y:.4~r}, F2 %{x:.4~r}<extra></extra>",
        )
    ]
    if analysis.sex:
        readers = pd.DataFrame(reference_data()[analysis.sex]["vowels"]).T
        name = f"{palette.SEX_NAMES[analysis.sex]} reading audiobooks"
        readers = rescale(readers, scale, readers.mean(), readers.std())
        traces += [_outline(readers, palette.NEUTRAL, name, "dash"), _symbols(readers, palette.NEUTRAL, 13)]
    traces += [
        _outline(means, palette.PERSON, "", "solid"),
        scatter(
            means["f2_hz"],
            means["f1_hz"],
            palette.PERSON,
            name="This person's means",
            marker=_MEAN_MARKER,
            hoverinfo="skip",
        ),
        _labels_beside(means, 21, _SPEAKER_LABEL),
    ]
    x, y = (
        axis | {"autorange": False, "range": _reversed_range(tokens[column], means[column])}
        for axis, column in zip(_axes(scale), FORMANTS[::-1], strict=True)
    )
    return chart(traces, height=520, xaxis=x, yaxis=y)


def group_chart(means: pd.DataFrame, groups: Sequence[str], scale: str) -> Figure:
    """Ellipses hold one SD of the speakers; bars are 95% intervals of their mean; arrows run from the first group to
    the second.
    """
    sexes = [sex for sex in SEXES if (means["sex"] == sex).any()]
    layout, traces = panels([palette.SEX_NAMES[sex] for sex in sexes], *_axes(scale), gap=0.09), []
    for panel, sex in enumerate(sexes):
        own, centres = in_panel(panel), []
        for index, group in enumerate(groups):
            rows, colour = (
                means[(means["sex"] == sex) & (means["group"] == group)],
                palette.GROUPS[index] if len(groups) > 1 else palette.PERSON,
            )
            by_vowel = rows.groupby("vowel")[FORMANTS]
            centre, reach = by_vowel.mean(), by_vowel.sem().mul(t_quantile(by_vowel.size().to_numpy() - 1), axis=0)
            bars = {
                f"error_{k}": error_bars(
                    centre[c], (centre - reach)[c], (centre + reach)[c], palette.translucent(colour, 0.3)
                )
                for k, c in zip("yx", FORMANTS, strict=True)
            }
            traces += [
                _ellipses([points.to_numpy() for _, points in by_vowel], colour) | own | {"legendgroup": str(index)},
                scatter(
                    centre["f2_hz"],
                    centre["f1_hz"],
                    colour,
                    name=group,
                    marker={"size": 8, "symbol": palette.GROUP_SYMBOLS[index]},
                    text=[_name(v) for v in centre.index],
                    hovertemplate="%{text}<br>F1 %{y:.4~r}, F2 %{x:.4~r}",
                    legendgroup=str(index),
                    showlegend=panel == 0,
                    **bars,
                    **own,
                ),
            ]
            centres.append(centre)
        traces += [_arrows(*centres) | own] if len(centres) == 2 else []
        traces.append(_labels_beside(pd.concat(centres), 17, _GROUP_LABEL) | own)
    return chart(traces, height=660, **layout)


def _name(vowel: str) -> str:
    return f"/{VOWELS[vowel].ipa}/ as in {VOWELS[vowel].example}"


def _axes(scale: str) -> tuple[dict[str, Any], dict[str, Any]]:
    unit = SCALES[scale]
    return axis(f"F2 ({unit}): front to back", autorange="reversed"), axis(
        f"F1 ({unit}): open to close", autorange="reversed"
    )


def _reversed_range(tokens: pd.Series, means: pd.Series) -> list[float]:
    """Without the stray tokens, which would squeeze the rest."""
    low, high = min(tokens.quantile(0.01), means.min()), max(tokens.quantile(0.99), means.max())
    return [high + 0.12 * (high - low) + 0.01, low - 0.08 * (high - low) - 0.01]


def _outline(means: pd.DataFrame, colour: str, name: str, dash: str) -> Trace:
    corners = means.loc[[vowel for vowel in _OUTLINE if vowel in means.index]]
    return scatter(
        corners["f2_hz"],
        corners["f1_hz"],
        colour,
        mode="lines",
        name=name,
        line={"width": 1.5, "dash": dash},
        hoverinfo="skip",
    )


def _symbols(means: pd.DataFrame, colour: str | None, size: int, *, examples: bool = False) -> Trace:
    labels = [
        f"<b>{VOWELS[v].ipa}</b>" + f'<span style="font-size:10px"> {VOWELS[v].example}</span>' * examples
        for v in means.index
    ]
    font = {"size": size} | ({"color": colour} if colour else {})
    return scatter(
        means["f2_hz"], means["f1_hz"], palette.NEUTRAL, mode="text", text=labels, textfont=font, hoverinfo="skip"
    )


def _labels_beside(means: pd.DataFrame, size: int, share: tuple[float, float]) -> Trace:
    """A vowel with several means is named at the first."""
    places = means[FORMANTS[::-1]].to_numpy() * [-1.0, 1.0]
    places /= (np.ptp(places, axis=0) + 1e-9) * share
    named = ~means.index.duplicated()
    beside = {"marker": {"size": 14, "opacity": 0}, "textposition": label_sides(places[named], places)}
    return _symbols(means[named], None, size, examples=True) | {"mode": "markers+text"} | beside


def _ellipses(clouds: Sequence[np.ndarray], colour: str) -> Trace:
    circle, points = np.array([np.cos(turn := np.linspace(0, 2 * np.pi, 33)), np.sin(turn)]), [np.empty((0, 2))]
    for cloud in (cloud for cloud in clouds if len(cloud) >= 3):
        variances, directions = np.linalg.eigh(np.cov(cloud.T))
        points += [cloud.mean(0) + (directions * variances.clip(0) ** 0.5 @ circle).T, np.full((1, 2), np.nan)]
    f1, f2 = np.concatenate(points).round(3).T
    return scatter(
        f2,
        f1,
        colour,
        mode="lines",
        line={"width": 0},
        fill="toself",
        fillcolor=palette.translucent(colour, 0.14),
        hoverinfo="skip",
    )


def _arrows(first: pd.DataFrame, second: pd.DataFrame) -> Trace:
    first, second = first.align(second, join="inner")
    f1, f2 = np.stack([first, second, first * np.nan], 1).reshape(-1, 2).T
    heads = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": [0, 10, 0] * len(first),
        "opacity": 1,
        "standoff": 4,
        "line": {"width": 0},
    }
    return scatter(f2, f1, palette.NEUTRAL, mode="lines+markers", marker=heads, line={"width": 1.5}, hoverinfo="skip")
