"""Changing a study's model. tests/study/test_interleaved_edits.py also cancels it."""

import shutil

import numpy as np
import pytest
from made_up_people import add_made_up, add_made_up_people
from safetensors.numpy import load_file, save_file
from speech_samples import write_interview

import vowelscope


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    study = vowelscope.Study(tmp_path_factory.mktemp("trained"))
    add_made_up_people(study, 8)
    return vowelscope.train(study, sizes=[2], folds=2, seeds=1, recipe="paper")


def test_a_model_with_another_encoder_hears_the_recordings_itself(study, trained, tmp_path):
    other = shutil.copytree(trained, tmp_path / "other")
    weights = load_file(other / "vowel_cnn.safetensors")
    save_file(weights | {"embedding.weight": -weights["embedding.weight"]}, other / "vowel_cnn.safetensors")
    audio, transcript = write_interview(tmp_path, "a", turns=8)
    (first,) = vowelscope.analyze_files([audio], study)

    vowelscope.use_model(study, other)
    direct = vowelscope.analyze(audio, transcript, model=other)
    assert study.load("a").embeddings == pytest.approx(direct.embeddings, abs=0.05)
    assert study.load("a").summary()["scores"] == pytest.approx(direct.summary()["scores"], abs=0.002)
    assert not np.allclose(direct.embeddings, first.analysis.embeddings, atol=0.5)

    vowelscope.use_model(study, None)
    assert study.load("a").embeddings == pytest.approx(first.analysis.embeddings, abs=0.05)
    add_made_up(study, "imported", 0)
    with pytest.raises(vowelscope.VowelscopeError, match="cannot read its imported embeddings"):
        vowelscope.use_model(study, other)


def test_nothing_shows_of_a_change_until_it_is_whole_and_it_takes_in_edits_made_meanwhile(study, trained):
    for sound in range(3):
        add_made_up(study, f"new{sound}", 100 + sound)
    before = vowelscope.export_table(study, "speakers")

    def meanwhile(_, done):
        if done > 0.5:  # what a kill at this moment would leave
            assert vowelscope.export_table(vowelscope.Study(study.folder), "speakers").equals(before)
            vowelscope.annotate(study, "new0", 0, excluded=True)
            add_made_up(study, "late", 200)

    vowelscope.use_model(study, trained, progress=meanwhile)
    assert vowelscope.export_table(study, "speakers")["model"].tolist() == [trained.name] * 4
    assert study.load("new0").windows["first"].min() == 1
