"""Who speaks when, for speech that the input does not name. It is judged in cells of an eighth of a second."""

from bisect import bisect
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import FRAME_S
from vowelscope.common.progress import Progress
from vowelscope.common.threads import on_threads
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech import second_opinion
from vowelscope.speech.channels import channel_leads
from vowelscope.speech.clustering import named_centres, voice_centres
from vowelscope.speech.downloads import DownloadError
from vowelscope.speech.roles import OVERLAP, UNSURE
from vowelscope.speech.segmenter import Segmented, segment
from vowelscope.speech.voice_encoder import bundled_voice_encoder

_CELL_S = 0.125
_WIDE_S, _NEAR_S = 0.75, 0.24  # on each side of a cell: to tell what a voice is like, and where it ends
_TELLING_TURN_S = 0.8  # a word on its own says little about the voice, and such words resemble one another
_SWITCH_COST = 0.6
_CHANNEL_WEIGHT = 0.4  # so that the other microphone's noise, in a short pause, does not take the turn
_SAME_AS_BEFORE = 0.08
_TOGETHER, _UNSURE = -1, -2  # in place of a voice's number
_NO_DETECTOR = (
    "Speech over speech may have been measured, because its detector could not be downloaded; "
    "go online once and analyse the recording again."
)


class Separated(NamedTuple):
    pieces: list[list[Turn]]  # of each stretch: it is cut where the voice changes
    notices: list[str]


class _Cells(NamedTuple):
    """Of one stretch of speech."""

    edges: np.ndarray  # in seconds
    wide: np.ndarray  # (cells, size): what each sounds like, with a wide context
    near: np.ndarray  # and with a near one
    speaker: str | None

    @property
    def is_telling(self) -> bool:
        return self.edges[-1] - self.edges[0] >= _TELLING_TURN_S


def separate_voices(
    audio: Audio, stretches: Sequence[Turn], progress: Progress, *, named: Sequence[Turn] = ()
) -> Separated:
    """Gives each stretch of speech to the speakers of the `named` turns that it sounds like.

    Other voices are called Voice 1, Voice 2, ... by how much they speak. What is not one known voice is
    called Overlap or Unsure.
    """
    progress("Telling the voices apart", 0)
    edges = [_cell_edges(stretch) for stretch in stretches]
    if len(audio.channels) > 1 and not named:
        leads = channel_leads(audio, [cell for times in edges for cell in pairwise(times)])
        paths = [_steadiest_path(_CHANNEL_WEIGHT * scores) for scores in _by_stretch(leads, edges)]
        return Separated(_pieces(edges, paths, []), [])
    try:
        segmented = segment(audio.mixed(), np.concatenate([_middles(times) for times in edges]), progress)
    except DownloadError:
        segmented = None
    names = list(dict.fromkeys(turn.speaker for turn in named if turn.speaker))
    unnamed = on_threads(partial(_embedded, audio), stretches)
    centres = _centres(unnamed, [_embedded(audio, turn) for turn in named], names, segmented)
    paths = [_steadiest_path(cells.near @ centres.T + _head_start(cells, named, names, centres)) for cells in unnamed]
    if segmented is None:
        return Separated(_pieces(edges, paths, names), [_NO_DETECTOR])
    voices = _without_doubtful(np.concatenate(paths), unnamed, segmented)
    return Separated(_pieces(edges, _by_stretch(voices, edges), names), [])


def _cell_edges(turn: Turn) -> np.ndarray:
    edges = np.linspace(turn.start_s, turn.end_s, max(1, round((turn.end_s - turn.start_s) / _CELL_S)) + 1)
    edges[1:-1] = np.rint(edges[1:-1] / FRAME_S) * FRAME_S
    return edges


def _middles(edges: np.ndarray) -> np.ndarray:
    return (edges[:-1] + edges[1:]) / 2


def _by_stretch(cells: np.ndarray, edges: Sequence[np.ndarray]) -> list[np.ndarray]:
    return np.split(cells, np.cumsum([len(times) - 1 for times in edges[:-1]], dtype=int))


