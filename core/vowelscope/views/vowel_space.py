"""Vowel charts in the phonetic convention: both axes reversed, so the tongue's place and the vowel's agree."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import reference_data
from vowelscope.common.sex import SEXES
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.research.vowel_shifts import FEWEST_FOR_AN_INTERVAL, FORMANTS, SCALES, rescale
from vowelscope.stats.intervals import t_quantile
from vowelscope.views import palette
from vowelscope.views.charts import Trace, axis, chart, error_bars, panels, scatter
from vowelscope.views.label_sides import label_sides

_OUTLINE = ["IY", "EY", "AE", "AA", "AO", "OW", "UW", "IY"]
_MEAN_MARKER = {"size": 10, "symbol": "diamond"}  # not a dot, since dots play when clicked
_MOST_TOKENS = 700
_GROUP_LABEL, _SPEAKER_LABEL = (0.16, 0.045), (0.09, 0.08)  # width and height, as shares of the means' range
_MARGIN_S = 0.03  # around a token, or the shortest are only a click


def speaker_chart(analysis: Analysis, scale: str = "Hz") -> Figure:
    """Each token carries its turn, and its start and end within it, so that it can be played."""
    in_hertz = analysis.kept_vowels.dropna()
    hertz_means = in_hertz.groupby("vowel")[FORMANTS].mean()
    means = rescale(hertz_means, scale, hertz_means.mean(), hertz_means.std())
    tokens = rescale(in_hertz, scale, hertz_means.mean(), hertz_means.std())

    traces = [_tokens(tokens.iloc[:: math.ceil(len(tokens) / _MOST_TOKENS)], analysis.utterances)]
    if analysis.sex:
        readers = pd.DataFrame(reference_data()[analysis.sex]["vowels"]).T
        readers = rescale(readers, scale, readers.mean(), readers.std())
        name = f"{palette.SEX_NAMES[analysis.sex]} reading audiobooks"
        traces += [_outline(readers, palette.NEUTRAL, name, "dash"), _symbols(readers, palette.NEUTRAL, 13)]
    traces += [*_own_means(means, "This person's means"), _labels_beside(means, 21, _SPEAKER_LABEL)]
    x, y = _axes(scale, tokens, means)
    return chart(traces, height=520, xaxis=x, yaxis=y)


def group_charts(means: pd.DataFrame, groups: Sequence[str], scale: str) -> dict[str, Figure]:
    """By sex, on the same axes. `means` has a row per sex, group, vowel and person.

    Ellipses hold one SD of the speakers, bars are 95% intervals of their mean, and arrows run from the first of two
    groups to the second.
    """
    always_shown = means.groupby(["sex", "group", "vowel"])[FORMANTS].mean()
    x, y = _axes(scale, means, always_shown)
    return {
        sex: chart(_group_traces(own, groups), height=560, **panels([palette.SEX_NAMES[sex]], x, y))
        for sex in SEXES
        if not (own := means[means["sex"] == sex]).empty
    }


def _group_traces(means: pd.DataFrame, groups: Sequence[str]) -> list[Trace]:
    traces = []
    centres = []
    for index, group in enumerate(groups):
        rows = means[means["group"] == group]
        if rows.empty:
            continue
        colour = palette.GROUPS[index % len(palette.GROUPS)] if len(groups) > 1 else palette.NEUTRAL
        shared = {"legendgroup": str(index)}
        clouds = [points.to_numpy() for _, points in rows[FORMANTS].groupby(rows["vowel"])]
        traces += [_ellipses(clouds, colour) | shared, _centres(rows, group, colour, index) | shared]
        centres.append(rows.groupby("vowel")[FORMANTS].mean())
    if len(groups) == len(centres) == 2:
        traces.append(_arrows(*centres))
    return [*traces, _labels_beside(pd.concat(centres), 17, _GROUP_LABEL)]


def speaker_in_group_chart(own: pd.DataFrame, name: str, others: pd.DataFrame, group: str, scale: str) -> Figure:
    """`own` has one recording's means by vowel, and `others` a row per vowel and person. Arrows lead to `own`."""
    by_vowel = others.groupby("vowel")[FORMANTS]
    centres = by_vowel.mean()
    traces = [
        _ellipses([points.to_numpy() for _, points in by_vowel], palette.NEUTRAL),
        _outline(centres, palette.NEUTRAL, "", "dash"),
        _centres(others, group, palette.NEUTRAL, 0),
        _arrows(centres, own[FORMANTS]),
        *_own_means(own, name),
        _labels_beside(pd.concat([own[FORMANTS], centres]), 21, _SPEAKER_LABEL),
    ]
    x, y = _axes(scale, others, pd.concat([own[FORMANTS], centres]))
    return chart(traces, height=620, xaxis=x, yaxis=y)


