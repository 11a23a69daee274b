"""Questions about one stored recording that need the model itself: other attributions, and what-ifs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.scoring import Scorer
from vowelscope.audio.logmel import band_centres_hz
from vowelscope.audio.samples import decode, encode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.workers import start_each
from vowelscope.explain.voice_change import VoiceChange, resynthesise
from vowelscope.networks.bundle import load_bundle
from vowelscope.study.rescoring import heard_by
from vowelscope.study.store import Record, Study

_PRAAT_LIMIT_S = 20  # for one utterance


class WhatIf(NamedTuple):
    score_before: float  # the window's, as the analysis has it
    score_after: float
    clip_before: bytes  # the changed utterances, joined
    clip_after: bytes


def occlusion(study: Study, recording: str | Record, n: int, model: str | None = None) -> pd.DataFrame:
    return _scorer(study, study.record(recording), n, model).occlusion(n)


def time_frequency(
    study: Study, recording: str | Record, n: int, utterance: int, model: str | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The attribution as (frames, bands), and each band's frequency."""
    record = study.record(recording)
    scorer = _scorer(study, record, n, model)
    (clip,) = study.clips(record, [scorer.analysis.utterances["turn"].iloc[utterance]])
    attribution = scorer.time_frequency(n, utterance, decode(clip))
    return attribution, band_centres_hz()


def what_if(
    study: Study,
    recording: str | Record,
    n: int,
    utterance: int,
    *,
    pitch_semitones: float = 0.0,
    pitch_range: float = 1.0,
    tract_length: float = 1.0,
    pace: float = 1.0,
    model: str | None = None,
) -> WhatIf:
    """Changes the voice in one window with Praat, and scores the window again.

    The score moves by the difference from a resynthesis with no change, so that Praat's own traces cancel.

    Args:
        study: The study that holds the recording.
        recording: Its id.
        n: The window's size.
        utterance: The row of `utterances` at which the window starts. Where fewer than n remain, only those are
            changed, and the score is that of the last window, which holds them.
        pitch_semitones: From -12 to 12.
        pitch_range: A factor from 0, which is a monotone, to 3.
        tract_length: A factor from 0.7 to 1.4. Above 1 lowers the formants.
        pace: A factor from 0.5 to 2. Below 1 is slower.
        model: The name of another model that has scored the recording, such as `sex-removed`.

    Returns:
        The window's score and sound, before and after.

    Raises:
        VowelscopeError: If a change is outside its limits, no utterance remains, the recording has no audio, or
            Praat could not change an utterance.
    """
    change = VoiceChange(pitch_semitones, pitch_range, tract_length, pace)
    change.check()
    record = study.record(recording)
    scorer = _scorer(study, record, n, model)
    analysis = scorer.analysis
    if not analysis.has_audio:
        raise VowelscopeError(f"{record.id} has no audio to change; choose a recording that has.")
    chosen = analysis.kept[analysis.kept >= utterance][:n]
    if utterance < 0 or not len(chosen):
        raise VowelscopeError(f"{record.id} has no utterance {utterance}; give one from 0 to {analysis.kept[-1]}.")
    window = analysis.kept[analysis.kept <= chosen[-1]][-n:]

    before = [decode(clip) for clip in study.clips(record, analysis.utterances["turn"].iloc[chosen])]
    after = _resynthesised(before, change)
    unchanged = _resynthesised(before, VoiceChange())

    # Compressed storage and resynthesis itself both move an embedding. Only the change's own effect is added.
    spoken = analysis.embeddings[window]
    effect = np.zeros_like(spoken)
    effect[-len(chosen) :] = scorer.encode(after) - scorer.encode(unchanged)
    return WhatIf(
        score_before=scorer.window_score(spoken),
        score_after=scorer.window_score(spoken + effect),
        clip_before=encode(np.concatenate(before)),
        clip_after=encode(np.concatenate(after)),
    )


def _resynthesised(clips: Sequence[np.ndarray], change: VoiceChange) -> list[np.ndarray]:
    results = start_each(resynthesise, [(clip, change) for clip in clips], limit_s=_PRAAT_LIMIT_S)
    done = [clip for clip in results if clip is not None]
    if len(done) < len(clips):
        raise VowelscopeError(
            f"Praat could not change {len(clips) - len(done)} of these {len(clips)} utterances; "
            "try a smaller change, or another window."
        )
    return done


def _scorer(study: Study, record: Record, n: int, model: str | None) -> Scorer:
    name = model or study.models.chosen
    analysis = study.load(record).under(name)
    scoring = analysis.scoring
    bundle = load_bundle(study.models.place_of(name))
    if bundle.card.id != scoring.model:
        raise VowelscopeError(
            f"{record.id} was scored by another version of the model; run `vowelscope use-model` to score it again."
        )
    if not scoring.scores.get(n):
        raise VowelscopeError(f"{record.id} has no score for windows of {n} utterances; choose a smaller window.")
    return Scorer(bundle, heard_by(study, record, analysis, bundle), scoring.members)
