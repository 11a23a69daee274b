"""Passages of the LibriSpeech readers, measured as if each were a visit. The networks are skipped."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from vowelscope.audio.conditions import find_faults
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE, frame_count
from vowelscope.audio.setup import describe_setup
from vowelscope.clinic.series import Visit
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.inputs.labels import sex_from
from vowelscope.inputs.transcripts import Turn
from vowelscope.measures.definitions import DEFINITIONS, measure_speech
from vowelscope.measures.evidence import Measure, Speech
from vowelscope.measures.opensmile_frames import VoiceFrames, voice_frames
from vowelscope.measures.utterance_sums import utterance_sums
from vowelscope.measures.vowel_tokens import Phonetics, find_phonetics, no_phonetics
from vowelscope.rebuild.channels import Channel
from vowelscope.rebuild.librispeech import Clip, list_clips
from vowelscope.speech.conversation import Conversation
from vowelscope.speech.overlap import talked_over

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
    timing_only: bool = False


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
        if run and chapter(run[0]) != chapter(clip):
            run = []
        run.append(clip)
        if sum(_seconds(member) for member in run) >= seconds - 6:  # half of a usual clip
            runs.append(run)
            run = []
    return runs


def track(clips: Sequence[Clip]) -> Tracked:
    sounds = [read_audio(clip.path).mixed() for clip in clips]
    phonetics = find_phonetics(as_conversation(clips, sounds), None)
    return Tracked(clips, sounds, voice_frames(sounds), phonetics)


def part_of(tracked: Tracked, clips: Sequence[Clip]) -> Tracked:
    start = tracked.clips.index(clips[0])
    run = slice(start, start + len(clips))
    alignments, formants, ceiling_hz, _ = tracked.phonetics
    phonetics = Phonetics(alignments[run], formants[run], ceiling_hz)
    return Tracked(clips, tracked.sounds[run], tracked.voices[run], phonetics)


def through(tracked: Tracked, channel: Channel, *, timing_only: bool = False) -> Tracked:
    """The passage in another set-up. It keeps the alignment of its words, and all else is tracked again."""
    rng = np.random.default_rng(int(tracked.clips[0].reader))
    cuts = np.cumsum([len(sound) for sound in tracked.sounds[:-1]])
    sounds = np.split(channel(np.concatenate(tracked.sounds), rng), cuts)
    if timing_only:
        return _for_timing(tracked, sounds)
    known = {index: alignment for index, alignment in enumerate(tracked.phonetics.alignments) if alignment}
    phonetics = find_phonetics(replace(as_conversation(tracked.clips, sounds), alignments=known), None)
    return Tracked(tracked.clips, sounds, voice_frames(sounds), phonetics)


def at_pace(tracked: Tracked, pace: float) -> Tracked:
    """Stretched with Praat; below 1 is slower. Only its timing is measured, since stretching alters the voice."""
    return _for_timing(tracked, [change_voice(sound, VoiceChange(pace=pace)) for sound in tracked.sounds])


def _for_timing(tracked: Tracked, sounds: Sequence[np.ndarray]) -> Tracked:
    """Timing needs only the level of the sound and the count of the syllables."""
    voices = [VoiceFrames(*np.zeros((4, frame_count(sound)))) for sound in sounds]
    phonetics = no_phonetics(sounds)._replace(alignments=tracked.phonetics.alignments)
    return Tracked(tracked.clips, sounds, voices, phonetics, timing_only=True)


def visit_of(tracked: Tracked, *, with_words: bool = True) -> Visit:
    conversation = as_conversation(tracked.clips, tracked.sounds)
    alignments = (tracked.phonetics if with_words else no_phonetics(tracked.sounds)).alignments
    sums = utterance_sums(conversation, tracked.voices, alignments, talked_over(conversation))
    tracks = zip(tracked.phonetics.formants, tracked.voices, strict=True)
    formants_hz = np.concatenate([formants.track[voice.f0_hz > 0] for formants, voice in tracks])
    speech = Speech(sums, np.nan_to_num(formants_hz), sex_from(tracked.clips[0].sex))

    measures = measure_speech(speech, find_faults(tracked.sounds))
    if tracked.timing_only:
        measures = {name: own if DEFINITIONS[name].timing else Measure() for name, own in measures.items()}
    return Visit(
        id=conversation.id,
        measures=measures,
        speech_s=conversation.duration_s,
        setup=describe_setup(tracked.sounds),
        rates_from_words=with_words,
    )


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


def chapter(clip: Clip) -> str:
    return clip.path.stem.split("-")[1]


@cache
def _seconds(clip: Clip) -> float:
    return soundfile.info(clip.path).duration
