"""A recording as turns with their sound, and which speaker is the participant."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import NoWordsError, SpeakerChoiceError, VowelscopeError
from vowelscope.common.progress import Progress
from vowelscope.inputs import daic
from vowelscope.inputs.phonetics import Alignment, Span, vowel_of
from vowelscope.inputs.transcripts import Transcript, Turn

_PARTICIPANT_NAMES = ("participant", "patient")
_INTERVIEWER_NAMES = ("ellie", "interviewer", "doctor", "clinician", "therapist")
_NOT_SPEECH = re.compile(
    r"(?:\W*scrubbed_entry\W*"
    r"|\s*[<\[(]\s*(?:sync|laugh|sigh|cough|sniff|clears|music|noise|silence|applause)[\w ]*[>\])])+",
    re.IGNORECASE,
)
_LONGEST_ALIGNABLE_S = 90
_MOST_OVERLAP = 3
_SHORTEST_TYPICAL_TURN_S = 0.2
_MOST_LETTERS_PER_S = 60
_OVERRUN_S = 5
_OVERRUN_SHARE = 0.1


@dataclass(frozen=True)
class Conversation:
    id: str
    duration_s: float
    turns: Sequence[Turn]
    clips: Sequence[np.ndarray]
    participant: str
    transcript_name: str | None = None  # of text that still has to be checked against the sound
    alignments: Mapping[int, Alignment] = field(default_factory=dict)  # known already, by turn
    notices: tuple[str, ...] = ()
    awaits_words: bool = False

    @property
    def own_turns(self) -> list[int]:
        return [index for index, turn in enumerate(self.turns) if turn.speaker == self.participant]


def find_conversation(
    recording: str, audio: Audio, transcript: Transcript | None, speaker: str | None, progress: Progress
) -> Conversation:
    if transcript and sum(len(turn.text) for turn in transcript.turns) > _MOST_LETTERS_PER_S * (audio.duration_s + 60):
        raise VowelscopeError(
            f"{transcript.name} holds far more text than {audio.name} has time for; check that they belong together."
        )
    if transcript and transcript.timed:
        transcript, notices = daic.repair(recording, transcript, audio)
        turns, skipped = _usable_turns(transcript, audio)
        if transcript.phones or max(turn.end_s - turn.start_s for turn in turns) <= _LONGEST_ALIGNABLE_S:
            turns = _with_speakers(audio, turns, progress, may_cut=False)
            conversation = _conversation(recording, audio, turns, speaker, transcript.name)
            given = _given_alignments(transcript, turns, conversation.participant)
            return replace(
                conversation, transcript_name=transcript.name, alignments=given, notices=(*notices, *skipped)
            )
    turns = _with_speakers(audio, _heard_turns(audio, progress), progress, may_cut=True)
    if transcript is None:
        return replace(_conversation(recording, audio, turns, speaker, audio.name), awaits_words=True)
    return _from_untimed(recording, audio, turns, transcript, speaker, progress)


def with_words(conversation: Conversation, progress: Progress) -> Conversation:
    """Transcribes the participant's turns that have no text."""
    from vowelscope.speech.transcription import transcribe

    turns = list(conversation.turns)
    wordless = [index for index in conversation.own_turns if not turns[index].text]
    try:
        texts = transcribe([conversation.clips[index] for index in wordless], progress) if wordless else []
    except NoWordsError as error:
        return replace(conversation, notices=(*conversation.notices, str(error)), awaits_words=not error.final)
    for index, text in zip(wordless, texts, strict=True):
        turns[index] = turns[index]._replace(text=text)
    return replace(conversation, turns=turns, awaits_words=False)


def choose_participant(turns: Sequence[Turn], wanted: str | None, file_name: str) -> str:
    names = sorted({turn.speaker for turn in turns if turn.speaker})
    by_key = {name.casefold(): name for name in names}
    if wanted:
        chosen, problem = by_key.get(wanted.strip().casefold()), f"has no speaker named {wanted}"
    else:
        only = names[0] if len(names) == 1 and names[0].casefold() not in _INTERVIEWER_NAMES else None
        main_voice = "Voice 1" if all(re.fullmatch(r"Voice \d+", name) for name in names) else None
        chosen = next((by_key[key] for key in _PARTICIPANT_NAMES if key in by_key), only or main_voice)
        problem = "does not say who the participant is"
    if chosen is None or chosen not in names:
        raise SpeakerChoiceError(
            f"{file_name} {problem}; choose a speaker from: {', '.join(names[:20])}.", tuple(names)
        )
    return chosen


