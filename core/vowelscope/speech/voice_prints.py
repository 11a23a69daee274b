"""What a voice sounds like, as one vector, and whether it has been heard before. A print is health data."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vowelscope.audio.samples import RATE
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.roles import Evidence, is_interviewer, speaking_times

# Cosines, set by `python -m benchmarks.voice_prints DATA --tune`.
SAME_PERSON = 0.47
_SAME_CLINICIAN = 0.65  # higher, since a patient is tried against every clinician, and a false match picks the doctor
_SAME_IN_ONE_RECORDING = 0.8
_LEAD = 0.2  # over the recording's other voices
_SHORTEST_CLIP_S = 0.8
_LONGEST_CLIP_S = 4.0
_LEAST_SPEECH_S = 2.0
_QUIETEST_PIECE = 0.2  # of the amplitude of the clip's loudest
_MOST_CLIPS = 12
_MOST_PRINTS = 6
_MOST_CANDIDATES = 5
_TYPICAL_CLIP_S = (2.5, 12.0)  # long enough to know a voice by, and short enough to hear out
_STORED_AS = "<f2"


class Voice(NamedTuple):
    """One speaker of a recording."""

    name: str
    seconds: float
    turn: int  # a clear and typical one, to listen to
    print: bytes  # a unit vector; empty where none was taken


class KnownVoices(NamedTuple):
    """Prints that a study holds."""

    person: Sequence[bytes] = ()  # of the person whose recording this is, from their other visits
    clinicians: Sequence[bytes] = ()

    def has_clinician(self, voice: bytes) -> bool:
        return likeness(voice, self.clinicians) >= _SAME_CLINICIAN


NOBODY = KnownVoices()


def describe_voices(turns: Sequence[Turn], clips: Sequence[np.ndarray], printed: Collection[str]) -> list[Voice]:
    """From whoever speaks most to whoever speaks least. Only the `printed` names need their clips, and the encoder."""
    voices = []
    for name, seconds in speaking_times(turns).items():
        own = [index for index, turn in enumerate(turns) if turn.speaker == name]
        typical = _clear_turns(turns, own)
        voice = voice_print([clips[index] for index in own]) if name in printed else b""
        if voice:
            alike = _embedded([clips[index] for index in typical]) @ _vector(voice)
            typical = [typical[alike.argmax()]]
        voices.append(Voice(name, seconds, typical[0], voice))
    return voices


def printed_names(turns: Sequence[Turn], participant: str) -> list[str]:
    """Whose prints a study keeps: the participant's, and those of the main speakers whose name gives no role."""
    others = [name for name in speaking_times(turns) if not is_interviewer(name)]
    return [participant, *others[:_MOST_PRINTS]]


def voice_print(clips: Sequence[np.ndarray]) -> bytes:
    """From clips spread over the recording. Empty where they hold under two seconds of phrases."""
    telling = _spread([clip for clip in clips if len(clip) >= _SHORTEST_CLIP_S * RATE], _MOST_CLIPS)
    pieces = _spread([piece for clip in telling for piece in _pieces(clip)], _MOST_CLIPS)
    seconds = np.array([len(piece) / RATE for piece in pieces])
    if seconds.sum() < _LEAST_SPEECH_S:
        return b""
    total = seconds @ _embedded(pieces)
    return (total / np.linalg.norm(total)).astype(_STORED_AS).tobytes()


def _pieces(clip: np.ndarray) -> list[np.ndarray]:
    """A transcript's row may be a minute long, and hold silence, which sounds alike for everybody."""
    pieces = np.array_split(clip, math.ceil(len(clip) / RATE / _LONGEST_CLIP_S))
    levels = [piece.std() for piece in pieces]
    return [piece for piece, level in zip(pieces, levels, strict=True) if level >= max(levels) * _QUIETEST_PIECE]


def likeness(voice: bytes, known: Sequence[bytes]) -> float:
    """The cosine with the nearest of the known prints, since one person sounds different from day to day."""
    return max((float(_vector(voice) @ _vector(other)) for other in known if voice and other), default=-1.0)


def is_unlike(voice: bytes, earlier: Sequence[bytes]) -> bool:
    """Whether a recording may be somebody else's. With nothing to compare, it is not."""
    return bool(voice) and any(earlier) and likeness(voice, earlier) < SAME_PERSON


def is_same_recorded_voice(first: bytes, second: bytes) -> bool:
    """Of two prints from one recording, which differ only in where its turns were cut."""
    return likeness(first, [second]) >= _SAME_IN_ONE_RECORDING


def by_known_voice(prints: Mapping[str, bytes], known: KnownVoices) -> tuple[str, Evidence]:
    """The voice that is clearly the person's, or the one left when the clinicians' are gone; else no name."""
    as_person = {name: likeness(voice, known.person) for name, voice in prints.items()}
    as_clinician = {name: likeness(voice, known.clinicians) for name, voice in prints.items()}
    for name, alike in as_person.items():
        rivals = [as_clinician[name], *(as_person[other] for other in prints if other != name)]
        if alike >= SAME_PERSON and alike - max(rivals) >= _LEAD:
            return name, "known_voice"
    clinicians = [alike for alike in as_clinician.values() if alike >= _SAME_CLINICIAN]
    others = [name for name, alike in as_clinician.items() if alike < _SAME_CLINICIAN]
    if clinicians and len(others) == 1 and prints[others[0]] and min(clinicians) - as_clinician[others[0]] >= _LEAD:
        return others[0], "known_clinician"
    return "", "known_voice"


def _clear_turns(turns: Sequence[Turn], own: Sequence[int]) -> Sequence[int]:
    """A few of a speaker's turns that are good to listen to: of a fair length, undisturbed, and with words."""
    times = np.array([turn[:2] for turn in turns])
    lengths_s = times[:, 1] - times[:, 0]
    others = np.delete(times, own, 0)
    shortest_s, longest_s = _TYPICAL_CLIP_S
    clear = [index for index in own if shortest_s <= lengths_s[index] <= longest_s]
    clear = clear or [max(own, key=lambda index: lengths_s[index])]
    alone = [i for i in clear if not ((others[:, 0] <= times[i, 1]) & (others[:, 1] >= times[i, 0])).any()]
    clear = alone or clear
    return _spread([index for index in clear if turns[index].text] or clear, _MOST_CANDIDATES)


def _spread[Item](items: Sequence[Item], most: int) -> Sequence[Item]:
    places = np.linspace(0, len(items), min(len(items), most), endpoint=False)
    return [items[int(place)] for place in places]


def _vector(voice: bytes) -> np.ndarray:
    return np.frombuffer(voice, _STORED_AS).astype(np.float32)


def _embedded(clips: Sequence[np.ndarray]) -> np.ndarray:
    """A unit vector for the start of each clip."""
    from vowelscope.speech.voice_encoder import bundled_voice_encoder

    stretch = np.array([[0, _LONGEST_CLIP_S]])
    starts = [clip[: round(_LONGEST_CLIP_S * RATE)] for clip in clips]
    return np.concatenate([bundled_voice_encoder().embed_stretches(clip, stretch) for clip in starts])
