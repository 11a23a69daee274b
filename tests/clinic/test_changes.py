from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_visits import STUDIO, USUAL, series, visit

from vowelscope.clinic.changes import all_from_baseline, marked
from vowelscope.clinic.visits import changes_table
from vowelscope.clinic.yardstick import variation_of
from vowelscope.measures.definitions import MEASURES
from vowelscope.measures.evidence import Measure

RATE = "articulation_rate"


def rows(course, measure=RATE):
    return changes_table(course).query("measure == @measure").set_index("id")


def last_visit(course):
    return changes_table(course).groupby("measure").tail(1).set_index("measure")


def test_small_steps_add_up_against_the_baseline_and_in_the_trend():
    table = rows(series(*(visit({RATE: 0.93**step}) for step in range(5))))
    assert not table["marked"].any()
    assert table.loc["v5", ["previous", "baseline", "marked_from_baseline"]].tolist() == ["v4", "v1", True]
    assert table.loc["v5", "change_from_baseline"] == pytest.approx(5 * (0.93**4 - 1))
    assert table["marked_trend"].tolist()[:2] == [False, False]
    assert table.loc["v5", "marked_trend"]
    assert table.loc["v1", ["baseline", "change_from_baseline", "not_compared"]].isna().all()


def test_the_trend_is_a_line_over_the_dates():
    days = [0, 7, 14, 120]
    factors = [1, 0.97, 1.01, 0.8]
    table = rows(series(*(visit({RATE: factor}) for factor in factors), days=days))
    assert table.loc["v4", "trend"] == pytest.approx(np.polyfit(days, factors, 1)[0] * 120 * 5)


def test_a_chosen_baseline_is_the_mean_of_its_visits_and_earlier_ones_are_not_judged():
    factors = [0.5, 1, 1.04, 0.7]
    table = rows(series(*(visit({RATE: factor}) for factor in factors), baseline={"v2", "v3"}))
    assert table["baseline"].dropna().to_dict() == {"v4": "v2, v3"}
    assert table.loc["v4", "baseline_value"] == pytest.approx(5.1)


def test_a_person_whose_baseline_scatters_needs_a_larger_change():
    def after(baseline):
        visits = [visit({RATE: factor}) for factor in (*baseline, 0.85)]
        return rows(series(*visits, baseline={"v1", "v2", "v3", "v4"})).loc["v5"]

    assert after([1, 1.005, 0.995, 1])["marked_from_baseline"]
    assert not after([0.88, 1.12, 0.9, 1.1])["marked_from_baseline"]


def test_less_speech_and_a_larger_error_each_need_a_larger_change():
    def believable(**how):
        return rows(series(visit(**how), visit(**how))).loc["v2", "smallest_believable"]

    assert believable(error=None, speech_s=25) > 1.3 * believable(error=None, speech_s=100)
    assert believable(error=0.08) > 1.5 * believable(error=0.02)


def test_an_error_from_few_blocks_is_judged_by_students_t():
    def believable(blocks):
        course = series(visit(error=0.3, blocks=blocks), visit(error=0.3, blocks=blocks))
        return rows(course, "latency_s").loc["v2", "smallest_believable"]

    assert believable(3) > 1.5 * believable(12)


def test_an_error_that_cannot_be_computed_is_not_taken_for_no_change():
    table = last_visit(series(visit(), visit({RATE: 0.5}, error=None, speech_s=6)))
    assert table["not_compared"].str.contains("v2 has too little speech").all()
    assert table["change_from_baseline"].isna().all()


def test_a_withheld_measure_says_why_and_the_next_visit_goes_back_to_the_last_that_has_it():
    noisy = visit()
    noisy = replace(noisy, measures=noisy.measures | {RATE: Measure(withheld="The recording is too noisy.")})
    table = rows(series(visit(), noisy, visit()))
    assert "too noisy" in table.loc["v2", "not_compared"]
    assert table.loc["v3", "previous"] == "v1"


@pytest.mark.parametrize(
    ("other", "reason", "not_compared"),
    [
        ({"setup": replace(STUDIO, level_dbfs=-35, noise_dbfs=-75)}, "recording level", {"loudness"}),
        (
            {"setup": replace(STUDIO, fall_db=15)},
            "room",
            {"loudness", "jitter_local", "shimmer_db", "vowel_space_ratio"},
        ),
        ({"ceiling_hz": 6000}, "formant ceiling", {"vowel_space_ratio"}),
        ({"rates_from_words": False}, "syllables", {"speaking_rate", RATE}),
        ({"answers": 0}, "task", set(MEASURES)),
        ({"task": "guided"}, "task", set(MEASURES)),
        ({"method": 99}, "method", set(MEASURES)),
    ],
)
def test_only_what_a_difference_sways_is_not_compared(other, reason, not_compared):
    table = last_visit(series(visit(), visit(dict.fromkeys(not_compared, 0.3), **other)))
    assert set(table["not_compared"].dropna().index) == not_compared
    assert table["not_compared"].dropna().str.contains(reason).all()
    assert not table[["marked", "marked_from_baseline"]].any(axis=None)


def test_timing_goes_on_in_another_room_with_a_wider_yardstick():
    same, other = (
        last_visit(series(visit(), visit({"speaking_rate": 0.7}, setup=setup)))
        for setup in (STUDIO, replace(STUDIO, fall_db=15))
    )
    assert other.loc["speaking_rate", "marked_from_baseline"]
    assert other.loc["pause_share", "smallest_believable"] > same.loc["pause_share", "smallest_believable"]


def test_a_softer_voice_over_the_same_background_is_compared():
    softer = visit({"loudness": 0.55}, setup=replace(STUDIO, level_dbfs=-30.5))
    assert last_visit(series(visit(), softer)).loc["loudness", "marked_from_baseline"]


def test_jitter_that_only_follows_the_melody_is_not_marked():
    def marks(factors):
        course = series(visit(), visit(factors))
        return {change.measure for change in marked(all_from_baseline(course, course.visits[1]))}

    assert marks({"jitter_local": 1.8}) == {"jitter_local"}
    assert marks({"jitter_local": 1.8, "f0_sd_semitones": 1.8}) == {"f0_sd_semitones"}


def test_visits_that_vary_as_the_yardstick_says_seldom_get_a_mark():
    rng = np.random.default_rng(0)
    spreads = {name: np.hypot(variation_of(name).sampling or 0, variation_of(name).occasion) for name in USUAL}

    def drawn():
        one = visit({name: 1 + spread * rng.normal() for name, spread in spreads.items()})
        errors = {name: USUAL[name] * (variation_of(name).sampling or 0) for name in USUAL}
        return replace(one, measures={name: one.measures[name]._replace(error=errors[name]) for name in USUAL})

    courses = [series(drawn(), drawn()) for _ in range(300)]
    assert np.mean([bool(marked(all_from_baseline(course, course.visits[1]))) for course in courses]) < 0.1


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.floats(-1, 3), min_size=1, max_size=5), st.sampled_from([None, 0.0, 0.1]))
def test_any_values_give_a_table_whose_marks_are_beyond_their_limits(factors, error):
    changed = ("latency_s", "pause_sd_s", "jitter_local")
    table = changes_table(series(*(visit(dict.fromkeys(changed, factor), error=error) for factor in factors)))
    marks = table[table["marked_from_baseline"]]
    assert (marks["change_from_baseline"].abs() > marks["smallest_believable"]).all()
    later = table[table["id"] != "v1"]
    assert (later["change_from_baseline"].isna() == later["not_compared"].notna()).all()
