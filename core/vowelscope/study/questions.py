"""Questions about one stored recording that need the model itself: other attributions, and what-ifs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.scoring import Scorer
from vowelscope.audio.logmel import band_centres_hz
from vowelscope.audio.samples import decode, encode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.workers import start_each
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.networks.bundle import load_bundle
from vowelscope.study.store import Study


class WhatIf(NamedTuple):
    score_before: float
    score_after: float
    clip_before: bytes  # the window's utterances, joined
    clip_after: bytes


def occlusion(study: Study, recording: str, n: int) -> pd.Series:
    return _scorer(study, recording, n).occlusion(n)


def time_frequency(study: Study, recording: str, n: int, utterance: int) -> tuple[np.ndarray, np.ndarray]:
    """The attribution as (frames, bands), and each band's frequency."""
    scorer = _scorer(study, recording, n)
    (clip,) = study.clips(recording, [scorer.analysis.utterances["turn"].iloc[utterance]])
    return scorer.time_frequency(n, utterance, decode(clip)), band_centres_hz(
        scorer.bundle.vowel.tensors["filter_bank"]
    )


def what_if(study: Study, recording: str, n: int, utterance: int, **change: float) -> WhatIf:
    """Changes the window that starts at an utterance, or the last window. The keywords are those of `VoiceChange`."""
    scorer = _scorer(study, recording, n)
    analysis, kept = scorer.analysis, scorer.analysis.kept
    if not analysis.has_audio:
        raise VowelscopeError(f"{recording} has no audio to change; choose a recording that has.")
    first = min(int(np.searchsorted(kept, utterance)), len(kept) - n)
    before = [
        decode(clip) for clip in study.clips(recording, analysis.utterances["turn"].iloc[kept[first : first + n]])
    ]
    changed = start_each(change_voice, [(clip, VoiceChange(**change)) for clip in before])
    after = [old if new is None else new for old, new in zip(before, changed, strict=True)]
    return WhatIf(
        scorer.score_of_clips(before, n),
        scorer.score_of_clips(after, n),
        encode(np.concatenate(before)),
        encode(np.concatenate(after)),
    )


def _scorer(study: Study, recording: str, n: int) -> Scorer:
    bundle, analysis = load_bundle(study.model), study.load(recording)
    if bundle.card.id != analysis.scoring.model:
        raise VowelscopeError(
            f"{recording} was scored by another model than the study's; "
            "choose a model on the Experiments page to score it again."
        )
    if not analysis.scoring.scores.get(n):
        raise VowelscopeError(f"{recording} has no score for windows of {n} utterances; choose a smaller window.")
    return Scorer(bundle, analysis, analysis.scoring.members)
