import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from measured_people import add_measured
from sklearn.metrics import f1_score

import vowelscope
from vowelscope import Labels
from vowelscope.networks.card import read_card
from vowelscope.research.confounds import checked_columns
from vowelscope.research.correlations import correlation_table
from vowelscope.research.mistakes import most_wrong
from vowelscope.training.assessment import assess
from vowelscope.training.examples import shuffled_by_person
from vowelscope.training.formant_classifiers import System, score_system
from vowelscope.views.correlations import about_correlations
from vowelscope.views.readings import read_result

QUICK = ["--n", 2, "--seeds", 1, "--folds", 2, "--recipe", "paper"]


def people_at_sites(count, tie):
    """A share `tie` of them has the label of their site."""
    south = np.arange(count) % 2
    label = south ^ (np.arange(count) >= tie * count)
    sexes = np.array(["female", "male"])[np.arange(count) // 2 % 2]
    return pd.DataFrame({"person": np.arange(count).astype(str), "sex": sexes, "label": label}), south


@pytest.mark.parametrize("tie", [0.8, 0.9, 1])
@pytest.mark.parametrize("as_number", [False, True])
def test_a_score_that_only_hears_the_site_is_not_validated(tie, as_number):
    people, south = people_at_sites(200, tie)
    rng = np.random.default_rng(0)
    scores = (0.3 + 0.4 * south + rng.normal(0, 0.05, 200))[:, None]
    site = 8000 - 4000 * south + rng.normal(0, 100, 200) if as_number else np.where(south, "south", "north")
    columns = pd.DataFrame({"site": site, "age": rng.uniform(20, 70, 200), "note": people["person"]})
    assert assess(people, scores).validated
    report = assess(people, scores, columns=columns)
    assert (report.validated, report.confounded_by) == (False, ["site"])


def test_a_score_that_holds_within_each_site_is_validated():
    people, south = people_at_sites(200, 0.85)
    scores = people[["label"]].to_numpy() + np.random.default_rng(0).normal(0, 0.7, (200, 1))
    report = assess(people, scores, columns=pd.DataFrame({"site": south.astype(str)}))
    assert report.confounds[0].rivals
    assert report.validated


def test_a_model_of_the_site_gives_no_verdict_and_the_audit_names_it(clinics, run):
    add_measured(clinics, "unlabelled")
    model = run("train", "--study", clinics.folder, "--target", "tied", *QUICK).stdout.strip()
    card = read_card(Path(model))
    report = card.report(2)
    assert report.auc_ci[0] > 0.65
    assert set(report.confounded_by) == {"site", "recording bandwidth"}
    assert card.verdict(2, 0.99) is None
    assert "may be all that it hears" in card.trust(2)

    printed = run("audit", "--study", clinics.folder, "--model", model).stdout
    assert "predicted by site alone" in printed
    assert "Left out, without a value of tied: unlabelled." in printed
    most_wrong = printed.partition("Most wrong")[2].splitlines()[2:10]
    assert {line.split()[0] for line in most_wrong} == {f"p{number}" for number in range(56, 64)}
    assert run(*shlex.split(vowelscope.write_up(clinics).command)[1:], "--not-confound", "Site").exit_code == 0
    assert "site" not in [entry["column"] for entry in clinics.experiments()[0]["sizes"]["2"]["confounds"]]


def test_leaving_a_site_out_tests_each_site_and_untested_sizes_are_named(clinics, run):
    options = ["--study", clinics.folder, "--target", "tied", "--leave-out", "site", *QUICK, "--n", 50]
    report = json.loads(run("evaluate", *options, "--json").stdout)["2"]
    assert {site: found["people"] for site, found in report["by_site"].items()} == {"north": 32, "south": 32}
    assert not report["validated"]
    sentence = read_result("evaluation", clinics.experiments()[0]).sentence
    assert "Not tested: n = 50" in sentence
    assert f"{report['by_site']['south']['auc']:.2f} at south" in sentence
    assert json.loads(run(*shlex.split(vowelscope.write_up(clinics).command)[1:], "--json").stdout)["2"] == report


def test_a_small_study_is_not_told_that_there_is_no_difference(study):
    for number in range(8):
        add_measured(study, f"p{number}", Labels(phq=15 * (number % 2)))
    result = vowelscope.evaluate(study, sizes=[2, 3], seeds=1, folds=2, recipe="paper")
    sentence = read_result("evaluation", result).sentence
    assert "Differences between the sizes were not tested; that takes 12 more people." in sentence
    assert "at least 52 more people" in sentence


def test_measures_of_the_outcome_are_no_confounds():
    names = ["group", "phq8_sleep", "ham-d", "split", "site"]
    speakers = pd.DataFrame({f"label:{name}": ["1"] for name in names}).assign(depression="yes", phq=1.0, sex="male")
    assert checked_columns(speakers, "depression") == ["site"]


def test_shuffling_keeps_each_persons_recordings_together():
    persons = np.arange(60) // 3
    labels = np.where(persons < 16, persons % 2, np.arange(60) % 3 == 0)
    shuffled = shuffled_by_person(persons, labels, np.random.default_rng(0)).reshape(20, 3)
    assert sorted(shuffled[:16].sum(1)) == [0] * 8 + [3] * 8
    assert {tuple(row) for row in shuffled[16:]} <= {(1, 0, 0), (0, 1, 1)}
    assert (shuffled.ravel() != labels).any()


def test_cummins_f1_counts_the_false_alarms_of_every_fold():
    people = pd.DataFrame({"person": list("abcdefgh"), "sex": "male", "label": [1, 1, 0, 0, 0, 0, 0, 0]})
    decisions = np.array([1, 1, -1, -1, 1, 1, 1, 1])
    men, _ = score_system(people, System("Formants", "dependent"), decisions, 0)
    assert men.f1_positive == pytest.approx(f1_score(people["label"], decisions > 0)) == 0.5


def test_the_most_wrong_are_found_on_any_scale():
    rows = pd.DataFrame({"person": list("abcde"), "label": [0, 0, 0, 1, 1], "prediction": [1, 2, 9, 3, 4]})
    wrong = most_wrong(rows.assign(prediction=rows["prediction"] / 1000 + 0.5), of_groups=True)
    assert dict(zip(wrong["person"], wrong["error"], strict=True)) == pytest.approx({"c": 1, "d": 1 / 3, "e": 1 / 3})


def test_within_speaker_counts_the_change_between_visits():
    visit = np.tile([0.0, 3], 3)
    moments = pd.DataFrame({"person": list("aabbcc"), "x": visit + np.repeat([0, 50, 90], 2), "y": visit})
    table = correlation_table(moments.assign(n=10, measure="loudness", sex=None, count=10, xx=10, yy=10, xy=0))
    r = table.set_index("kind")["r"]
    assert (r["within speaker"], r["within recording"]) == pytest.approx((2.25 / 3.25, 0))
    assert about_correlations(table, 10) == "No correlation was tested at n = 10, because that takes 1 more person."
