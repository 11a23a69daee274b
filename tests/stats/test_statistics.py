"""Intervals are checked for coverage on simulated data in which a person's rows are alike."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from vowelscope.research.correlations import clustered_correlation
from vowelscope.research.vowel_shifts import difference
from vowelscope.stats.intervals import holm, interval, person_weights
from vowelscope.stats.metrics import auc
from vowelscope.training.assessment import assess, paired_differences
from vowelscope.training.formant_classifiers import FORMANTS, compare_systems

TRIALS = 300


def people_table(count):
    return pd.DataFrame(
        {
            "person": np.arange(count).astype(str),
            "sex": ["female", "male"] * (count // 2),
            "label": np.arange(count) // 2 % 2,
        }
    )


def test_auc_and_holm():
    rng = np.random.default_rng(0)
    labels, scores, weights = rng.integers(2, size=50), rng.integers(8, size=50), rng.random(50)
    assert auc(labels, scores, weights) == pytest.approx(roc_auc_score(labels, scores, sample_weight=weights))
    assert holm(np.array([0.01, np.nan, 0.04, 0.03])) == pytest.approx([0.03, np.nan, 0.06, 0.06], nan_ok=True)


def test_auc_intervals_cover_with_repeated_visits():
    rng, persons = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    labels, weights, covered = persons % 2, person_weights(persons, resamples=500), 0
    for _ in range(TRIALS):
        low, high = interval(auc(labels, 0.8 * labels + rng.normal(size=60)[persons], weights))
        covered += low < norm.cdf(0.8 / 2**0.5) < high
    assert 0.91 < covered / TRIALS < 0.985


@pytest.mark.parametrize(("kind", "truth"), [("pooled", 0.5), ("within sex", 0.25), ("within speaker", 0.5)])
def test_correlation_intervals_cover_with_overlapping_windows(kind, truth):
    rng, sexes, covered = np.random.default_rng(0), np.arange(40) % 2, 0
    for _ in range(TRIALS):
        windows = np.lib.stride_tricks.sliding_window_view(rng.normal(size=(3, 40, 109)), 10, 2).sum(3) / 20**0.5
        x, y = windows[:2] + windows[2] + rng.normal(size=(2, 40, 1)) + 2 * sexes[:, None]
        dx, dy = x - x.mean(1, keepdims=True), y - y.mean(1, keepdims=True)
        moments = np.column_stack(
            [np.full(40, 100), x.mean(1), y.mean(1), *((a * b).sum(1) for a, b in ((dx, dx), (dy, dy), (dx, dy)))]
        )
        _, low, high, _ = clustered_correlation(
            moments, np.arange(40), {"pooled": 0 * sexes, "within sex": sexes}.get(kind)
        )
        covered += low < truth < high
    assert 0.90 < covered / TRIALS <= 0.995


@pytest.mark.parametrize("paired", [False, True])
def test_shift_intervals_cover(paired):
    rng, second = np.random.default_rng(0), np.arange(16) >= 8
    persons = np.arange(16) % (8 if paired else 16)
    found = [
        difference(second + 3 * rng.normal(size=16)[persons] + rng.normal(size=16), second, persons)
        for _ in range(TRIALS)
    ]
    assert 0.92 < np.mean([low < 1 < high for _, low, high in found]) < 0.99


def test_a_few_people_who_part_perfectly_prove_nothing():
    people = people_table(4)
    report = assess(people, people[["label"]].to_numpy(float))
    assert report.auc_ci[0] < 0.5 < report.auc == 1


def test_validation_needs_people_and_signal_within_each_sex():
    people, noise = people_table(120), np.random.default_rng(0).normal(0, 0.1, (120, 1))
    assert assess(people, people[["label"]].to_numpy() * 0.3 + noise).validated
    assert not assess(people[:40], people[["label"]].to_numpy()[:40] + noise[:40]).validated
    women = (people["sex"] == "female").to_numpy()
    confounded = assess(people.assign(label=(women ^ (np.arange(120) < 22)).astype(int)), women[:, None] + noise)
    assert confounded.auc_ci[0] > 0.65
    assert not confounded.validated


@pytest.mark.parametrize("shift_hz", [0, 35])
def test_cummins_finds_an_opposite_shift_only_where_it_is_planted(shift_hz):
    people, rng = people_table(140), np.random.default_rng(0)
    side = np.where(people["sex"] == "female", 1, -1)[:, None]
    hertz = 500 + 50 * side + rng.normal(0, 25, (140, 60)) + rng.normal(0, 10, (140, 1))
    hertz[:, :15] += shift_hz * side * people[["label"]].to_numpy()
    rows, _, _, terms = compare_systems(people, {FORMANTS: pd.DataFrame(hertz)})
    overall = {row.gender: row for row in rows if row.group == "all"}
    if shift_hz:
        assert overall["dependent"].f1_positive > max(0.85, overall["independent"].f1_positive + 0.2)
        assert terms.iloc[:, :15].abs().sum().sum() > 3 * terms.iloc[:, 15:60].abs().sum().sum()
    else:
        assert overall["dependent"].auc_ci[0] < 0.5


def test_beyond_noise_is_said_of_a_real_difference_and_seldom_of_none():
    people = people_table(120)
    rng = np.random.default_rng(0)

    def beyond_noise(people, signal):
        scores = {name: 0.5 + rng.normal(0, 0.1, len(people)) for name in ("first", "second")}
        scores["second"] += signal * (people["label"].to_numpy() - 0.5)
        return [row.beyond_noise for row in paired_differences(people, scores)]

    assert beyond_noise(people, 0.4) == [True, True]
    assert beyond_noise(people, -0.4) == [True, True]
    assert sum(any(beyond_noise(people, 0)) for _ in range(20)) <= 3
    assert beyond_noise(people[:16], 0.8) == [False, False]  # too few people to resample


@pytest.mark.parametrize("higher", ["female", "male"])
def test_a_score_that_tells_sex_reads_the_same_whichever_sex_is_higher(higher):
    people = people_table(40)
    report = assess(people, 0.3 + 0.4 * (people[["sex"]].to_numpy() == higher))
    assert (report.sex_auc, report.scores_higher) == (1, higher)
    assert [sum(counts) for counts in report.by_sex[higher].histograms] == [10, 10]
