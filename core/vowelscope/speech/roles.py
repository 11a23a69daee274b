"""What the speakers' names, and the user's wish, say about who the participant is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from itertools import chain
from typing import Literal

from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Transcript, Turn

type Evidence = Literal["name", "role", "only_voice", "known_voice", "known_clinician", "questions", "most", "all"]

EVIDENCE: dict[Evidence, str] = {  # each goes on from "Voice 2 is measured, because"
    "name": "that speaker was chosen or confirmed by hand",
    "role": "the transcript's names show who the participant is",
    "only_voice": "it is the only voice",
    "known_voice": "the voice is like this person's at another visit",
    "known_clinician": "the other voice is a clinician's that was confirmed in this study",
    "questions": "that voice answers the other's questions",
    "most": "that voice speaks most; nothing else shows that it is the participant's",
    "all": "the recording was given as one person's",
}
INFERRED: tuple[Evidence, ...] = ("known_voice", "known_clinician", "questions", "most")  # nobody has vouched for these
OVERLAP = "Overlap"  # in place of a speaker, where two talk at once
UNSURE = "Unsure"  # and where it may be somebody else
NO_VOICES = (OVERLAP, UNSURE)
FIRST_VOICE = "Voice 1"
_EVERYONE = "All speakers"
_PARTICIPANT = re.compile(
    r"(the )?(participant|patient|respondent|interviewee|client|subject|par|pt"
    r"|patientin|proband|probandin|paciente|participante|paziente|patiente)"
    r"([ _#-]*\w{0,3}\d+| \(.*\))?"
)
_INTERVIEWER = re.compile(
    r"(the )?(ellie|interviewer|doctor|clinician|therapist|psychiatrist|psychologist|physician|counsell?or|nurse|gp"
    r"|researcher|investigator|examiner|moderator|inv|int"
    r"|arzt|ärztin|therapeut|therapeutin|interviewerin|m[eé]dic[oa]|doctora|entrevistadora?|terapeuta|médecin)"
    r"([ _#-]*\d+| \w| \(.*\))?"
)
_TITLED = re.compile(r"dr\b.*")
_INITIALS = {("i", "p"): "p", ("i", "r"): "r", ("a", "q"): "a"}  # as in "Q:" and "A:"; alone, a letter says nothing
_MOST_LISTED = 8
_FIRST_WORDS = 10


class Rule(Enum):
    MOST = "most"  # whoever speaks most
    ALL = "all"  # it is one person


def wanted_speaker(speaker: str | None, turns: Sequence[Turn], *, edaic_layout: bool = False) -> str | Rule | None:
    """A speaker who is really called Most or All comes before the rule of that name."""
    wish = (speaker or "").strip()
    names = {turn.speaker.casefold() for turn in turns if turn.speaker}
    if not wish:
        return Rule.MOST if edaic_layout else None
    if wish.casefold() in Rule and wish.casefold() not in names:
        return Rule(wish.casefold())
    return wish


def under_one_name(transcript: Transcript) -> Transcript:
    """For a recording that the user says is of one person."""
    names = {row.speaker for row in transcript.turns if row.speaker} or {FIRST_VOICE}
    name = names.pop() if len(names) == 1 else _EVERYONE

    def merged(tiers: Mapping[str | None, Sequence[Span]]) -> dict[str | None, list[Span]]:
        return {name: sorted(chain(*tiers.values()), key=lambda span: span.start_s)} if tiers else {}

    rows = [row._replace(speaker=name) for row in transcript.turns]
    return replace(transcript, turns=rows, words=merged(transcript.words), phones=merged(transcript.phones))


def speaking_times(turns: Iterable[Turn]) -> dict[str, float]:
    """Each speaker's seconds, from the most to the least."""
    seconds: dict[str, float] = defaultdict(float)
    for turn in turns:
        if turn.speaker and turn.speaker not in NO_VOICES:
            seconds[turn.speaker] += turn.end_s - turn.start_s
    return dict(sorted(seconds.items(), key=lambda item: -item[1]))


def is_interviewer(name: str) -> bool:
    return bool(_INTERVIEWER.fullmatch(name.casefold()))


def by_role(names: Sequence[str]) -> str | None:
    """The one name that is a participant's, or the one that is left once the interviewers' are gone."""
    by_key = {name.casefold(): name for name in names}
    participants = [name for key, name in by_key.items() if _PARTICIPANT.fullmatch(key)]
    if participants:
        return participants[0] if len(participants) == 1 else None
    if tuple(sorted(by_key)) in _INITIALS:
        return by_key[_INITIALS[min(by_key), max(by_key)]]
    others = [name for name in names if not is_interviewer(name)]
    if len(others) == len(names):  # a title is weaker evidence: a doctor can be an Interviewer's participant
        others = [name for name in names if not _TITLED.fullmatch(name.casefold())]
    return others[0] if len(others) == 1 < len(names) else None


def question(file_name: str, turns: Sequence[Turn]) -> str:
    """Asks who the participant is, with each voice's share and first words."""
    seconds = speaking_times(turns)
    voices = []
    for name in list(seconds)[:_MOST_LISTED]:
        words = first_words(turns, name)
        share = f"{seconds[name] / sum(seconds.values()):.0%} of the speech"
        voices.append(f"{name} ({share}: “{words}”)" if words else f"{name} ({share})")
    return (
        f"{file_name} does not show who the participant is; choose a speaker from {', '.join(voices)}, "
        "or `most` for whoever speaks most, or `all` if it is one person."
    )


def first_words(turns: Sequence[Turn], name: str) -> str:
    words = " ".join(turn.text for turn in turns if turn.speaker == name).split()
    return " ".join(words[:_FIRST_WORDS])[:100] + ("…" if len(words) > _FIRST_WORDS else "")
