"""A new measure is one entry among the definitions, and no change to a stored study."""

from dataclasses import replace

import pytest
from speech_samples import AUDIO, TRANSCRIPT

import vowelscope
from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.pooling import FromSums, Need


@pytest.fixture
def two_new_measures(monkeypatch):
    rate = DEFINITIONS["speaking_rate"]
    from_stored_sums = replace(rate.compute, formula=lambda sums: sums["talk_s"] / sums["syllables"])
    from_new_sums = FromSums(
        lambda utterance: {"count": 1, "peak": utterance.loudness.max()},
        lambda sums: sums["peak"] / sums["count"],
        Need("count", 1),
    )
    monkeypatch.setitem(DEFINITIONS, "syllable_s", replace(rate, compute=from_stored_sums))
    monkeypatch.setitem(DEFINITIONS, "peak", replace(rate, compute=from_new_sums))


def test_an_older_study_gains_a_measure_or_says_why_not(demo_copy, two_new_measures):
    speakers = vowelscope.export_table(demo_copy, "speakers")
    assert speakers["syllable_s"].to_numpy() == pytest.approx(1 / speakers["articulation_rate"].to_numpy())
    assert "analyse the recording again" in demo_copy.load("synthetic-f2").measures["peak"].withheld


def test_a_new_analysis_has_it(two_new_measures):
    markers = vowelscope.analyze(AUDIO, TRANSCRIPT).summary()["markers"]
    assert markers["peak"] > markers["loudness"]
