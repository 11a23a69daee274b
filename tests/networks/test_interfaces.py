"""Another kind of encoder needs nothing but its class, and works with a linear head."""

import shutil

import numpy as np
import pytest
from speech_samples import write_interview

import vowelscope
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import MODELS
from vowelscope.networks import kinds
from vowelscope.networks.bundle import load_bundle
from vowelscope.networks.card import Recipe
from vowelscope.networks.interfaces import Encoder
from vowelscope.networks.linear_head import LinearHead
from vowelscope.study.questions import occlusion, time_frequency
from vowelscope.training.cross_validation import Plan, train_bundle
from vowelscope.training.examples import Example


class Loudness(Encoder):
    kind = "loudness"

    @classmethod
    def read(cls, folder):
        return cls()

    def files(self):
        return {"loudness.txt": b"three values"}

    def encode(self, clip):
        return 100 * np.quantile(np.abs(clip), [0.5, 0.9, 1]).astype(np.float32)


def fit(training_sets, n, recipe, *, seeds, progress):
    members = len(training_sets) * len(seeds)
    return LinearHead.of(n, np.full((members, 3), 0.1), np.zeros(members))


def test_a_study_takes_another_kind_of_model(study, tmp_path, monkeypatch):
    monkeypatch.setitem(kinds.ENCODERS, Loudness.kind, Loudness)
    embeddings = np.random.default_rng(0).normal(size=(12, 5, 3)).astype(np.float32)
    examples = [Example(f"p{k}", f"p{k}", None, k % 2, embeddings[k], np.ones(5)) for k in range(12)]
    plan = Plan(Recipe(), [3], [0], {f"p{k}": k // 6 for k in range(12)}, fit)
    bundle = train_bundle(examples, plan, Loudness(), name="Loud", target="mood", classes=["a", "b"], about={})
    (tmp_path / "loud").mkdir()
    bundle.write(tmp_path / "loud")

    (outcome,) = vowelscope.analyze_files(write_interview(tmp_path, "visit", turns=16)[:1], study)
    before = outcome.analysis
    by_paper = occlusion(study, before.id, 10, "paper")
    vowelscope.use_model(study, tmp_path / "loud")
    after = study.load(before.id)
    score = after.scoring.scores[3]
    assert after.embeddings.shape == (len(before.embeddings), 3)
    assert after.utterances["saliency"].tolist() == pytest.approx(before.utterances["saliency"].tolist(), rel=0.05)
    assert after.contributions["contribution"].sum() == pytest.approx(score.value - score.baseline, rel=0.02)
    # The bundled model is still asked about its own encoder's embeddings.
    again = occlusion(study, before.id, 10, "paper")
    assert again["contribution"].tolist() == pytest.approx(by_paper["contribution"].tolist(), abs=1e-3)
    with pytest.raises(VowelscopeError, match="cannot be traced"):
        time_frequency(study, before.id, 3, 0)


def test_ids_follow_the_weights():
    control = load_bundle("sex-removed")
    assert (control.card.id, control.encoder_id) == ("6d083c071ab1", "fca50a3fcdad")
    assert load_bundle("paper").encoder_id == control.encoder_id


def test_a_folder_called_paper_is_not_the_bundled_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(MODELS / "sex-removed", tmp_path / "paper").relative_to(tmp_path)
    assert load_bundle(folder).card.id == load_bundle("./paper").card.id == "6d083c071ab1"
    assert load_bundle("paper").card.id != "6d083c071ab1"


def test_the_bundled_encoder_does_not_stand_in_for_a_lost_one(tmp_path):
    folder = shutil.copytree(MODELS / "paper", tmp_path / "model")
    shutil.copy(MODELS / "sex-removed" / "card.json", folder)  # whose id is of other weights
    with pytest.raises(VowelscopeError, match="missing or damaged"):
        load_bundle(folder)
