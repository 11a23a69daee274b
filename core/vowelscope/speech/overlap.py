"""Where a transcript shows that somebody talks over the participant."""

import numpy as np

from vowelscope.audio.samples import FRAME_S, frame_count
from vowelscope.speech.conversation import Conversation

_LOOSE_TIMES_S = 0.15  # rows that share less were only cut generously


def talked_over(conversation: Conversation) -> list[np.ndarray]:
    """For each of the participant's turns, the 10 ms frames in which another's row runs on the same microphone."""
    others = [turn[:2] for turn in conversation.turns if turn.speaker != conversation.participant]
    others_s = np.array(others if conversation.one_microphone else []).reshape(-1, 2)
    masks = []
    for index in conversation.own_turns:
        turn = conversation.turns[index]
        shared_s = others_s.clip(turn.start_s, turn.end_s) - turn.start_s
        mask = np.zeros(frame_count(conversation.clips[index]), bool)
        for start_s, end_s in shared_s[shared_s[:, 1] - shared_s[:, 0] > _LOOSE_TIMES_S]:
            mask[round(start_s / FRAME_S) : round(end_s / FRAME_S)] = True
        masks.append(mask)
    return masks
