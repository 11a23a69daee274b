"""How many voices a recording has, and what each sounds like, from the embeddings of its cells."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

# Two groups are one voice above a cosine that rises with how often the rarer one is heard: a single passage can
# sound unlike the rest of a person, but a second person keeps taking turns. Set by benchmarks/voices.py.
SAME_VOICE = (0.15, 0.35, 0.70)
_TURNS = (0.5, 1, 5)
_TURN_S, _TURN_SHARE = 2.0, 0.02  # a turn counts in full if it is this long, and this much of the recording
_LONGEST_QUESTION_S = 15.0  # two sounds that alternate more slowly may be one person who has moved
_THIRD_VOICE = 0.5  # most interviews have two people, so a third has to be clearly another
_CLAIMING_SHARE = 0.25  # of a named speaker's cells
_SURELY_SAME = 0.8
_FIRST_GROUPS = 12
_CLUSTERED_CELLS = 2000


def voice_centres(
    cells: np.ndarray,
    cell_s: float,
    assign: Callable[[np.ndarray], np.ndarray],
    heard_apart: Callable[[np.ndarray], bool] = lambda _: False,
) -> np.ndarray:
    """(voices, size). Starts from too many groups, and joins two at a time.

    `assign` gives each cell's group. `heard_apart` is a second opinion on the cells' groups, before the last two join.
    """
    centres = _first_groups(cells[:: math.ceil(len(cells) / _CLUSTERED_CELLS)])
    while len(centres) > 1:
        groups = np.unique(assign(centres), return_inverse=True)[1]
        sums = _sums(cells, groups)
        alike = _likeness(sums)
        pair = _same_voice(alike, _turns_taken(groups, cell_s)) if len(sums) > 1 else None
        if pair is None or (len(sums) == 2 and alike[pair] < _SURELY_SAME and heard_apart(groups)):
            return _unit(sums)
        centres = _unit(_joined(sums, *pair))
    return centres


def named_centres(named: Sequence[np.ndarray], found: np.ndarray) -> np.ndarray:
    """The centre of each named speaker's cells, and then those of the voices `found` that none of them has."""
    centres = _unit(np.array([cells.sum(0) for cells in named]))
    shares = [np.bincount((cells @ found.T).argmax(1), minlength=len(found)) / len(cells) for cells in named]
    unclaimed = np.max(shares, 0) < _CLAIMING_SHARE
    if len(named) > 1:
        unclaimed &= (centres @ found.T).max(0) < _THIRD_VOICE
    return np.vstack([centres, found[unclaimed]])


def _first_groups(cells: np.ndarray) -> np.ndarray:
    groups = fcluster(linkage(cells, "ward"), _FIRST_GROUPS, "maxclust") if len(cells) > 1 else np.ones(1)
    sums = _sums(cells, groups)
    while (alike := _likeness(sums)).max() > _SURELY_SAME:
        sums = _joined(sums, *divmod(int(alike.argmax()), len(alike)))
    return _unit(sums)


def _turns_taken(groups: np.ndarray, cell_s: float) -> np.ndarray:
    """For each pair of groups, how much they take turns with each other, as two people do."""
    seconds, order = np.bincount(groups) * cell_s, _without_repeats(groups)
    full_turns = seconds / max(_TURN_S, _TURN_SHARE * seconds.sum())
    turns = np.zeros((len(seconds), len(seconds)))
    for pair in map(list, combinations(range(len(seconds)), 2)):
        starts = np.bincount(_without_repeats(order[np.isin(order, pair)]))[pair]
        briskness = min((_LONGEST_QUESTION_S * starts / seconds[pair]).max(), 1)
        turns[pair, pair[::-1]] = np.minimum(starts, full_turns[pair]).min() * briskness
    return turns


def _without_repeats(groups: np.ndarray) -> np.ndarray:
    return groups[np.diff(groups, prepend=-1) != 0]


def _same_voice(alike: np.ndarray, turns: np.ndarray) -> tuple[int, int] | None:
    same = alike > np.interp(turns, _TURNS, SAME_VOICE)
    if not same.any() and len(alike) > 2:
        same = alike > _THIRD_VOICE
    return divmod(int(np.where(same, alike, -np.inf).argmax()), len(alike)) if same.any() else None


def _sums(cells: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.array([cells[groups == group].sum(0) for group in np.unique(groups)])


def _joined(sums: np.ndarray, first: int, second: int) -> np.ndarray:
    return np.vstack([np.delete(sums, [first, second], 0), sums[first] + sums[second]])


def _likeness(sums: np.ndarray) -> np.ndarray:
    """Cosines between different groups."""
    return np.where(np.eye(len(sums), dtype=bool), -np.inf, _unit(sums) @ _unit(sums).T)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
