import json
from dataclasses import replace

import numpy as np
import pytest
from made_up_people import add_made_up_people

import vowelscope
from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.card import read_card
from vowelscope.networks.catalogue import bundled_card
from vowelscope.networks.evidence import Evaluation
from vowelscope.networks.roster import Identity
from vowelscope.training.examples import folds_by_person


@pytest.fixture
def planted(study):
    """Eighty made-up people, whose embeddings do carry their label."""
    add_made_up_people(study, 80)
    return study


def test_a_validated_model_gives_verdicts_and_only_out_of_fold(planted, run):
    model = run("train", "--study", planted.folder, "--n", 6, "--seeds", 1, "--use").stdout.strip()
    card, speakers = read_card(planted.model), vowelscope.export_table(planted, "speakers")
    assert str(planted.model) == model
    assert card.report(6).validated
    assert (speakers["verdict"] == speakers["depression"]).mean() > 0.9
    assert card.verdict(6, sum(card.report(6).band) / 2) == "indeterminate"
    people = Identity("p1"), Identity("renamed", files=(planted.record("p1").provenance.file,)), Identity("stranger")
    assert [len(card.members_for(identity)) for identity in people] == [1, 1, 5]
    assert vowelscope.compare_window_sizes(planted)["sizes"]["6"]["auc"] == pytest.approx(card.report(6).auc)
    assert vowelscope.audit(planted)["sizes"]["6"]["null"]["p"] < 0.01
    shuffled = run("evaluate", "--study", planted.folder, "--n", 6, "--seeds", 1, "--shuffle-labels", "--json")
    assert not json.loads(shuffled.stdout)["6"]["validated"]
    with pytest.raises(VowelscopeError, match="only controls"):
        vowelscope.train(planted, target="sex")
    vowelscope.use_model(planted, None)
    assert planted.load("p1").scoring.verdict is None


def test_nobody_is_scored_by_a_member_that_saw_them():
    card = bundled_card()
    assert card.members_for(Identity("303")) == [9, 10, 11]
    assert card.members_for(Identity("303", "304")) == []
    assert card.verdict(42, 0.99) is None
    assert "coin toss" in card.trust(42)
    assert "not been tested" in replace(card, evaluation=Evaluation()).trust(42)


def test_folds_are_by_person_and_balanced():
    folds = folds_by_person([str(k // 2) for k in range(40)], [k < 10 for k in range(40)], count=5, seed=0)
    assert sorted(folds[str(person)] for person in range(5)) == [0, 1, 2, 3, 4]
    assert np.bincount(list(folds.values())).tolist() == [4] * 5


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["perturbation", "--target", "style", "--n", 10, "--seeds", 1, "--folds", 2, "--recipe", "paper"], "p = 0"),
        (["vowel-sampling", "--minutes", 3], "McNemar"),
        (["vowel-sampling", "--minutes", 1, "--epochs", 1, "--from-scratch"], "McNemar"),
        (["correlations"], "within speaker"),
    ],
)
def test_experiments_run_from_the_command(run, arguments, expected):
    assert expected in run(*arguments, "--study", "@demo").stdout
