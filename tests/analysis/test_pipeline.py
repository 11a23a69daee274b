import os
import subprocess
import sys

import numpy as np
import opensmile
import pandas as pd
import parselmouth
import pytest
import soundfile
import soxr
from scipy.ndimage import uniform_filter
from scipy.signal import ShortTimeFFT, butter, sosfilt
from speech_samples import AUDIO, ROWS, SAMPLES, TRANSCRIPT, interview, write_compressed, write_interview

import vowelscope
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import NoWordsError, VowelscopeError
from vowelscope.common.workers import start_each
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.networks.catalogue import bundled_card


def analyze_samples(tmp_path, samples, transcript=TRANSCRIPT, rate=RATE, speaker=None):
    soundfile.write(tmp_path / "a.wav", samples, rate, "FLOAT")
    return vowelscope.analyze(tmp_path / "a.wav", transcript, speaker, sex="male")


def write_rows(tmp_path, rows):
    pd.DataFrame(rows, columns=["start", "end", "speaker", "text"]).to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


def test_a_short_recording_gives_all_but_the_scores(reader):
    summary = reader.summary()
    assert (summary["id"], summary["utterances"], summary["verdict"]) == ("reader", 5, None)
    assert summary["scores"] == {"10": None, "21": None, "42": None}
    assert reader.embeddings.shape == (5, 128)
    assert set(reader.segments["predicted"]) <= {"a", "e", "i", "o", "u", "none"}
    medians = reader.vowels.groupby("vowel")[["f1_hz", "f2_hz"]].median()
    assert medians.loc["IY", "f1_hz"] < 400 < 500 < medians.loc["AE", "f1_hz"]
    assert medians.loc["OW", "f2_hz"] < 1300 < 1800 < medians.loc["IY", "f2_hz"]


def test_measures_equal_opensmiles_egemaps(reader):
    frames = opensmile.Smile(
        opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.LowLevelDescriptors
    ).process_signal(SAMPLES, RATE)
    times = frames.index.get_level_values("start").total_seconds()
    spoken = pd.concat(frames[(times >= start) & (times < end)] for start, end, *_ in ROWS)
    voiced = spoken[spoken["F0semitoneFrom27.5Hz_sma3nz"] > 0].replace(0, np.nan)
    expected = {
        "f0_mean_hz": (27.5 * 2 ** (voiced["F0semitoneFrom27.5Hz_sma3nz"] / 12)).mean(),
        "jitter_local": voiced["jitterLocal_sma3nz"].mean(),
        "shimmer_db": voiced["shimmerLocaldB_sma3nz"].mean(),
        "loudness": spoken["Loudness_sma3"].mean(),
    }
    assert {name: reader.measures[name].value for name in expected} == pytest.approx(expected, rel=0.03)


def test_gain_moves_neither_score_nor_pitch(tmp_path):
    samples, turns = interview()
    loud, quiet = (
        analyze_samples(tmp_path, samples * gain, write_rows(tmp_path, turns.to_numpy())).summary()
        for gain in (1, 1 / 16)
    )
    assert quiet["scores"]["10"] == pytest.approx(loud["scores"]["10"], abs=0.001)
    assert quiet["markers"]["f0_mean_hz"] == pytest.approx(loud["markers"]["f0_mean_hz"], rel=0.02)
    assert quiet["markers"]["loudness"] < loud["markers"]["loudness"] / 5


def test_messy_text_and_unknown_words_cost_no_utterance(tmp_path, reader):
    rows = [
        [*row[:3], f"“{row[3].title()}!” <sigh>".replace("Dashwood", "Dashwudd").replace(" To ", " 2 ")] for row in ROWS
    ]
    assert len(vowelscope.analyze(AUDIO, write_rows(tmp_path, rows)).vowels) == len(reader.vowels)


def test_a_transcript_of_other_audio_is_refused(tmp_path):
    rotated = [[*row[:3], other[3]] for row, other in zip(ROWS, ROWS[2:] + ROWS[:2], strict=True)]
    with pytest.raises(VowelscopeError, match="does not match"):
        vowelscope.analyze(AUDIO, write_rows(tmp_path, rotated))
    with pytest.raises(VowelscopeError, match="runs to"):
        vowelscope.analyze(AUDIO, write_rows(tmp_path, [[row[0] * 9, row[1] * 9, *row[2:]] for row in ROWS]))


