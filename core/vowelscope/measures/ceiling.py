"""The formant ceiling that suits a speaker: the one under which each vowel's tokens agree best."""

from collections.abc import Sequence

import numpy as np

from vowelscope.audio.samples import FRAME_S, FRAME_SAMPLES, RATE, runs
from vowelscope.common.workers import start_each
from vowelscope.inputs.phonetics import Span
from vowelscope.measures.formants import TOKENS_PER_VOWEL, Spoken, burg, core_frames, token_formants, voice_like

CEILINGS_HZ = tuple(range(4500, 6751, 450))
_USUAL_CEILING_HZ = 5500
_STEP_HZ = 50  # a frame then holds a whole number of resampled samples
_VALLEY_DEPTH = 0.1  # of the lowest cost
_SAMPLE_TOKENS, _FEWEST_AGREEING_TOKENS = 480, 60
_SHORTEST_TOKEN_S = 0.065
_MARGIN_FRAMES = 2
_DRAWN_STRETCH_S = 0.5
_GOLDEN = 0.618034  # its multiples spread evenly


def fit_ceiling(utterances: Sequence[Spoken]) -> int:
    """Tries each ceiling on a sample of vowels, cut out and joined. Loud stretches stand in for want of words."""
    if not any(spoken.vowels for spoken in utterances):
        utterances = [spoken._replace(vowels=_loud_stretches(spoken.samples())) for spoken in utterances]
    pieces, spans, at_s = [], [], 0.0
    for spoken, span in _sample(utterances):
        first = max(round(span.start_s / FRAME_S) - _MARGIN_FRAMES, 0)
        last = round(span.end_s / FRAME_S) + _MARGIN_FRAMES
        piece = spoken.piece(first * FRAME_SAMPLES, last * FRAME_SAMPLES)
        pieces.append(np.pad(piece, (0, -len(piece) % (2 * FRAME_SAMPLES))))  # so that no token moves the next's frames
        spans.append(span.shifted(at_s - first * FRAME_S))
        at_s += len(pieces[-1]) / RATE
    if not pieces:
        return _USUAL_CEILING_HZ
    joined = np.concatenate(pieces)
    costs = start_each(_costs, [(joined, spans, ceiling) for ceiling in CEILINGS_HZ], per_task=1)
    return best_ceiling(np.array([cost or (np.nan, np.nan) for cost in costs]))


def _loud_stretches(clip: np.ndarray) -> list[Span]:
    return [Span("", *(run * FRAME_S)) for run in runs(voice_like(clip, 10))]


def _sample(utterances: Sequence[Spoken]) -> list[tuple[Spoken, Span]]:
    """Drawn by their time in the recording, so that a word more or less leaves the rest of the sample as it is."""

    def lot(token: tuple[Spoken, Span]) -> float:
        spoken, (_, start_s, end_s) = token
        return (spoken.start_s + (start_s + end_s) / 2) // _DRAWN_STRETCH_S * _GOLDEN % 1

    tokens = [(spoken, span) for spoken in utterances for span in spoken.vowels]
    long = [(spoken, span) for spoken, span in tokens if span.end_s - span.start_s > _SHORTEST_TOKEN_S]
    return sorted(long or tokens, key=lot)[:_SAMPLE_TOKENS]


def _costs(sample: np.ndarray, spans: Sequence[Span], ceiling_hz: int) -> tuple[float, float]:
    """How much each vowel's tokens disagree (NaN where they are too few), and how rough the tracks are."""
    frames = burg(sample, ceiling_hz, FRAME_S * (1 if len(spans) < _FEWEST_AGREEING_TOKENS else 2))
    cores = [core_frames(frames, span) for span in spans]
    steps = np.concatenate([np.abs(np.diff(np.log(core), axis=0)) for core in cores])
    tokens, names = np.log([token_formants(core) for core in cores]), np.array([span.label for span in spans])
    groups = [tokens[names == name] for name in set(names) - {""} if (names == name).sum() >= TOKENS_PER_VOWEL]
    deviations = [np.abs(group - np.nanmedian(group, 0)) for group in groups]
    enough = sum(map(len, groups)) >= _FEWEST_AGREEING_TOKENS
    disagreement = float(np.nanmean(np.concatenate(deviations))) if enough else np.nan
    return disagreement, float(steps.mean()) if len(steps) else np.nan


def best_ceiling(costs: np.ndarray) -> int:
    """From the costs at each of CEILINGS_HZ. They form a valley with a flat, noisy floor, so this takes its middle."""
    known = np.isfinite(costs).all(0)
    if not known.any():
        return _USUAL_CEILING_HZ
    relative = (costs[:, known] / (costs[:, known].min(0) + 1e-9)).mean(1)
    middle = np.average(CEILINGS_HZ, weights=np.exp((relative.min() - relative) / _VALLEY_DEPTH))
    return int(round(middle / _STEP_HZ) * _STEP_HZ)
