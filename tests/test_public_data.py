"""Checks against other people's data, which is not part of the project. See docs/methods.md for its layout."""

import json

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch
from benchmarks.interviews import recorded_interviews
from benchmarks.voices import found_turns, score
from benchmarks.without_transcript import vowel_differences
from scipy.stats import trim_mean
from sklearn.metrics import r2_score
from torch.nn import functional as F

import vowelscope
from vowelscope import Labels
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.explain.saliency import hear
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.inputs.phonetics import Alignment, Span
from vowelscope.inputs.transcripts import Turn, read_transcript
from vowelscope.measures.vowel_tokens import find_phonetics
from vowelscope.networks.bundle import load_bundle
from vowelscope.speech.conversation import Conversation


def files(data, name):
    return (
        data / "interviews" / f"{name}_P" / f"{name}_AUDIO.flac",
        data / "interviews" / f"{name}_P" / f"{name}_TRANSCRIPT.csv",
    )


def own_clips(data, name):
    audio, transcript = files(data, name)
    sound = read_audio(audio)
    clips = [sound.cut(*turn[:2])[0] for turn in read_transcript(transcript).turns if turn.speaker == "Participant"]
    return [clip * gain_to_level(clips) for clip in clips]


def test_released_weights_give_the_papers_network(data):
    from benchmarks.plain import PaperVowelCNN, log_mel

    paper = PaperVowelCNN(torch.load(data / "feng2023" / "vowel_CNN.pth", "cpu", weights_only=True))
    for clip in own_clips(data, "902")[:4]:
        embedding = paper.embed(mel := log_mel(clip)[None].requires_grad_())
        F.softmax(paper.fc2(embedding.relu()), 1).max().backward()
        heard = hear(load_bundle(data / "feng2023").vowel, clip)
        assert heard.embedding == pytest.approx(embedding[0].detach().numpy(), abs=1e-3)
        assert heard.saliency == pytest.approx(float(mel.grad.abs().sum()), rel=0.01)


@pytest.mark.parametrize("name", ["901", "902"])
def test_the_bundled_embedding_is_the_released_one(data, name):
    clips = own_clips(data, name)[::2]
    theirs, ours = ([load_bundle(model).vowel.encode(clip) for clip in clips] for model in (data / "feng2023", None))
    assert r2_score(theirs, ours, multioutput="variance_weighted") >= 0.99


def test_the_release_gives_table_5_and_the_controls_work(data, study, run):
    assert "142" in run("import-embeddings", data / "feng2023", "--study", study.folder).stdout
    assert all(0.38 < size["auc"] < 0.62 for size in vowelscope.compare_window_sizes(study)["sizes"].values())
    released = vowelscope.audit(study, data / "feng2023")["sizes"]["42"]
    assert [shift["macro_f1"] for shift in released["shifts"]] == pytest.approx([0.735, 0.54, 0.63, 0.51], abs=0.005)
    sex = json.loads(run("evaluate", "--study", study.folder, "--target", "sex", "--n", 21, "--json").stdout)["21"]
    assert sex["auc"] >= 0.9
    assert sex["validated"]


def test_hillenbrands_vowels(data):
    errors = []
    for talker, truth in pd.read_csv(data / "hillenbrand" / "vowels.csv").groupby("talker"):
        audio, spans = (
            read_audio(data / "hillenbrand" / f"{talker}.flac"),
            [Span(*r) for r in truth[["vowel", "start_s", "end_s"]].to_numpy()],
        )
        turn = Turn(0, audio.duration_s, "A", "")
        conversation = Conversation(
            talker, audio.duration_s, [turn], [audio.mixed()], "A", alignments={0: Alignment([], spans)}
        )
        (formants,) = find_phonetics(conversation, None).formants
        errors.append(np.abs(formants.tokens - truth[["f1_hz", "f2_hz"]].to_numpy()))
    errors = np.concatenate(errors)
    assert (np.nanmean(errors, 0) <= [14, 45]).all()
    assert (errors > [100, 250]).any(1).mean() <= 0.015
    assert np.isnan(errors).mean() <= 0.03


def test_a_man_without_his_transcript(data, whisper):
    audio, transcript = files(data, "902")
    known, found = (vowelscope.analyze(audio, transcript), vowelscope.analyze(audio, speaker="most"))
    assert (vowel_differences(known, found)["difference"] <= 0.03).tolist() == [True] * 15
    known, found = (analysis.vowels.groupby("vowel")[["f1_hz", "f2_hz"]] for analysis in (known, found))
    assert (found.mean() / known.mean() - 1).abs().mean().max() <= 0.015
    assert (found.median() / known.median() - 1).abs()[known.size() >= 20].drop("UW").max().max() <= 0.03
    # UW's median lies in a gap between its tokens, where one token moves it by 3.5%: so the mean of the middle half.
    found_middle, known_middle = (
        vowels.agg(lambda hertz: trim_mean(hertz.dropna(), 0.25)) for vowels in (found, known)
    )
    assert (found_middle / known_middle - 1).abs()[known.size() >= 20].max().max() <= 0.03
    assert (known.median().loc[["AO", "OW"], "f2_hz"] < 1100).all()


def test_the_participant_is_kept_and_the_interviewer_left_out(data):
    for case in recorded_interviews(data):
        assert score(case, found_turns(case))["met"]


def test_a_slowed_and_flattened_copy_differs_in_just_that(data, tmp_path, study):
    audio, transcript = files(data, "901")
    sound, rows = read_audio(audio), pd.read_csv(transcript, sep="\t")
    slow = np.zeros(int(sound.duration_s / 0.8 + 1) * RATE, np.float32)
    for row in rows.itertuples():
        changed = change_voice(sound.cut(row.start_time, row.stop_time)[0], VoiceChange(pitch_range=0.5, pace=0.8))
        slow[round(row.start_time / 0.8 * RATE) :][: len(changed)] = changed
    soundfile.write(tmp_path / "slow.flac", slow, RATE)
    rows.assign(start_time=rows["start_time"] / 0.8, stop_time=rows["stop_time"] / 0.8).to_csv(
        tmp_path / "slow.csv", index=False
    )
    list(vowelscope.analyze_files([audio, tmp_path / "slow.flac"], study, labels=Labels("female", person="her")))
    changes = vowelscope.visit_changes(study, "her").dropna(subset="change").set_index("measure")
    marked = changes.loc[changes["marked"], "change"]
    made = {"f0_sd_semitones": -1, "speaking_rate": -1, "articulation_rate": -1, "latency_s": 1}
    assert np.sign(marked.drop(["pause_s", "pause_sd_s", "pause_share"], errors="ignore")).to_dict() == made
    assert changes.loc["pause_s", "change"] > 0  # by less than readers' pauses vary from one passage to the next


def test_every_sample_format_reads(data):
    folder = data / "formats"
    assert all(2 < read_audio(path).duration_s < 10 for path in (folder / "audio").iterdir())
    assert all(
        read_transcript(path).turns
        for path in folder.glob("*/*")
        if path.suffix in (".TextGrid", ".vtt", ".srt", ".lab")
    )
    for audio, grid, vowels in (("mary.wav", "mary_longfile.TextGrid", 4), ("bobby.wav", "bobby_phones.TextGrid", 6)):
        assert len(vowelscope.analyze(folder / "textgrid" / audio, folder / "textgrid" / grid).vowels) == vowels