@pytest.mark.parametrize("fault", ["clipped", "noisy", "telephone"])
def test_faults_withhold_the_measures_they_spoil(tmp_path, fault, reader):
    samples, rate = {
        "clipped": ((SAMPLES * 12).clip(-1, 1), RATE),
        "noisy": (SAMPLES + np.random.default_rng(0).normal(0, SAMPLES.std() / 2.5, len(SAMPLES)), RATE),
        "telephone": (soxr.resample(SAMPLES, RATE, 8000), 8000),
    }[fault]
    measures = analyze_samples(tmp_path, samples, rate=rate).measures
    assert fault in measures["shimmer_db"].withheld
    assert measures["shimmer_db"].value is None
    assert measures["speaking_rate"].value == pytest.approx(reader.measures["speaking_rate"].value, rel=0.15)


def as_a_child(samples):
    return change_voice(change_voice(samples, VoiceChange(12)), VoiceChange(10, tract_length=0.8))


def whispered(samples):
    """Noise with each frame's spectral envelope."""
    transform = ShortTimeFFT(np.hanning(96), 24, RATE)
    spectra = np.abs(transform.stft(np.diff(samples, prepend=0)))
    noise = transform.stft(np.random.default_rng(0).normal(size=len(samples)))
    return transform.istft(uniform_filter(spectra, (2, 12)) * noise / 5, k1=len(samples))


@pytest.mark.parametrize(
    ("change", "reason", "has_pitch"),
    [
        (whispered, "whispered", False),
        (as_a_child, "too high", True),
        (lambda samples: sosfilt(butter(8, [300, 3400], "band", fs=RATE, output="sos"), samples), "telephone", False),
    ],
    ids=["whisper", "child", "telephone"],
)
def test_what_cannot_be_tracked_is_withheld_in_every_table(tmp_path, change, reason, has_pitch):
    analysis = analyze_samples(tmp_path, change(SAMPLES))
    assert reason in analysis.measures["vowel_space_ratio"].withheld
    assert reason in analysis.notices[-1]
    assert analysis.vowels[["f1_hz", "f2_hz"]].isna().all(axis=None)
    assert not analysis.tracks[["f1_hz", "f2_hz"]].any(axis=None)
    assert {bool(analysis.measures[name].value) for name in ("pitch_hz", "f0_mean_hz")} == {has_pitch}
    assert analysis.measures["speaking_rate"].value > 2


def test_a_row_that_is_talked_over_counts_for_timing_but_not_for_sound(tmp_path, reader):
    start_s, end_s, *_ = ROWS[0]
    over = [start_s + 1, end_s - 1, "Doctor", "go on"]
    analysis = vowelscope.analyze(AUDIO, write_rows(tmp_path, [*ROWS, over]))
    mixed = (analysis.vowels["end_s"] > over[0] + 0.01) & (analysis.vowels["start_s"] < over[1] - 0.01)
    assert mixed.sum() > 5
    assert analysis.vowels["f1_hz"][mixed].isna().all()
    assert analysis.sums["frames"].sum() == pytest.approx(
        reader.sums["frames"].sum() - 100 * (over[1] - over[0]), abs=2
    )
    assert analysis.measures["articulation_rate"].value == reader.measures["articulation_rate"].value


def test_an_exported_textgrid_opens_in_praat_and_is_used_as_it_is(tmp_path, reader):
    (tmp_path / "a.TextGrid").write_text(vowelscope.export_textgrid(reader).replace('"AE"', '"AA1"'))
    assert parselmouth.praat.call(parselmouth.read(str(tmp_path / "a.TextGrid")), "Get number of tiers") == 3
    vowels = vowelscope.analyze(AUDIO, tmp_path / "a.TextGrid").vowels
    assert vowels["vowel"].tolist() == reader.vowels["vowel"].replace("AE", "AA").tolist()


