"""A recording whose voices are found, but which cannot be measured until somebody says who the participant is."""

from dataclasses import dataclass, field, replace

from vowelscope.analysis.settings import Provenance
from vowelscope.audio.samples import Codec, decode, encode
from vowelscope.inputs.phonetics import Alignment
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.conversation import Conversation
from vowelscope.speech.voice_prints import Voice, describe_voices, printed_names


@dataclass(frozen=True)
class Waiting:
    """The fields without a comment are a Conversation's."""

    question: str  # as the user is asked
    provenance: Provenance
    voices: list[Voice]
    duration_s: float
    turns: list[Turn]
    transcript_name: str | None
    alignments: dict[int, Alignment]
    notices: tuple[str, ...]
    language: str | None
    one_microphone: bool
    clips: list[bytes] = field(default_factory=list, repr=False)  # encoded; a study keeps them apart

    def conversation(self, name: str, clips: list[bytes]) -> Conversation:
        """With no participant yet."""
        return Conversation(
            name,
            self.duration_s,
            self.turns,
            list(map(decode, clips)),
            participant="",
            transcript_name=self.transcript_name,
            alignments=self.alignments,
            notices=self.notices,
            language=self.language,
            one_microphone=self.one_microphone,
        )

    def without_clips(self) -> Waiting:
        return replace(self, clips=[])


def waiting_from(conversation: Conversation, question: str, provenance: Provenance, codec: Codec) -> Waiting:
    return Waiting(
        question,
        provenance,
        describe_voices(conversation.turns, conversation.clips, printed_names(conversation.turns, "")),
        conversation.duration_s,
        list(conversation.turns),
        conversation.transcript_name,
        dict(conversation.alignments),
        conversation.notices,
        conversation.language,
        conversation.one_microphone,
        [encode(clip, codec) for clip in conversation.clips],
    )
