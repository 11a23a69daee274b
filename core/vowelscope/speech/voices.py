"""Who speaks when, for inputs that do not say."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from vowelscope.inputs.audio import Audio
from vowelscope.inputs.transcripts import Turn
from vowelscope.networks.voice_encoder import bundled_voice_encoder
from vowelscope.sound import RATE, frame_levels_db

# The cosine above which two groups are one voice, for the smallest groups and for large ones.
# Set on half of the readers by benchmarks/voices.py.
SAME_VOICE = (0.45, 0.76)
_CELL_S = 0.25
_CONTEXT_S = 0.75  # on each side of a cell
_FIRST_GROUPS = 12
_CLUSTERED_CELLS = 2000
_SHORTEST_VOICE_S = 2.0
_SMALLEST_VOICE_SHARE = 0.02
_LARGE_VOICE_S, _LARGE_VOICE_SHARE = 15.0, 0.2
_SWITCH_COST = 0.8
_CHANNEL_LEAD_DB = 20


def separate_voices(audio: Audio, turns: Sequence[Turn], *, may_cut: bool) -> list[Turn]:
    """Names the speakers Voice 1, Voice 2, ...

    by how much they speak. With `may_cut`, a turn ends where its voice does.
    """
    edges = [np.linspace(t.start_s, t.end_s, max(1, round((t.end_s - t.start_s) / _CELL_S)) + 1) for t in turns]
    likeness = (_by_channel if len(audio.channels) > 1 else _by_sound)(audio, edges)
    pieces = []
    for turn, times, scores in zip(
        turns, edges, np.split(likeness, np.cumsum([len(e) - 1 for e in edges])), strict=False
    ):
        path = _steadiest_path(scores) if may_cut else [int(scores.sum(0).argmax())] * len(scores)
        for voice, run in groupby(range(len(path)), path.__getitem__):
            cells = list(run)
            pieces.append((voice, turn._replace(start_s=float(times[cells[0]]), end_s=float(times[cells[-1] + 1]))))
    spoken_s = np.bincount([voice for voice, _ in pieces], [turn.end_s - turn.start_s for _, turn in pieces])
    rank = (-spoken_s).argsort().argsort()
    return [turn._replace(speaker=f"Voice {rank[voice] + 1}") for voice, turn in pieces]


def own_channels(audio: Audio, turns: Sequence[Turn]) -> dict[str | None, int]:
    """Each speaker's microphone: the channel that leads while they speak."""
    if len(audio.channels) == 1:
        return {turn.speaker: 0 for turn in turns}
    leads = _by_channel(audio, [np.array(turn[:2]) for turn in turns])
    speakers = np.array([turn.speaker for turn in turns])
    return {speaker: int(leads[speakers == speaker].sum(0).argmax()) for speaker in {t.speaker for t in turns}}


def _by_channel(audio: Audio, edges: Sequence[np.ndarray]) -> np.ndarray:
    peaks = [np.percentile(frame_levels_db(channel, frame_s=0.1), 98) for channel in audio.channels]
    cells = [audio.cut(start, end) for times in edges for start, end in pairwise(times)]
    levels = 10 * np.log10([np.square(cell).mean(1) + 1e-12 for cell in cells]) - peaks
    return (levels - levels.max(1, keepdims=True)).clip(-_CHANNEL_LEAD_DB) / _CHANNEL_LEAD_DB


def _by_sound(audio: Audio, edges: Sequence[np.ndarray]) -> np.ndarray:
    """(cells, voices): how much each cell sounds like each voice."""
    encoder, wide, near = bundled_voice_encoder(), [], []
    for times in edges:
        middles = (times[:-1] + times[1:])[:, None] / 2 - times[0]
        stretches = np.concatenate([middles + np.array([-1, 1]) * reach for reach in (_CONTEXT_S, _CONTEXT_S / 2)])
        both = encoder.embed_stretches(audio.channels[0, round(times[0] * RATE) : round(times[-1] * RATE)], stretches)
        wide.append(both[: len(middles)])
        near.append(both[len(middles) :])
    # A word on its own says little about the voice, and such words resemble one another.
    telling = [cells for cells in wide if len(cells) * _CELL_S >= 1] or [np.concatenate(wide)[:1]]
    return (np.concatenate(wide) + np.concatenate(near)) / 2 @ voice_centres(np.concatenate(telling)).T


def voice_centres(cells: np.ndarray) -> np.ndarray:
    """Cuts the cells into many groups, then joins groups that are alike or too small to be a voice."""
    step = -(-len(cells) // _CLUSTERED_CELLS)
    cells = cells[::step]
    groups = fcluster(linkage(cells, "ward"), _FIRST_GROUPS, "maxclust") if len(cells) > 1 else np.ones(1)
    sums = [cells[groups == group].sum(0) for group in np.unique(groups)]
    sizes = np.unique(groups, return_counts=True)[1].tolist()
    smallest = max(_SHORTEST_VOICE_S / _CELL_S / step, _SMALLEST_VOICE_SHARE * len(cells))
    large = max(_LARGE_VOICE_S / _CELL_S / step, _LARGE_VOICE_SHARE * len(cells))
    while True:
        centres = np.array(sums) / np.linalg.norm(sums, axis=1, keepdims=True)
        alike = centres @ centres.T - 3 * np.eye(len(sums))
        # A few seconds of one voice can sound unlike the rest of it; a large part of it does not.
        same = alike > np.interp(np.minimum.outer(sizes, sizes), (smallest, large), SAME_VOICE)
        # Most interviews have two people, so a third voice has to be clearly another.
        doubtful = min(sizes) < smallest or (len(sums) > 2 and alike[np.argmin(sizes)].max() > SAME_VOICE[0])
        if len(sums) == 1 or not (same.any() or doubtful):
            return centres
        first = int(np.where(same, alike, -3).max(1).argmax() if same.any() else np.argmin(sizes))
        second = int(np.where(same[first] | ~same.any(), alike[first], -3).argmax())
        sums[second] = sums[second] + sums[first]
        sizes[second] += sizes[first]
        del sums[first], sizes[first]


def _steadiest_path(scores: np.ndarray) -> list[int]:
    """Viterbi: the best voice for each cell, when changing voice has a cost."""
    totals = [scores[0]]
    for row in scores[1:]:
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - _SWITCH_COST))
    path = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        path.append(path[-1] if total[path[-1]] >= total.max() - _SWITCH_COST else int(total.argmax()))
    return path[::-1]
