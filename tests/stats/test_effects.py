import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vowelscope.stats.effects import NotTestableError, between_people, within_people
from vowelscope.stats.metrics import auc_within, concordance
from vowelscope.stats.power import detectable, more_people_needed

NONE = pd.DataFrame(index=range(24))
LABEL = pd.Series(np.arange(24) % 2)


def test_between_people_is_students_test_and_visits_add_no_people():
    values = pd.Series(np.random.default_rng(0).normal(size=24)) + LABEL
    effect = between_people(values, LABEL, NONE, pd.Series(range(24)))
    student = stats.ttest_ind(values[LABEL == 1], values[LABEL == 0])
    assert (effect.p, effect.low) == pytest.approx((student.pvalue, student.confidence_interval().low))
    thrice = [pd.concat([part] * 3, ignore_index=True) for part in (values, LABEL, NONE, pd.Series(range(24)))]
    assert between_people(*thrice).p == pytest.approx(effect.p)


def test_within_people_is_a_paired_test():
    rng = np.random.default_rng(0)
    values = pd.Series(rng.normal(size=24) + 5 * rng.normal(size=12).repeat(2)) + LABEL
    effect = within_people(values, LABEL, NONE, pd.Series(np.arange(24) // 2))
    paired = stats.ttest_rel(values[LABEL == 1], values[LABEL == 0])
    assert (effect.p, effect.high, effect.people) == pytest.approx(
        (paired.pvalue, paired.confidence_interval().high, 12)
    )


def test_the_interval_of_a_large_effect_covers():
    rng = np.random.default_rng(0)
    trials = [between_people(rng.normal(size=24) + 3.0 * LABEL, LABEL, NONE, pd.Series(range(24))) for _ in range(200)]
    assert 0.91 < np.mean([low < 3 < high for _, low, high in (trial.in_sds() for trial in trials)]) < 0.99


def test_an_effect_with_almost_no_noise_has_an_interval():
    values = LABEL + 1e-6 * np.random.default_rng(0).normal(size=24)
    size, low, high = between_people(values, LABEL, NONE, pd.Series(range(24))).in_sds()
    assert 0.6 * size < low < size < high < 1.4 * size


def test_a_label_that_is_the_site_cannot_be_adjusted_for_it():
    sites = pd.DataFrame({"site": LABEL.map({0: "north", 1: "south"})})
    with pytest.raises(NotTestableError, match="follows wholly"):
        between_people(pd.Series(np.arange(24.0)), LABEL, sites, pd.Series(range(24)))


def test_power_agrees_with_cohens_table():
    reach = 1.96 * (4 / 32) ** 0.5  # of 16 people in each group; his table asks for 64 in each
    assert 32 + more_people_needed(32, detectable(-reach, reach), 0.5) == pytest.approx(128, abs=3)


def test_metrics():
    labels = np.array([0, 0, 1, 0, 1, 1])
    sites = np.array([0, 0, 0, 1, 1, 1])
    assert auc_within(sites, labels, sites.astype(float), np.ones((1, 6))) == [0.5]
    truth = np.array([1.0, 2, 3, 4])
    assert concordance(truth, truth + 1, np.ones((1, 4))) == pytest.approx([2.5 / 3.5])
