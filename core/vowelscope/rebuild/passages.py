"""Passages of the LibriSpeech readers, measured as if each were a visit. The networks are skipped."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.inputs.transcripts import Turn
from vowelscope.measures.opensmile_frames import VoiceFrames, voice_frames
from vowelscope.measures.vowel_tokens import Phonetics, find_phonetics
from vowelscope.rebuild.channels import Channel
from vowelscope.rebuild.librispeech import Clip, list_clips
from vowelscope.speech.conversation import Conversation

LONG_S = 100
SHORT_S = 40
_MOST_PASSAGES = 5
_READER = "Reader"


class Tracked(NamedTuple):
    """What the trackers found in each clip of a passage. Any run of its clips can be measured from this."""

    clips: Sequence[Clip]
    sounds: Sequence[np.ndarray]
    voices: Sequence[VoiceFrames]
    phonetics: Phonetics


def readers(data: Path, *, held_out: bool) -> dict[str, list[list[Clip]]]:
    """Each reader's passages. Every second woman and man is held out of all estimates, to test them on."""
    by_reader = defaultdict(list)
    for clip in list_clips(data):
        if clip.text:
            by_reader[clip.sex, clip.reader].append(clip)
    chosen = sorted(by_reader)[held_out::2]
    return {reader: _spread(runs_of(by_reader[sex, reader], LONG_S)) for sex, reader in chosen}


def runs_of(clips: Sequence[Clip], seconds: float) -> list[list[Clip]]:
    """Consecutive runs of about this length, none of which spans two chapters."""
    runs = []
    run: list[Clip] = []
    for clip in clips:
        if run and _chapter(run[0]) != _chapter(clip):
            run = []
        run.append(clip)
        if sum(_seconds(member) for member in run) >= seconds - 6:  # half of a usual clip
            runs.append(run)
            run = []
    return runs


def track(clips: Sequence[Clip], channel: Channel | None = None, pace: float = 1.0) -> Tracked:
    """The passage as it sounds at another pace (below 1 is slower), and through a channel."""
    sounds = [change_voice(read_audio(clip.path).mixed(), VoiceChange(pace=pace)) for clip in clips]
    if channel:
        rng = np.random.default_rng(int(clips[0].reader))
        cuts = np.cumsum([len(sound) for sound in sounds[:-1]])
        sounds = np.split(channel(np.concatenate(sounds), rng), cuts)
    phonetics = find_phonetics(as_conversation(clips, sounds), None)
    return Tracked(clips, sounds, voice_frames(sounds), phonetics)


def as_conversation(clips: Sequence[Clip], sounds: Sequence[np.ndarray]) -> Conversation:
    turns = []
    end_s = 0.0
    for clip, sound in zip(clips, sounds, strict=True):
        start_s = end_s
        end_s += len(sound) / RATE
        turns.append(Turn(start_s, end_s, _READER, clip.text))
    return Conversation(clips[0].path.stem, end_s, turns, sounds, _READER)


def _spread(passages: list[list[Clip]]) -> list[list[Clip]]:
    """From the whole reading, since neighbouring passages are alike."""
    count = min(len(passages), _MOST_PASSAGES)
    return [passages[round(place)] for place in np.linspace(0, len(passages) - 1, count)]


def _chapter(clip: Clip) -> str:
    return clip.path.stem.split("-")[1]


@cache
def _seconds(clip: Clip) -> float:
    return soundfile.info(clip.path).duration
