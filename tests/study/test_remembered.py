"""What a study remembers between writes is never out of date."""

from dataclasses import replace

import pytest

import vowelscope
from vowelscope import Study
from vowelscope.study import cohort

RECORDING = "synthetic-f2"


def give_phq(study, phq):
    vowelscope.set_labels(study, RECORDING, replace(study.record(RECORDING).labels, phq=phq))


def test_it_follows_a_write_from_elsewhere(demo_copy):
    digest = demo_copy.contents_digest()
    cohort.speakers(demo_copy)
    give_phq(Study(demo_copy.folder), 21)
    assert cohort.speakers(demo_copy)["phq"][RECORDING] == 21
    assert demo_copy.contents_digest() != digest


def test_it_follows_a_transaction_and_its_undoing(demo_copy):
    give_phq(demo_copy, 3)
    cohort.speakers(demo_copy)
    with pytest.raises(KeyboardInterrupt), demo_copy.writing():
        give_phq(demo_copy, 21)
        assert cohort.speakers(demo_copy)["phq"][RECORDING] == 21
        raise KeyboardInterrupt
    assert cohort.speakers(demo_copy)["phq"][RECORDING] == 3


def test_a_caller_may_change_its_table(demo_copy):
    table = cohort.speakers(demo_copy)
    table.loc[RECORDING, "sex"] = "male"
    assert cohort.speakers(demo_copy)["sex"][RECORDING] == "female"
