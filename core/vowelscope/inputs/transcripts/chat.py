"""TalkBank's CHAT."""

import re
from collections import Counter

from rustling.chat import CHAT

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.transcripts.types import Transcript, Turn

_MOST_UNTIMED = 0.2


def read_chat(file: UserFile) -> Transcript:
    """Speakers go by their role, such as Participant, where only one has it, and else by their code."""
    text = re.sub(r"(?m)^([*@%][^:\n]+:) +", "\\1\t", file.text)  # editors turn the format's tabs into spaces
    try:
        chat = CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    except ValueError as error:
        raise VowelscopeError(f"{file.name} is not readable CHAT; check it with CLAN, and save it again.") from error
    roles = Counter(person.role for person in chat.participants())
    name_of = {person.code: person.role for person in chat.participants() if person.role and roles[person.role] == 1}
    timed = []
    every = []
    for utterance in chat.utterances():
        words = _plain(utterance.audible or "")
        if utterance.participant is None or not any(map(str.isalpha, words)):
            continue
        turn = Turn(0, 0, name_of.get(utterance.participant, utterance.participant), words)
        every.append(turn)
        if utterance.time_marks:
            timed.append(turn._replace(start_s=utterance.time_marks[0] / 1000, end_s=utterance.time_marks[1] / 1000))
    untimed = len(every) - len(timed)
    if untimed > _MOST_UNTIMED * len(every):
        return Transcript(file.name, every, timed=False)
    notices = (f"Left out: {untimed} of the utterances in {file.name}, which have no times.",) if untimed else ()
    return Transcript(file.name, timed, notices=notices)


def _plain(audible: str) -> str:
    """Without events such as &=laughs, and with compounds and punctuation as ordinary text has them."""
    words = re.sub(r"&=\S+|\+\S*(?=[.?!])", "", audible)
    words = re.sub(r"(?<=\w)[_+](?=\w)", " ", words)
    words = re.sub(r"\b(?:yyy|www)\b", "xxx", words)  # all three stand for speech that was not written down
    return re.sub(r"\s+(?=[.?!,](?:\s|$))", "", words)