def _conversation(
    recording: str, audio: Audio, turns: Sequence[Turn], speaker: str | None, file_name: str
) -> Conversation:
    channels: dict[str | None, int] = {}
    if len(audio.channels) > 1:
        from vowelscope.speech.diarization import own_channels

        channels = own_channels(audio, turns)
    clips = [audio.cut(turn.start_s, turn.end_s)[channels.get(turn.speaker, 0)] for turn in turns]
    return Conversation(recording, audio.duration_s, turns, clips, choose_participant(turns, speaker, file_name))


def _usable_turns(transcript: Transcript, audio: Audio) -> tuple[list[Turn], list[str]]:
    ends = np.array([turn.start_s if math.isinf(turn.end_s) else turn.end_s for turn in transcript.turns])
    if (ends > audio.duration_s + _OVERRUN_S).mean() > _OVERRUN_SHARE:
        raise VowelscopeError(
            f"{transcript.name} runs to {ends.max():.0f} s but {audio.name} ends at {audio.duration_s:.0f} s; "
            "check that they belong together and that the audio is whole."
        )
    speech = [t._replace(start_s=max(t.start_s, 0), end_s=min(t.end_s, audio.duration_s)) for t in transcript.turns]
    speech = list(dict.fromkeys(turn for turn in speech if not _NOT_SPEECH.fullmatch(turn.text)))
    turns = [
        turn
        for index, turn in enumerate(speech)
        if (turn.end_s - turn.start_s) * RATE >= 2
        and audio.cut(turn.start_s, turn.end_s).any()
        # E-DAIC has rows whose start has jumped back, over much of the interview.
        and sum(t.speaker == turn.speaker and t.end_s < turn.end_s for t in speech[index + 1 : index + 4]) < 3
    ]
    if not turns:
        raise VowelscopeError(f"{transcript.name} has no utterance where {audio.name} has sound; check its times.")
    if sum(max(t.end_s - t.start_s, _SHORTEST_TYPICAL_TURN_S) for t in turns) > _MOST_OVERLAP * (audio.duration_s + 1):
        raise VowelscopeError(f"The rows of {transcript.name} overlap many times over; check its start and end times.")
    skipped = len(speech) - len(turns)
    return turns, [
        f"Left out: {skipped} of the transcript's rows, with impossible times or no sound."
    ] if skipped else []


def _heard_turns(audio: Audio, progress: Progress) -> list[Turn]:
    from vowelscope.speech.activity import find_speech

    progress("Finding the speech", 0)
    turns = [Turn(start, end, None, "") for start, end in find_speech(audio.mixed()).tolist()]
    if not turns:
        raise VowelscopeError(f"{audio.name} holds no speech; check that it is the right file.")
    return turns


def _with_speakers(audio: Audio, turns: list[Turn], progress: Progress, *, may_cut: bool) -> list[Turn]:
    if any(turn.speaker for turn in turns):
        return [turn._replace(speaker=turn.speaker or "Unnamed") for turn in turns]
    from vowelscope.speech.diarization import separate_voices

    progress("Telling the voices apart", 0)
    return separate_voices(audio, turns, may_cut=may_cut)


def _from_untimed(
    recording: str, audio: Audio, turns: list[Turn], transcript: Transcript, speaker: str | None, progress: Progress
) -> Conversation:
    from vowelscope.speech.transcription import transcribe
    from vowelscope.speech.untimed import place_text

    voices = _conversation(recording, audio, turns, None, audio.name)
    try:
        texts = transcribe(voices.clips, progress)
    except NoWordsError as error:
        if len({turn.speaker for turn in transcript.turns}) > 1:
            raise VowelscopeError(
                f"{transcript.name} has no times, and Whisper cannot place it; add times, or leave it out."
            ) from error
        return replace(voices, notices=(str(error),), awaits_words=not error.final)
    placed = place_text(transcript, [turn._replace(text=text) for turn, text in zip(turns, texts, strict=True)])
    return replace(voices, turns=placed, participant=choose_participant(placed, speaker, transcript.name))


def _given_alignments(transcript: Transcript, turns: Sequence[Turn], participant: str) -> dict[int, Alignment]:
    """From the participant's phone tier, or from the one that is nobody's in particular."""
    phones, words = (tiers.get(participant) or tiers.get(None) or [] for tiers in (transcript.phones, transcript.words))
    vowels = [phone._replace(label=vowel) for phone in phones if (vowel := vowel_of(phone.label))]

    def within(spans: Sequence[Span], turn: Turn) -> list[Span]:
        inside = [span for span in spans if turn.start_s <= (span.start_s + span.end_s) / 2 < turn.end_s]
        return [span.shifted(-turn.start_s) for span in inside]

    return {index: Alignment(within(words, turn), within(vowels, turn)) for index, turn in enumerate(turns) if vowels}
