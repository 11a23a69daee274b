from dataclasses import replace

import numpy as np
import pytest
from benchmarks.other_setups import SETUPS
from made_up_visits import STUDIO, visit
from speech_samples import ROWS, SAMPLES

from vowelscope.audio.samples import RATE
from vowelscope.audio.setup import describe_setup
from vowelscope.clinic.comparability import differences
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.measures.differences import Difference
from vowelscope.rebuild.channels import CHANNELS

SPOKEN = np.concatenate([SAMPLES[round(start_s * RATE) : round(end_s * RATE)] for start_s, end_s, *_ in ROWS])


def noticed(samples):
    visits = [visit(setup=describe_setup([sound]), speech_s=len(sound) / RATE) for sound in (SPOKEN, samples)]
    return differences(*visits)


@pytest.mark.parametrize(
    ("channel", "expected"),
    [
        ("office", Difference.ROOM),
        ("phone's microphone", Difference.MICROPHONE),
        ("MP3 at 16 kbit/s", Difference.CODEC),
        ("babble", Difference.NOISE),
        ("fast gain control", Difference.GAIN_CONTROL),
        ("lower gain", Difference.LEVEL),
    ],
)
def test_another_setup_is_noticed(channel, expected):
    assert expected in noticed((SETUPS | CHANNELS)[channel](SPOKEN, np.random.default_rng(0)))


def test_slower_and_flatter_speech_is_not_another_setup():
    assert noticed(change_voice(SPOKEN, VoiceChange(pitch_range=0.5, pace=0.75))) == ()


def test_digital_silence_between_utterances_is_not_another_setup():
    assert noticed(SAMPLES) == ()


@pytest.mark.parametrize(("quiet_share", "expected"), [(0.12, (Difference.GAIN_CONTROL,)), (0.03, ())])
def test_a_swelling_background_counts_only_where_the_utterances_hold_real_pauses(quiet_share, expected):
    setups = [replace(STUDIO, swell_db=swell_db, quiet_share=quiet_share) for swell_db in (1, 6)]
    assert differences(*(visit(setup=setup) for setup in setups)) == expected


def test_levels_are_those_of_the_sound():
    tone = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(3 * RATE) / RATE)
    assert describe_setup([tone.astype(np.float32)]).level_dbfs == pytest.approx(-23.01, abs=0.05)


def test_too_little_sound_has_no_setup():
    assert describe_setup([SAMPLES[:RATE]]) is None
    assert describe_setup([SAMPLES[:400]] * 200) is None
