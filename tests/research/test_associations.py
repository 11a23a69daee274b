import io
import json
import shlex

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from measured_people import add_measured, sex_of

import vowelscope
from vowelscope import Labels, VowelscopeError
from vowelscope.research.columns import column_values, covariate
from vowelscope.views.associations import about_associations
from vowelscope.views.vowel_groups import about_vowel_spaces


def found(result):
    return {row.measure for row in result.rows if row.found}


def test_the_effect_agrees_with_statsmodels_on_the_exported_table(clinics, run):
    printed = run("associations", "--study", clinics.folder, "--target", "Pace", "--adjust", "age", "--json").stdout
    rows = {row["measure"]: row for row in json.loads(printed)}
    assert [name for name, row in rows.items() if row["q"] < 0.05] == ["speaking_rate"]
    table = pd.read_csv(io.StringIO(run("export", "speakers", "--study", clinics.folder).stdout))
    fit = smf.ols("speaking_rate ~ pace + sex + age", table).fit()
    rate = rows["speaking_rate"]
    assert rate["effect"] == pytest.approx(fit.params["pace[T.slow]"] / fit.scale**0.5)
    assert rate["difference_ci"] == pytest.approx(fit.conf_int().loc["pace[T.slow]"].tolist())
    assert rate["ci"][0] < -2 < rate["ci"][1] < 0
    assert rate["people"] == 64


def test_adjusting_takes_a_confound_away_and_a_score_is_a_number(clinics):
    assert found(vowelscope.associations(clinics, "tied")) == {"jitter_local"}
    assert "jitter_local" not in found(vowelscope.associations(clinics, "tied", adjust=["site"]))
    by_score = vowelscope.associations(clinics, "weary")
    (pauses,) = [row for row in by_score.rows if row.found]
    assert pauses.measure == "pause_s"
    assert pauses.difference_ci[0] < 1 / 3 < pauses.difference_ci[1]


def test_visits_are_compared_within_person(study):
    for number in range(16):
        person, sad = divmod(number, 2)
        labels = Labels(sex_of(person), person=f"p{person}", columns={"mood": ("calm", "sad")[sad]})
        add_measured(study, f"r{number}", labels, shifts={"pause_s": 10 * person + 4 * sad})
    result = vowelscope.associations(study, "mood")
    assert {(row.level, row.people) for row in result.rows} == {("within", 8)}
    assert found(result) == {"pause_s"}


def test_a_small_study_is_told_what_it_lacks(study):
    for number in range(4):
        add_measured(study, f"p{number}", Labels(sex_of(number), 15 * (number == 0)))
    result = vowelscope.associations(study)
    assert about_associations(result) == "Nothing was tested between people, because it takes 2 more in “depressed”."
    spaces = about_vowel_spaces(vowelscope.compare_vowel_spaces(study))
    assert spaces.startswith("Women were not tested, because it takes 2 more in “not depressed” and 2 more in")
    for number in range(4, 10):
        add_measured(study, f"p{number}", Labels(sex_of(number), 15 * (number % 2)), words=number != 9)
    result = vowelscope.associations(study)
    assert "more people" in about_associations(result)
    assert {row.people for row in result.rows if row.measure.endswith("_rate")} == {9}
    assert "counted in another way" in result.missing["speaking_rate"][0].reason


def test_a_result_says_who_was_left_out_and_forgets_the_removed(clinics, run):
    add_measured(clinics, "unlabelled-ann")
    first = run("associations", "--study", clinics.folder, "--target", "pace", "--groups", "slow", "brisk").stdout
    assert "Left out, without a value of pace: unlabelled-ann." in first
    assert "faster speaking rate" in first
    written = vowelscope.write_up(clinics)
    assert "64 recordings of 64 people. Left out: 1 recording without a value of pace." in written.methods
    assert run(*shlex.split(written.command)[1:]).stdout == first
    clinics.remove("unlabelled-ann")
    assert b"unlabelled-ann" not in (clinics.folder / "study.sqlite").read_bytes()
    later = run("results", 1, "--study", clinics.folder).stdout
    assert "(since removed)" in later
    assert "has changed since" in later


def test_the_vowel_space_differs_only_in_the_sex_where_it_was_drawn_in(clinics):
    result = vowelscope.compare_vowel_spaces(clinics, "pace")
    assert {row.measure: row.effect > 0 for row in result.rows["female"] if row.found} == {
        "area": False,
        "centralisation": True,
    }
    assert not any(row.found for row in result.rows["male"])


def test_columns_are_read_as_people_type_them():
    def table(name, cells):
        return pd.DataFrame({f"label:{name}": cells}, index=[f"p{k}" for k in range(len(cells))])

    ages = column_values(table("age", ["34,5", "77", "999", "unknown", None, "41", "28", "56", "-1"]), "age")
    assert ages.dropna().tolist() == [34.5, 77, 41, 28, 56]
    with pytest.raises(VowelscopeError, match="p5 has 'forty'"):
        column_values(table("age", ["20", "30", "41", "50", "60", "forty"]), "age")
    assert covariate(table("site", list("12345678")), "site").tolist() == list("12345678")
    assert covariate(table("arm", ["1", "2.0", "3", "2"]), "arm").tolist() == ["1", "2", "3", "2"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "mood"}, "no labels under `mood`; choose from sex, pace"),
        ({"target": "pace", "adjust": ["pace"]}, "is the target"),
        ({"target": "pace", "groups": ["slow", "fast"]}, "has the groups brisk, slow"),
    ],
)
def test_a_wrong_column_gets_a_sentence(clinics, settings, message):
    with pytest.raises(VowelscopeError, match=message):
        vowelscope.associations(clinics, **settings)
