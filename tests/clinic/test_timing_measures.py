from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from vowelscope.inputs.transcripts import Turn
from vowelscope.measures.answers import answer_parts
from vowelscope.measures.definitions import DEFINITIONS, sums_of
from vowelscope.measures.evidence import Measure, Speech, Utterance
from vowelscope.measures.pooling import NEEDS_ANALYSING_AGAIN


def speech_with(pauses):
    nothing = np.zeros(0)
    spoken = [Utterance(*[nothing] * 5, 2.0, np.array(own), None, 8, True, True, 6) for own in pauses]
    return Speech(pd.DataFrame(map(sums_of, spoken), dtype=float), np.zeros((0, 2)), None)


def test_pause_measures_are_those_of_all_pauses_together():
    speech = speech_with([[0.3, 0.5], [], [1.0], [0.4, 1.8]])
    assert DEFINITIONS["pause_sd_s"].compute(speech).value == pytest.approx(np.std([0.3, 0.5, 1.0, 0.4, 1.8]))
    assert DEFINITIONS["pause_share"].compute(speech).value == pytest.approx(4 / 12)
    assert DEFINITIONS["words_per_answer"].compute(speech).value == 6


def test_older_sums_give_what_they_can_and_say_what_they_cannot():
    speech = speech_with([[0.3, 0.5], [], [1.0], [0.4, 1.8]])
    older = replace(speech, sums=speech.sums.drop(columns=["pause_squares", "answers", "answer_words"]))
    assert DEFINITIONS["pause_share"].compute(older).value == pytest.approx(4 / 12)
    assert DEFINITIONS["pause_sd_s"].compute(older).withheld == NEEDS_ANALYSING_AGAIN


def test_an_answer_outlasts_signs_of_listening_and_talk_over_it():
    turns = [
        Turn(0, 1, "P", "hello there"),
        Turn(1, 2, "D", "How did you sleep?"),
        Turn(2, 3, "P", "um <sigh>"),
        Turn(3, 6, "P", "I didn't, really"),
        Turn(4, 5, "D", "I am sorry"),
        Turn(6, 7, "D", "Mm-hmm."),
        Turn(7, 8, "P", "not at all"),
        Turn(8, 9, "D", ""),
        Turn(9, 10, "P", "no"),
    ]
    assert answer_parts(turns, "P") == [(False, 0), (False, 0), (True, 3), (False, 3), (True, 1)]


def test_few_blocks_widen_the_interval():
    assert Measure(1, 1, blocks=3).margin == pytest.approx(4.303, abs=0.001)
    assert Measure(1, 1, blocks=12).margin == pytest.approx(2.201, abs=0.001)
