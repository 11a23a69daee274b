"""A score among those of the people on whom its model was tested: two distributions, whose overlap is the evidence."""

from dataclasses import dataclass

import numpy as np

from vowelscope.common.sex import SEXES, Sex
from vowelscope.networks.card import Card
from vowelscope.networks.evidence import Discrimination, Report
from vowelscope.views import palette

_HEIGHT = 100  # of the drawing, whose width is 100 too
_POINTS = np.linspace(0, 1, 201)
_FEWEST_PER_CLASS = 3


@dataclass(frozen=True)
class Curve:
    label: str
    outline: str  # an SVG path


@dataclass(frozen=True)
class Scale:
    title: str
    negative: Curve
    positive: Curve
    auc: float


def scales(card: Card, n: int, sex: Sex | None) -> list[Scale]:
    """Of this sex, or one for each without it. Where a sex had too few people, everyone is drawn together."""
    report = card.report(n)
    if not report or not report.histograms:
        return []
    sexes = [sex] if sex else list(SEXES)
    if all(one in report.by_sex and min(report.by_sex[one].per_class) >= _FEWEST_PER_CLASS for one in sexes):
        return [_scale(palette.SEX_NAMES[one], report.by_sex[one], card.classes) for one in sexes]
    return [_scale("Everyone", report, card.classes)]


def _scale(title: str, people: Discrimination | Report, classes: list[str]) -> Scale:
    densities = [_density(np.array(counts)) for counts in people.histograms]
    highest = np.max(densities)
    negative, positive = (
        Curve(f"{name} ({count})", _outline(density / highest))
        for name, count, density in zip(classes, people.per_class, densities, strict=True)
    )
    return Scale(title, negative, positive, people.auc)


def _density(counts: np.ndarray) -> np.ndarray:
    """A histogram, smoothed by Silverman's rule. Each class gets the same area, however many are in it."""
    middles = (np.arange(len(counts)) + 0.5) / len(counts)
    mean = np.average(middles, weights=counts)
    spread = np.sqrt(np.average((middles - mean) ** 2, weights=counts))
    bandwidth = max(0.9 * spread * counts.sum() ** -0.2, 0.6 / len(counts))
    density = np.exp(-0.5 * ((_POINTS[:, None] - middles) / bandwidth) ** 2) @ counts
    return density / density.sum()


def _outline(heights: np.ndarray) -> str:
    points = [f"{100 * x:g} {_HEIGHT * (1 - 0.96 * y):.1f}" for x, y in zip(_POINTS, heights, strict=True)]
    return f"M0 {_HEIGHT}L{'L'.join(points)}V{_HEIGHT}"
