"""Recordings whose speakers are known, for the voice benchmark. Nobody in them is in the voice encoder's training."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vowelscope.audio.decoding import Audio, read_audio
from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.inputs.transcripts import Turn, read_transcript
from vowelscope.inputs.transcripts.types import merge_at_pauses
from vowelscope.rebuild.librispeech import Clip, align_clips, list_clips
from vowelscope.speech.activity import find_speech
from vowelscope.training.augmentation import degrade

PARTICIPANT, INTERVIEWER = "Participant", "Interviewer"
_MARGIN_S = 0.06


class Utterance(NamedTuple):
    samples: np.ndarray
    text: str = ""


class Case(NamedTuple):
    kind: str
    audio: Audio
    turns: list[Turn]


def cases(data: Path, *, tuning: bool, seed: int) -> Iterator[Case]:
    """From every other reader, actor and talker: one half for tuning, the other for the figures."""
    rng = np.random.default_rng(seed)
    yield from filter(_participant_speaks_most, _readers(data, tuning, rng))
    yield from filter(_participant_speaks_most, _studio_voices(data, tuning, rng))
    if not tuning:
        yield from recorded_interviews(data)
        yield from _meetings(data)
    yield from filter(_participant_speaks_most, _real_turns(data, tuning, rng))


def transcribed_cases(data: Path, passage: slice) -> Iterator[Case]:
    """Each reader of the figures' half, asked by the next of their sex, with the text of every turn."""
    rng, readers = np.random.default_rng(2), _clips_by_reader(data, tuning=False)
    readers = {reader: clips[passage] for reader, clips in readers.items() if clips[passage]}
    said = {reader: list(_worded_utterances(clips)) for reader, clips in readers.items()}
    for reader, clips in readers.items():
        alike = [other for other in readers if readers[other][0].sex == clips[0].sex]
        asking = alike[(alike.index(reader) + 1) % len(alike)]
        yield _joined(reader, _dialogue(said[reader], said[asking], len(said[reader]) // 3, rng), (0.3, 1.5), rng)


def _participant_speaks_most(case: Case) -> bool:
    return sum((turn.end_s - turn.start_s) * (1 if turn.speaker == PARTICIPANT else -1) for turn in case.turns) > 0


def _clips_by_reader(data: Path, *, tuning: bool) -> dict[str, list[Clip]]:
    clips = sorted((clip for clip in list_clips(data) if clip.text), key=lambda clip: (clip.sex, clip.reader))
    readers = [(reader, list(own)) for reader, own in itertools.groupby(clips, lambda clip: clip.reader)]
    return dict(readers[0 if tuning else 1 :: 2])


def _readers(data: Path, tuning: bool, rng: np.random.Generator) -> Iterator[Case]:
    clips = _clips_by_reader(data, tuning=tuning)
    readers, sexes = list(clips), {reader: own[0].sex for reader, own in clips.items()}
    speech = {reader: np.concatenate([clip.samples() for clip in own]) for reader, own in clips.items()}
    said = {reader: _utterances(samples) for reader, samples in speech.items()}
    for reader, seconds in itertools.product(readers, (20, 60, 180, 900)):
        start = rng.integers(max(1, len(speech[reader]) - seconds * RATE))
        yield _alone("one reader", speech[reader][start : start + seconds * RATE])
    pairs = list(itertools.permutations(readers, 2))
    same, other = ([(a, b) for a, b in pairs if (sexes[a] == sexes[b]) == alike] for alike in (True, False))
    for kind, group in (("same sex", same), ("other sex", other[::5])):
        for a, b in group:
            yield _joined(kind, _dialogue(said[a], said[b], rng.choice([6, 12, 24]), rng), (0.3, 1.5), rng)
    for a, b in same[::2]:
        gain = 10 ** (rng.uniform(-10, 10) / 20)
        louder = [Utterance(samples * gain) for samples, _ in said[b]]
        case = _joined("same sex, one room", _dialogue(said[a], louder, 12, rng), (0.3, 1.5), rng)
        yield case._replace(audio=Audio("room", degrade(case.audio.mixed(), rng)[None]))
    for a, b in same[1::2]:
        yield _joined("same sex, cut mid-word", _chopped(speech[a], speech[b], rng), (0, 0.9), rng)
    for a, b in same[::2]:
        yield _joined("same sex, two questions", _dialogue(said[a], said[b], 2, rng), (0.3, 1.5), rng)
    for a, b in same[1::4]:
        yield _joined("same sex, interrupting", _dialogue(said[a], said[b], 12, rng), (-0.3, 0.4), rng)
    for a, b, c in (rng.choice(readers, 3, replace=False) for _ in range(10)):
        both = itertools.chain(*(_dialogue(said[a], said[asking], 8, rng) for asking in (b, c)))
        yield _joined("three voices", both, (0.3, 1.5), rng)
    for a, b in same[::2]:
        elsewhere = degrade(speech[a][: 180 * RATE], rng)
        moved = _utterances(elsewhere * gain_to_level([elsewhere]) / gain_to_level([speech[a]]))
        both = itertools.chain(*(_dialogue(answers, said[b], 6, rng) for answers in (said[a], moved)))
        yield _joined("same sex, moving halfway", both, (0.3, 1.5), rng)


def _studio_voices(data: Path, tuning: bool, rng: np.random.Generator) -> Iterator[Case]:
    said = defaultdict(list)
    for kind, pattern in (("one actor", "acted/*.opus"), ("one word list", "hillenbrand/*.flac")):
        for index, path in enumerate(sorted(data.glob(pattern))):
            if index // 2 % 2 == tuning:
                samples = read_audio(path).mixed()
                yield _alone(kind, samples)
                if kind == "one actor":
                    said[path.stem.rpartition("_")[0]] += _utterances(samples * gain_to_level([samples]))
    for clips in said.values():
        yield _alone("one actor, neutral then sad", np.concatenate([np.pad(clip, (0, RATE // 2)) for clip, _ in clips]))
    for a, b in itertools.permutations(said, 2):
        if a.split("_")[1] == b.split("_")[1]:
            yield _joined("same-sex actors, one microphone", _dialogue(said[a], said[b], 6, rng), (0.3, 1.5), rng)


def _real_turns(data: Path, tuning: bool, rng: np.random.Generator) -> Iterator[Case]:
    """Readers of one sex laid over the turns of consultations, overlaps and all. The doctor's part is measured."""
    clips = _clips_by_reader(data, tuning=tuning)
    speech = {}
    for reader, own in clips.items():
        utterances = _utterances(np.concatenate([clip.samples() for clip in own[:12]]))
        speech[reader] = np.concatenate([utterance.samples for utterance in utterances])
    pairs = [(a, b) for a, b in itertools.permutations(clips, 2) if clips[a][0].sex == clips[b][0].sex]
    files = sorted(data.glob("consultations/*_doctor.TextGrid"))[tuning::2]
    for kind, length_s in (("same sex, real turns in a room", 120), ("same sex, 30 s of real turns", 30)):
        for file, pair in zip(files, rng.permutation(pairs), strict=False):
            start_s = rng.uniform(0, 120)
            said = []
            tiers = (file, file.with_name(file.name.replace("doctor", "patient")))
            for tier, speaker, reader in zip(tiers, (PARTICIPANT, INTERVIEWER), pair, strict=True):
                for turn in read_transcript(tier).turns:
                    first_s, last_s = np.clip(np.array(turn[:2]) - start_s, 0, length_s)
                    if last_s - first_s > 0.2:
                        length = round((last_s - first_s) * RATE)
                        start = rng.integers(len(speech[reader]) - length)
                        said.append((Turn(first_s, last_s, speaker, ""), speech[reader][start : start + length]))
            yield in_one_room(kind, said, rng)


def recorded_interviews(data: Path) -> Iterator[Case]:
    for name in ("901", "902"):
        folder = data / "interviews" / f"{name}_P"
        turns = list(read_transcript(folder / f"{name}_TRANSCRIPT.csv").turns)
        yield Case(name, read_audio(folder / f"{name}_AUDIO.flac"), turns)


def _meetings(data: Path) -> Iterator[Case]:
    rows = [line.split() for line in (data / "meetings" / "turns.rttm").read_text().splitlines()]
    for name, main in (("dev00", "MEE009"), ("trn04", "MEE075")):
        turns = [
            Turn(float(row[3]), float(row[3]) + float(row[4]), PARTICIPANT if row[7] == main else row[7], "")
            for row in rows
            if row[1] == name
        ]
        yield Case(f"meeting {name}", read_audio(data / "meetings" / f"{name}.flac"), turns)


def _utterances(samples: np.ndarray) -> list[Utterance]:
    return [Utterance(samples[round(start * RATE) : round(end * RATE)]) for start, end in find_speech(samples)]


def _worded_utterances(clips: list[Clip]) -> Iterator[Utterance]:
    for clip, alignment in zip(clips, align_clips(clips), strict=True):
        samples = clip.samples()
        for turn in merge_at_pauses(alignment.words if alignment else [], None):
            start, end = max(turn.start_s - _MARGIN_S, 0), turn.end_s + _MARGIN_S
            yield Utterance(samples[round(start * RATE) : round(end * RATE)], turn.text)


def _dialogue(
    answers: list[Utterance], questions: list[Utterance], rounds: int, rng: np.random.Generator
) -> Iterator[tuple[str, Utterance]]:
    """A question of up to 4 s, then two to four utterances in answer."""
    questions = [question for question in questions if len(question.samples) <= 4 * RATE]
    own, other = (itertools.islice(itertools.cycle(s), rng.integers(len(s)), None) for s in (answers, questions))
    for _ in range(rounds):
        yield INTERVIEWER, next(other)
        yield from ((PARTICIPANT, answer) for answer in itertools.islice(own, rng.integers(2, 5)))


def _chopped(answers: np.ndarray, questions: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, Utterance]]:
    """Questions of 1 to 3 s and answers of 1 to 8 s, cut without regard to the words."""
    for _ in range(20):
        for speaker, speech, longest_s in ((INTERVIEWER, questions, 3), (PARTICIPANT, answers, 8)):
            start = rng.integers(len(speech) - longest_s * RATE)
            yield speaker, Utterance(speech[start : start + int(rng.uniform(1, longest_s) * RATE)])


def _joined(
    kind: str, said: Iterator[tuple[str, Utterance]], pause_s: tuple[float, float], rng: np.random.Generator
) -> Case:
    speakers, clips = zip(*said, strict=True)
    starts = np.cumsum([RATE] + [len(clip) + int(rng.uniform(*pause_s) * RATE) for clip, _ in clips])
    samples, turns = rng.normal(0, 1e-4, starts[-1] + RATE).astype(np.float32), []
    for speaker, (clip, text), start in zip(speakers, clips, starts, strict=False):
        samples[start : start + len(clip)] += clip
        turns.append(Turn(start / RATE, (start + len(clip)) / RATE, speaker, text))
    return Case(kind, Audio(kind, samples[None]), turns)


def in_one_room(kind: str, said: Sequence[tuple[Turn, np.ndarray]], rng: np.random.Generator) -> Case:
    """Each clip starts at its turn's time, or once its speaker has finished the one before."""
    gains = {speaker: 10 ** (rng.uniform(-3, 3) / 20) for speaker in dict.fromkeys(turn.speaker for turn, _ in said)}
    free_s: dict[str | None, float] = defaultdict(float)
    turns = []
    for turn, clip in said:
        start_s = max(turn.start_s, free_s[turn.speaker])
        free_s[turn.speaker] = start_s + len(clip) / RATE
        turns.append(turn._replace(start_s=start_s, end_s=free_s[turn.speaker]))
    samples = rng.normal(0, 1e-4, round((max(free_s.values()) + 1) * RATE)).astype(np.float32)
    for turn, (_, clip) in zip(turns, said, strict=True):
        samples[round(turn.start_s * RATE) :][: len(clip)] += clip * gain_to_level([clip], -30) * gains[turn.speaker]
    return Case(kind, Audio(kind, degrade(samples, rng)[None]), sorted(turns))


def _alone(kind: str, samples: np.ndarray) -> Case:
    return Case(kind, Audio(kind, samples[None]), [Turn(0, len(samples) / RATE, PARTICIPANT, "")])
