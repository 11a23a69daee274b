"""Lays what was heard, aligned and tracked in each utterance out as an analysis's tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Provenance
from vowelscope.audio.conditions import Fault
from vowelscope.audio.samples import FRAME_S
from vowelscope.common.sex import Sex
from vowelscope.explain.saliency import Heard
from vowelscope.inputs.phonetics import VOWEL_CLASSES, Alignment
from vowelscope.measures.formants import Formants, mistracked
from vowelscope.measures.opensmile_frames import VoiceFrames
from vowelscope.measures.utterance_sums import utterance_sums
from vowelscope.measures.voice_faults import formant_faults, without_whispers
from vowelscope.measures.vowel_tokens import Phonetics
from vowelscope.speech.conversation import Conversation
from vowelscope.speech.overlap import talked_over
from vowelscope.speech.voice_prints import describe_voices, printed_names


def bare_analysis(conversation: Conversation, sex: Sex | None, provenance: Provenance) -> Analysis:
    """The participant's utterances, before any network has heard them."""
    own = pd.DataFrame([conversation.turns[index] for index in conversation.own_turns])
    utterances = own.drop(columns="speaker").assign(saliency=0.0, turn=conversation.own_turns, excluded=False, note="")
    no_embeddings = np.empty((len(utterances), 0))
    return Analysis(conversation.id, sex, conversation.duration_s, utterances, no_embeddings, provenance=provenance)


def with_hearing(analysis: Analysis, heard: Sequence[Heard], encoder: str) -> Analysis:
    """`heard` has an entry for each utterance."""
    owner = np.repeat(np.arange(len(heard)), [len(one.segment_starts_s) for one in heard])
    offsets_s = np.concatenate([one.segment_starts_s for one in heard])
    probabilities = np.concatenate([one.segment_probabilities for one in heard])
    segments = pd.DataFrame(
        {
            "utterance": owner,
            "start_s": analysis.utterances["start_s"].to_numpy()[owner] + offsets_s,
            "predicted": np.array(VOWEL_CLASSES)[probabilities.argmax(1)],
        }
    )
    segments[[f"p_{name}" for name in VOWEL_CLASSES]] = probabilities
    return replace(
        analysis,
        utterances=analysis.utterances.assign(saliency=[one.saliency for one in heard]),
        embeddings=np.array([one.embedding for one in heard]),
        segments=segments,
        encoder=encoder,
    )


def voices_table(conversation: Conversation) -> pd.DataFrame:
    printed = printed_names(conversation.turns, conversation.participant)
    return pd.DataFrame(describe_voices(conversation.turns, conversation.clips, printed))


def with_speech(
    analysis: Analysis, conversation: Conversation, voices: Sequence[VoiceFrames], phonetics: Phonetics
) -> Analysis:
    """`voices` and `phonetics` have an entry for each utterance. Formants that cannot be trusted are left empty."""
    turns = pd.DataFrame(conversation.turns)
    mixed = talked_over(conversation)
    voices, is_whispered = without_whispers([conversation.clips[index] for index in conversation.own_turns], voices)
    faults = [*analysis.faults, *([Fault.WHISPERED] if is_whispered else [])]
    if not any(fault.hides_formants for fault in faults):
        faults += formant_faults(voices, phonetics)
    why_no_formants = [f"F1 and F2 are left out. {fault.reason}" for fault in faults if fault.hides_formants]
    formants = [
        _without_frames(found, alignment, np.ones_like(hidden) if why_no_formants else hidden)
        for found, alignment, hidden in zip(phonetics.formants, phonetics.alignments, mixed, strict=True)
    ]
    words = []
    vowels = []
    for index, (start_s, alignment) in enumerate(
        zip(analysis.utterances["start_s"], phonetics.alignments, strict=True)
    ):
        if alignment:
            words += [(index, *word.shifted(start_s)) for word in alignment.words]
            for vowel, hertz in zip(alignment.vowels, formants[index].tokens, strict=True):
                vowels.append((index, *vowel.shifted(start_s), *hertz))
    return replace(
        analysis,
        participant=conversation.participant,
        chosen_by=conversation.chosen_by,
        one_microphone=conversation.one_microphone,
        language=conversation.language,
        turns=turns,
        utterances=analysis.utterances.assign(text=turns["text"].to_numpy()[conversation.own_turns]),
        words=pd.DataFrame(words, columns=analysis.words.columns) if words else analysis.words,
        vowels=_plausible(pd.DataFrame(vowels, columns=analysis.vowels.columns)) if vowels else analysis.vowels,
        tracks=_voiced_tracks(voices, formants, mixed),
        sums=utterance_sums(conversation, voices, phonetics.alignments, mixed),
        faults=faults,
        ceiling_hz=phonetics.ceiling_hz,
        notices=list(dict.fromkeys([*conversation.notices, *phonetics.notices, *why_no_formants])),
        awaits_words=conversation.awaits_words,
    )


def _without_frames(formants: Formants, alignment: Alignment | None, hidden: np.ndarray) -> Formants:
    tokens = formants.tokens.copy()
    for row, vowel in enumerate(alignment.vowels if alignment else []):
        first = int(np.clip(vowel.start_s / FRAME_S, 0, len(hidden) - 1))
        if hidden[first : max(round(vowel.end_s / FRAME_S), first + 1)].any():
            tokens[row] = np.nan
    return Formants(np.where(hidden[:, None], np.nan, formants.track), tokens)


def _plausible(vowels: pd.DataFrame) -> pd.DataFrame:
    formants = ["f1_hz", "f2_hz"]
    vowels.loc[mistracked(vowels[formants].to_numpy(), vowels["vowel"].to_numpy()), formants] = np.nan
    return vowels


def _voiced_tracks(
    voices: Sequence[VoiceFrames], formants: Sequence[Formants], mixed: Sequence[np.ndarray]
) -> pd.DataFrame:
    """In whole hertz, where 0 is unmeasured."""
    pieces = []
    for index, (voice, found, hidden) in enumerate(zip(voices, formants, mixed, strict=True)):
        frames = np.flatnonzero((voice.f0_hz > 0) & ~hidden)
        pieces.append(np.column_stack([np.full(len(frames), index), frames, voice.f0_hz[frames], found.track[frames]]))
    rows = np.nan_to_num(np.concatenate(pieces)).round().astype(np.int32)
    return pd.DataFrame(rows, columns=["utterance", "frame", "f0_hz", "f1_hz", "f2_hz"])
