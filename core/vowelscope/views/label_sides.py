"""Which side of its point each label goes on, since Plotly lets labels overlap."""

import numpy as np

# Rightwards and downwards, in half labels; the first is preferred.
_SIDES = {
    "top center": (0, -2),
    "bottom center": (0, 2),
    "middle right": (1.3, 0),
    "middle left": (-1.3, 0),
    "top right": (1.2, -2),
    "top left": (-1.2, -2),
    "bottom right": (1.2, 2),
    "bottom left": (-1.2, 2),
}
_ROUNDS = 3
_MARKER_WEIGHT, _SIDE_COST = 0.5, 0.01


def label_sides(points: np.ndarray, markers: np.ndarray) -> list[str]:
    """Plotly's text positions for `points`, clear of `markers`. Both are (rightwards, downwards) in label sizes."""
    places = points[:, None] + np.array(list(_SIDES.values())) / 2
    fixed_costs = _MARKER_WEIGHT * _overlap(places, markers, 0.65) + _SIDE_COST * np.arange(len(_SIDES))
    sides, every = np.zeros(len(points), int), np.arange(len(points))
    for index in np.tile(every, _ROUNDS):
        others = places[every, sides][every != index]
        sides[index] = (fixed_costs[index] + _overlap(places[index], others, 1.1)).argmin()
    return [list(_SIDES)[side] for side in sides]


def _overlap(places: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    return np.sqrt((1 - np.abs(places[..., None, :] - others) / reach).clip(0).prod(-1)).sum(-1)
