import numpy as np
import pytest

from vowelscope.audio.conditions import Fault
from vowelscope.inputs.phonetics import Alignment, Span
from vowelscope.measures.formants import Formants
from vowelscope.measures.opensmile_frames import VoiceFrames
from vowelscope.measures.voice_faults import formant_faults, without_whispers
from vowelscope.measures.vowel_tokens import Phonetics


def voice(f0_hz):
    return VoiceFrames(np.full(300, f0_hz), *np.ones((3, 300)))


@pytest.mark.parametrize(
    ("f0_hz", "f2_hz", "iy_f2_hz", "faults"),
    [
        (250, 1800, 2700, []),
        (100, 1100, None, []),  # a man who says "ah"
        (250, 1000, None, [Fault.FORMANTS_LOST]),
        (250, 1300, 1272, [Fault.FORMANTS_LOST]),
        (330, 1800, 2700, [Fault.HIGH_VOICE]),
    ],
)
def test_formants_at_half_their_height_are_not_believed(f0_hz, f2_hz, iy_f2_hz, faults):
    vowels = [Span("IY", 0, 1)] * (3 if iy_f2_hz else 0)
    formants = Formants(np.tile([400.0, f2_hz], (300, 1)), np.tile([300.0, iy_f2_hz or 0], (len(vowels), 1)))
    assert formant_faults([voice(f0_hz)], Phonetics([Alignment([], vowels)], [formants], 5000)) == faults


def test_one_whispered_utterance_loses_only_its_own_pitch():
    voices, all_whispered = without_whispers([np.ones(48_000)] * 2, [voice(120), voice(748)])
    assert [(one.f0_hz.max(), one.jitter.max(), one.loudness.max()) for one in voices] == [(120, 1, 1), (0, 0, 1)]
    assert not all_whispered