def _centres(
    unnamed: Sequence[_Cells], examples: Sequence[_Cells], names: Sequence[str], segmented: Segmented | None
) -> np.ndarray:
    """(voices, size): what each voice sounds like. The named voices come first."""
    stretches = sorted([*unnamed, *examples], key=lambda cells: cells.edges[0]) if examples else unnamed
    telling = [cells for cells in stretches if cells.is_telling]

    def assign(centres: np.ndarray) -> np.ndarray:
        return np.concatenate([_steadiest_path(cells.near @ centres.T) for cells in telling])

    def heard_apart(groups: np.ndarray) -> bool:
        if segmented is None or examples:
            return False
        is_telling = np.concatenate([np.full(len(cells.wide), cells.is_telling) for cells in unnamed])
        return second_opinion.heard_apart(segmented.of(is_telling), groups)

    if telling:
        found = voice_centres(np.concatenate([cells.wide for cells in telling]), _CELL_S, assign, heard_apart)
    else:
        found = stretches[0].wide[:1]
    if not names:
        return found
    return named_centres([np.concatenate([c.wide for c in examples if c.speaker == name]) for name in names], found)


def _head_start(cells: _Cells, named: Sequence[Turn], names: Sequence[str], centres: np.ndarray) -> np.ndarray:
    """For each voice. In doubt, an unnamed row goes on from the last named one."""
    head_start = np.zeros(len(centres))
    before = bisect(named, cells.edges[0], key=lambda turn: turn.start_s)
    if before:
        head_start[names.index(named[before - 1].speaker)] = _SAME_AS_BEFORE
    return head_start


def _without_doubtful(voices: np.ndarray, stretches: Sequence[_Cells], segmented: Segmented) -> np.ndarray:
    sounds = np.concatenate([cells.wide for cells in stretches])
    sure = np.where(second_opinion.intruding(segmented, voices, sounds), _UNSURE, voices)
    alone = np.where(second_opinion.overlapped(segmented), _TOGETHER, sure)
    return alone if (alone >= 0).any() else voices


def _embedded(audio: Audio, turn: Turn) -> _Cells:
    edges = _cell_edges(turn)
    middles = _middles(edges)[:, None] - turn.start_s
    contexts = np.concatenate([middles + np.array([-reach, reach]) for reach in (_WIDE_S, _NEAR_S)])
    clip = audio.cut(turn.start_s, turn.end_s).sum(0)
    wide, near = np.split(bundled_voice_encoder().embed_stretches(clip, contexts), 2)
    return _Cells(edges, wide, near, turn.speaker)


def _steadiest_path(scores: np.ndarray) -> np.ndarray:
    """Viterbi: the best voice for each cell, when changing voice has a cost."""
    totals = [scores[0]]
    for row in scores[1:]:
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - _SWITCH_COST))
    path = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        stays = total[path[-1]] >= total.max() - _SWITCH_COST
        path.append(path[-1] if stays else int(total.argmax()))
    return np.array(path[::-1])


def _pieces(edges: Sequence[np.ndarray], paths: Sequence[np.ndarray], names: Sequence[str]) -> list[list[Turn]]:
    speakers = _speaker_names(edges, paths, names)
    pieces: list[list[Turn]] = []
    for times, path in zip(edges, paths, strict=True):
        pieces.append([])
        for voice, run in groupby(range(len(path)), path.__getitem__):
            cells = list(run)
            pieces[-1].append(Turn(float(times[cells[0]]), float(times[cells[-1] + 1]), speakers[voice], ""))
    return pieces


def _speaker_names(edges: Sequence[np.ndarray], paths: Sequence[np.ndarray], names: Sequence[str]) -> dict[int, str]:
    voices = np.concatenate(paths)
    lengths_s = np.concatenate([np.diff(times) for times in edges])
    others = sorted(set(voices[voices >= len(names)].tolist()), key=lambda voice: -lengths_s[voices == voice].sum())
    numbered = [f"Voice {number}" for number in range(1, len(names) + len(others) + 1)]
    free = [name for name in numbered if name not in names]
    return {_TOGETHER: OVERLAP, _UNSURE: UNSURE} | dict(enumerate(names)) | dict(zip(others, free, strict=False))