def own_share(analysis, turns):
    """How much of the analysed time is the true participant's."""
    own = turns[turns["speaker"] == "Participant"]
    shared = np.minimum.outer(analysis.utterances["end_s"].to_numpy(), own["end_s"].to_numpy())
    shared -= np.maximum.outer(analysis.utterances["start_s"].to_numpy(), own["start_s"].to_numpy())
    return shared.clip(0).sum() / analysis.summary()["speech_s"]


def test_two_voices_and_no_transcript(tmp_path, whisper):
    samples, turns = interview()
    analysis = vowelscope.analyze(write_compressed(tmp_path / "visit.m4a", samples, "aac"))
    assert own_share(analysis, turns) > 0.9
    assert analysis.summary()["speaker"] == {"name": "Voice 1", "chosen_by": "questions"}
    assert len(analysis.vowels) > 80
    assert "grow up" not in " ".join(analysis.utterances["text"])


def test_untimed_text_is_placed(tmp_path, whisper, reader):
    (tmp_path / "a.txt").write_text("\n".join(f"Patient: {row[3]}" for row in ROWS))
    analysis = vowelscope.analyze(AUDIO, tmp_path / "a.txt")
    assert " ".join(analysis.utterances["text"]) == " ".join(reader.utterances["text"])
    assert len(analysis.vowels) == pytest.approx(len(reader.vowels), abs=4)


def test_offline_with_a_voice_per_channel(tmp_path, monkeypatch):
    def offline(progress):
        raise NoWordsError("Whisper could not be downloaded.")

    monkeypatch.setattr("vowelscope.speech.transcription.whisper", offline)
    samples, turns = interview(turns=30)
    stereo = np.column_stack([samples, samples]) / 10
    for turn in turns.itertuples():
        stereo[round(turn.start_s * RATE) : round(turn.end_s * RATE), int(turn.speaker == "Participant")] *= 10
    analysis = analyze_samples(tmp_path, stereo, None, speaker="most")
    assert own_share(analysis, turns) > 0.9
    assert analysis.vowels.empty
    assert analysis.notices == ["Whisper could not be downloaded."]
    assert analysis.measures["vowel_space_ratio"].value > 0.2
    assert analysis.scoring.scores[10]


def test_the_demo_is_what_the_pipeline_gives_today(tmp_path, demo):
    stored = demo.load("synthetic-f2")
    fresh = vowelscope.analyze(*write_interview(tmp_path, "a", "synthetic-f2", len(stored.turns)), sex="female")
    assert set(vowelscope.export_table(demo, "speakers")["model"]) == {bundled_card().id}
    assert fresh.summary().keys() == stored.summary().keys()
    # The demo's clips are Opus, and its scores are of the sound before that.
    assert fresh.summary()["scores"] == pytest.approx(stored.summary()["scores"], abs=0.04)
    for name in ("f0_mean_hz", "speaking_rate", "pause_s", "latency_s", "loudness"):  # the stored clips are lossy
        assert fresh.measures[name].value == pytest.approx(stored.measures[name].value, rel=0.08)
    assert fresh.vowels["f2_hz"].median() == pytest.approx(stored.vowels["f2_hz"].median(), rel=0.05)


def test_a_crash_costs_one_call():
    def crash_on_three(number):
        return os._exit(1) if number == 3 else number

    assert list(start_each(crash_on_three, [(k,) for k in range(9)])) == [0, 1, 2, None, 4, 5, 6, 7, 8]


def test_help_and_import_load_nothing_heavy():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "vowelscope", "--help"], capture_output=True, text=True
    )
    assert "analyze" in loaded.stdout
    assert not {"torch", "librosa", "streamlit", "pandas"} & set(loaded.stderr.split())


def test_an_analysis_loads_neither_pytorch_nor_captum(tmp_path):
    audio, _ = write_interview(tmp_path, "a")
    command = [sys.executable, "-X", "importtime", "-m", "vowelscope", "analyze", audio, "--study", tmp_path / "study"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True)
    assert vowelscope.Study(tmp_path / "study").load("a").scoring.scores[10]
    assert not {"torch", "captum", "librosa", "sklearn"} & set(loaded.stderr.split())