def _tokens(tokens: pd.DataFrame, utterances: pd.DataFrame) -> Trace:
    owners = utterances.iloc[tokens["utterance"]]
    within = tokens[["start_s", "end_s"]].to_numpy() - owners[["start_s"]].to_numpy() + [-_MARGIN_S, _MARGIN_S]
    return scatter(
        tokens["f2_hz"],
        tokens["f1_hz"],
        palette.translucent(palette.PERSON, 0.28),
        name="Tokens",
        marker={"size": 7},
        customdata=np.column_stack([owners["turn"], within]).round(3).tolist(),
        text=[_name(vowel) for vowel in tokens["vowel"]],
        hovertemplate="%{text}<br>F1 %{y:.4~r}, F2 %{x:.4~r}<extra></extra>",
    )


def _own_means(means: pd.DataFrame, name: str) -> list[Trace]:
    marks = scatter(
        means["f2_hz"],
        means["f1_hz"],
        palette.PERSON,
        name=name,
        marker=_MEAN_MARKER,
        hoverinfo="skip",
    )
    return [_outline(means, palette.PERSON, "", "solid"), marks]


def _centres(rows: pd.DataFrame, group: str, colour: str, index: int) -> Trace:
    by_vowel = rows.groupby("vowel")[FORMANTS]
    centre = by_vowel.mean()
    counts = by_vowel.size().to_numpy()
    multiples = np.where(counts >= FEWEST_FOR_AN_INTERVAL, t_quantile(counts - 1), np.nan)
    reach = by_vowel.sem().mul(multiples, axis=0)
    low = centre - reach
    high = centre + reach
    pale = palette.translucent(colour, 0.3)
    return scatter(
        centre["f2_hz"],
        centre["f1_hz"],
        colour,
        name=group,
        marker={"size": 8, "symbol": palette.GROUP_SYMBOLS[index % len(palette.GROUP_SYMBOLS)]},
        text=[_name(vowel) for vowel in centre.index],
        hovertemplate="%{text}<br>F1 %{y:.4~r}, F2 %{x:.4~r}",
        error_x=error_bars(centre["f2_hz"], low["f2_hz"], high["f2_hz"], pale),
        error_y=error_bars(centre["f1_hz"], low["f1_hz"], high["f1_hz"], pale),
    )


def _name(vowel: str) -> str:
    return f"/{VOWELS[vowel].ipa}/ as in {VOWELS[vowel].example}"


def _axes(scale: str, points: pd.DataFrame, means: pd.DataFrame) -> tuple[dict[str, Any], dict[str, Any]]:
    """They hold every mean, but not the stray points, which would squeeze the rest. A frequency is never negative."""
    ranges = {}
    for formant in FORMANTS:
        low = min(points[formant].quantile(0.01), means[formant].min())
        high = max(points[formant].quantile(0.99), means[formant].max())
        start = high + 0.12 * (high - low) + 0.01
        end = low - 0.08 * (high - low) - 0.01
        ranges[formant] = [start, end if scale == "Lobanov" else max(end, 0)]
    unit = SCALES[scale]
    x = axis(f"F2 ({unit}): front to back", autorange=False, range=ranges["f2_hz"])
    y = axis(f"F1 ({unit}): open to close", autorange=False, range=ranges["f1_hz"])
    return x, y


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
    labels = []
    for vowel in means.index:
        example = f'<span style="font-size:10px"> {VOWELS[vowel].example}</span>' if examples else ""
        labels.append(f"<b>{VOWELS[vowel].ipa}</b>{example}")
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
    angles = np.linspace(0, 2 * np.pi, 33)
    circle = np.array([np.cos(angles), np.sin(angles)])
    points = [np.empty((0, 2))]
    for cloud in clouds:
        if len(cloud) >= FEWEST_FOR_AN_INTERVAL:
            variances, directions = np.linalg.eigh(np.cov(cloud.T))
            half_axes = directions * variances.clip(0) ** 0.5
            points += [cloud.mean(0) + (half_axes @ circle).T, np.full((1, 2), np.nan)]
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
