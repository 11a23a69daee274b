import io
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from made_up_people import add_made_up_people
from sklearn.metrics import mean_absolute_error, roc_auc_score

import vowelscope
from vowelscope import VowelscopeError
from vowelscope.training.linear import person_folds, predict_groups
from vowelscope.views.baselines import about_baselines


def by_name(result):
    return {row.features: row for row in result.rows}


def test_the_table_agrees_with_scikit_learn_on_the_exported_predictions(clinics, run):
    options = ["--features", "voice", "--features", "timing", "--against", "demographics", "--folds", 2, "--json"]
    printed = run("baselines", "--study", clinics.folder, "--target", "pace", *options).stdout
    rows = {row["features"]: row for row in json.loads(printed)}
    assert rows["timing"]["auc"] > 0.8 > rows["voice"]["auc_ci"][1]
    assert rows["timing"]["beyond_noise"]
    assert rows["voice"]["beyond_noise"] is False

    exported = pd.read_csv(io.StringIO(run("export", "predictions", "--study", clinics.folder).stdout))
    timing = exported[exported["system"] == "timing"]
    assert rows["timing"]["auc"] == pytest.approx(roc_auc_score(timing["label"], timing["prediction"]))
    assert (exported.groupby("person")["fold"].nunique() == 1).all()
    assert vowelscope.export_table(clinics, "folds")["fold"].value_counts().tolist() == [32, 32]
    assert run(*shlex.split(vowelscope.write_up(clinics).command)[1:], "--json").stdout == printed

    clinics.remove("p00")
    assert "p00" not in set(vowelscope.export_table(clinics, "predictions", result=1)["id"])


def test_a_score_is_set_against_predicting_the_mean(clinics):
    rows = by_name(vowelscope.baselines(clinics, "weary", features=["timing", "cnn-paper"], folds=2))
    assert rows["timing"].mae < 0.7 * rows["mean"].mae
    assert rows["timing"].ccc > 0.7 > abs(rows["mean"].ccc)
    assert "is a score" in rows["cnn-paper"].reason
    timing = vowelscope.export_table(clinics, "predictions").query("system == 'timing'")
    assert rows["timing"].mae == pytest.approx(mean_absolute_error(timing["label"], timing["prediction"]))


def test_conditions_show_a_site_and_leaving_it_out_shows_what_is_left(clinics):
    result = vowelscope.baselines(clinics, "tied", features=["conditions"], folds=2)
    assert by_name(result)["conditions"].auc > 0.75
    assert "hearing the set-up" in about_baselines(result)
    timing = by_name(vowelscope.baselines(clinics, "pace", features=["timing"], leave_out="site"))["timing"]
    assert min(timing.by_site["north"], timing.by_site["south"]) > 0.75
    folds = vowelscope.export_table(clinics, "folds").merge(vowelscope.export_table(clinics, "speakers"), on="id")
    assert (folds["fold"] == (folds["site"] == "south")).all()
    with pytest.raises(VowelscopeError, match="only one class is left"):
        vowelscope.baselines(clinics, "site", leave_out="site")


def test_without_audio_the_embeddings_and_both_cnns_run_and_the_rest_say_why_not(study):
    add_made_up_people(study, 12)
    rows = by_name(vowelscope.baselines(study, folds=2, n=4))
    assert [name for name, row in rows.items() if row.auc] == ["demographics", "embedding", "cnn-paper", "cnn-stable"]
    assert min(rows["embedding"].auc, rows["cnn-stable"].auc) > 0.9
    assert rows["whisper"].reason == rows["timing"].reason == "No recording has audio."


def test_ones_own_features_are_matched_by_id(clinics, tmp_path):
    speakers = vowelscope.export_table(clinics, "speakers")
    own = pd.DataFrame({"ID": speakers["id"].str.upper() + ".wav", "x": (speakers["pace"] == "slow") + 0.5})
    path = tmp_path / "own.csv"
    own.iloc[:1:-1].to_csv(path, sep=";", decimal=",")
    result = vowelscope.baselines(clinics, "pace", features=["own"], own=path, folds=2)
    assert (by_name(result)["own"].lacking, round(by_name(result)["own"].auc, 2)) == (2, 1)
    faults = {
        "among its features": own.assign(pace=1),
        "Line 2 of own.csv has 'high'": own.assign(x="high"),
        "decimals or thousands": own.assign(x=["980", "1,250"] * 32),
        "a second row": pd.concat([own, own]),
        "No id in own.csv": own.assign(ID="other " + own["ID"]),
    }
    for message, table in faults.items():
        table.to_csv(path, index=False)
        with pytest.raises(VowelscopeError, match=message):
            vowelscope.baselines(clinics, "pace", own=path)


def test_nothing_of_a_tested_fold_reaches_its_model():
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"person": np.arange(40).astype(str), "sex": None, "label": np.arange(40) % 2})
    features = rng.normal(size=(40, 5)) + people[["label"]].to_numpy()
    folds = person_folds(people, 2, 0)
    first, *others = np.flatnonzero(folds == 0)
    before = predict_groups(people, features, folds, 0)[first]
    features[others] = 1000
    people.loc[others, "label"] = 1 - people["label"][others]
    assert predict_groups(people, features, folds, 0)[first] == before
