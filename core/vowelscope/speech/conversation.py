"""A recording as turns with their sound, and which speaker is the participant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.common.errors import NoWordsError, SpeakerChoiceError
from vowelscope.common.progress import Progress
from vowelscope.inputs.phonetics import Alignment, Span, vowel_of
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech import roles
from vowelscope.speech.channels import own_clips
from vowelscope.speech.listener import Listener
from vowelscope.speech.participant import find_participant
from vowelscope.speech.questions import keeps_asking
from vowelscope.speech.turns import find_turns
from vowelscope.speech.voice_prints import NOBODY, KnownVoices

_MOST_WORDLESS_SHARE = 0.1  # less is breath and mumbling that the transcript rightly leaves out
_ASKS_ALONE = (
    "The only voice found keeps asking questions, so it may be a clinician's, or two voices that sound alike; "
    "listen, and add a transcript that names the speakers if so."
)


@dataclass(frozen=True)
class Conversation:
    id: str
    duration_s: float
    turns: Sequence[Turn]
    clips: Sequence[np.ndarray]
    participant: str  # empty until one is chosen
    transcript_name: str | None = None  # of text that still has to be checked against the sound
    alignments: Mapping[int, Alignment] = field(default_factory=dict)  # known already, by turn
    notices: tuple[str, ...] = ()
    awaits_words: bool = False
    chosen_by: roles.Evidence = "name"
    language: str | None = None  # Whisper's code, where the user gave it or Whisper found it
    one_microphone: bool = True  # so that whoever talks over the participant is in their clips

    @property
    def own_turns(self) -> list[int]:
        return [index for index, turn in enumerate(self.turns) if turn.speaker == self.participant]


class UndecidedError(SpeakerChoiceError):
    """Nothing shows who the participant is. The work so far is in `conversation`, which can wait for the answer."""

    conversation: Conversation


def find_conversation(
    recording: str,
    audio: Audio,
    transcript: Transcript | None,
    speaker: str | None,
    progress: Progress,
    *,
    language: str | None = None,
    known: KnownVoices = NOBODY,
) -> Conversation:
    """Finds who speaks when, cuts each turn's sound, and chooses the participant.

    `speaker` is a name, "most", "all", or None to go by the evidence. Raises UndecidedError where there is too
    little of it, SpeakerChoiceError for a name that nobody has, and VowelscopeError for input that cannot be used.
    """
    listener = Listener(language, progress)
    rows = transcript.turns if transcript else []
    wanted = roles.wanted_speaker(speaker, rows, edaic_layout=bool(transcript and transcript.edaic_layout))
    one_person = wanted is roles.Rule.ALL
    if transcript and one_person:
        transcript = roles.under_one_name(transcript)
    found = find_turns(recording, audio, transcript, listener, one_person=one_person)
    clips = own_clips(audio, found.turns, mixed=one_person)
    file_name = transcript.name if transcript else audio.name
    choice = find_participant(found.turns, clips, wanted, known, listener, file_name)
    conversation = Conversation(
        recording,
        audio.duration_s,
        choice.turns,
        clips,
        choice.name,
        transcript_name=file_name if transcript and transcript.timed else None,
        alignments=_given_alignments(transcript, choice.turns),
        notices=(*audio.notices, *(transcript.notices if transcript else ()), *found.notices),
        chosen_by=choice.evidence,
        language=listener.language,
        one_microphone=len(audio.channels) == 1,
    )
    if not choice.name:
        error = UndecidedError(roles.question(file_name, choice.turns), tuple(roles.speaking_times(choice.turns)))
        error.conversation = conversation
        raise error
    return replace(conversation, awaits_words=lacks_words(conversation))


def lacks_words(conversation: Conversation) -> bool:
    """Whether enough of the participant's speech has neither text nor phones to make Whisper worth its cost."""
    wordless = sum(len(conversation.clips[index]) for index in _wordless_turns(conversation))
    spoken = sum(len(conversation.clips[index]) for index in conversation.own_turns)
    return wordless > _MOST_WORDLESS_SHARE * spoken or (wordless > 0 and not conversation.transcript_name)


def with_words(conversation: Conversation, progress: Progress) -> Conversation:
    """Transcribes the participant's turns that have no text. Without Whisper, the conversation says why."""
    listener = Listener(conversation.language, progress)
    try:
        turns = listener.with_text(conversation.turns, conversation.clips, _wordless_turns(conversation))
    except NoWordsError as error:
        return replace(conversation, notices=(*conversation.notices, str(error)))
    worded = replace(conversation, turns=turns, language=listener.language, awaits_words=False)
    if conversation.chosen_by == "only_voice" and keeps_asking(turns):
        return replace(worded, notices=(*worded.notices, _ASKS_ALONE))
    return worded


def _wordless_turns(conversation: Conversation) -> list[int]:
    unaligned = [index for index in conversation.own_turns if index not in conversation.alignments]
    return [index for index in unaligned if not conversation.turns[index].text]


def _given_alignments(transcript: Transcript | None, turns: Sequence[Turn]) -> dict[int, Alignment]:
    """For each turn, from its speaker's phone tier, or from the one that is nobody's in particular."""
    if transcript is None:
        return {}
    alignments = {}
    for name in roles.speaking_times(turns):
        phones = transcript.phones.get(name) or transcript.phones.get(None, [])
        words = transcript.words.get(name) or transcript.words.get(None, [])
        labelled = [phone._replace(label=vowel_of(phone.label) or "") for phone in phones]
        vowels = [phone for phone in labelled if phone.label]
        for index, turn in enumerate(turns):
            if vowels and turn.speaker == name:
                alignments[index] = Alignment(_within(words, turn), _within(vowels, turn))
    return alignments


def _within(spans: Sequence[Span], turn: Turn) -> list[Span]:
    inside = [span for span in spans if turn.start_s <= (span.start_s + span.end_s) / 2 < turn.end_s]
    return [span.shifted(-turn.start_s) for span in inside]
