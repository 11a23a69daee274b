"""Who speaks when, for inputs that do not say."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import FRAME_S, frame_levels_db
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.activity import join_fragments
from vowelscope.speech.clustering import voice_centres
from vowelscope.speech.voice_encoder import bundled_voice_encoder

_CELL_S = 0.125
_WIDE_S, _NEAR_S = 0.75, 0.24  # on each side of a cell: to tell what a voice is like, and where it ends
_TELLING_TURN_S = 0.8  # a word on its own says little about the voice, and such words resemble one another
_SWITCH_COST = 0.6
_CHANNEL_LEAD_DB = 20
_CHANNEL_WEIGHT = 0.4  # so that the other microphone's noise, in a short pause, does not take the turn


def separate_voices(audio: Audio, turns: Sequence[Turn], *, may_cut: bool) -> list[Turn]:
    """Names the speakers Voice 1, Voice 2, ... by how much they speak. With `may_cut`, a turn ends with its voice."""
    edges = [_cell_edges(turn) for turn in turns]
    likeness = (_by_channel if len(audio.channels) > 1 else _by_sound)(audio, edges)
    pieces = []
    for turn, times, scores in zip(turns, edges, _by_turn(likeness, edges), strict=True):
        path = _steadiest_path(scores) if may_cut else [int(scores.sum(0).argmax())] * len(scores)
        for voice, run in groupby(range(len(path)), path.__getitem__):
            cells = list(run)
            pieces.append((voice, turn._replace(start_s=float(times[cells[0]]), end_s=float(times[cells[-1] + 1]))))
    spoken_s = np.bincount([voice for voice, _ in pieces], [turn.end_s - turn.start_s for _, turn in pieces])
    rank = (-spoken_s).argsort().argsort()
    named = [turn._replace(speaker=f"Voice {rank[voice] + 1}") for voice, turn in pieces]
    return join_fragments(named) if may_cut else named


def own_channels(audio: Audio, turns: Sequence[Turn]) -> dict[str | None, int]:
    """Each speaker's microphone: the channel that leads while they speak."""
    if len(audio.channels) == 1:
        return {turn.speaker: 0 for turn in turns}
    leads = _by_channel(audio, [np.array(turn[:2]) for turn in turns])
    speakers = np.array([turn.speaker for turn in turns])
    return {speaker: int(leads[speakers == speaker].sum(0).argmax()) for speaker in {t.speaker for t in turns}}


def _cell_edges(turn: Turn) -> np.ndarray:
    edges = np.linspace(turn.start_s, turn.end_s, max(1, round((turn.end_s - turn.start_s) / _CELL_S)) + 1)
    edges[1:-1] = np.rint(edges[1:-1] / FRAME_S) * FRAME_S
    return edges


def _by_turn(cells: np.ndarray, edges: Sequence[np.ndarray]) -> list[np.ndarray]:
    return np.split(cells, np.cumsum([len(times) - 1 for times in edges[:-1]], dtype=int))


def _by_channel(audio: Audio, edges: Sequence[np.ndarray]) -> np.ndarray:
    peaks = [np.percentile(frame_levels_db(channel, frame_s=0.1), 98) for channel in audio.channels]
    cells = [audio.cut(start, end) for times in edges for start, end in pairwise(times)]
    levels = 10 * np.log10([np.square(cell).mean(1) + 1e-12 for cell in cells]) - peaks
    return _CHANNEL_WEIGHT * ((levels - levels.max(1, keepdims=True)) / _CHANNEL_LEAD_DB).clip(-1)


def _by_sound(audio: Audio, edges: Sequence[np.ndarray]) -> np.ndarray:
    """(cells, voices): how much each cell sounds like each voice."""
    wide, near = zip(*(_embedded_cells(audio, times) for times in edges), strict=True)
    telling = [index for index, times in enumerate(edges) if times[-1] - times[0] >= _TELLING_TURN_S]
    if not telling:
        return np.ones((sum(map(len, near)), 1))

    def assign(centres: np.ndarray) -> np.ndarray:
        return np.concatenate([_steadiest_path(near[index] @ centres.T) for index in telling])

    return np.concatenate(near) @ voice_centres(np.concatenate([wide[index] for index in telling]), _CELL_S, assign).T


def _embedded_cells(audio: Audio, times: np.ndarray) -> list[np.ndarray]:
    """With a wide context, and with a near one."""
    middles = (times[:-1] + times[1:])[:, None] / 2 - times[0]
    stretches = np.concatenate([middles + np.array([-reach, reach]) for reach in (_WIDE_S, _NEAR_S)])
    return np.split(bundled_voice_encoder().embed_stretches(audio.cut(times[0], times[-1])[0], stretches), 2)


def _steadiest_path(scores: np.ndarray) -> list[int]:
    """Viterbi: the best voice for each cell, when changing voice has a cost."""
    totals = [scores[0]]
    for row in scores[1:]:
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - _SWITCH_COST))
    path = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        path.append(path[-1] if total[path[-1]] >= total.max() - _SWITCH_COST else int(total.argmax()))
    return path[::-1]
