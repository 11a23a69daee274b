import shutil
from dataclasses import replace

import pytest
from made_up_people import add_made_up

import vowelscope
from vowelscope import Labels, VowelscopeError
from vowelscope.clinic.history import add_event, remove_event, set_baseline
from vowelscope.clinic.series import load_series

DOSE = ("2026-02-01", "Dose raised to 100 mg")


@pytest.fixture(scope="module")
def two_people(tmp_path_factory):
    study = vowelscope.Study(tmp_path_factory.mktemp("two_people"))
    add_made_up(study, "other", 9, Labels(person="p8"), utterances=2)
    for sound, (name, date) in enumerate(
        {"c": "2026-01-05", "a": "2026-02-05", "visit10": None, "visit2": None}.items()
    ):
        add_made_up(study, name, sound, Labels(person="P7", date=date), utterances=2)
    return study.folder


@pytest.fixture
def study(two_people, tmp_path):
    return vowelscope.Study(shutil.copytree(two_people, tmp_path / "study"))


def baseline(study, person="p7"):
    return [visit.id for visit in load_series(study, person).baseline]


def test_visits_go_by_date_and_then_by_the_numbers_in_their_names(study):
    assert [visit.id for visit in load_series(study, "p7").visits] == ["c", "a", "visit2", "visit10"]


def test_an_event_is_added_once_and_taken_back(study, run):
    for _ in range(2):
        assert run("event", "p7", *DOSE, "--study", study.folder).exit_code == 0
    assert load_series(study, "p7").events == [DOSE]
    assert load_series(study, "p8").events == []
    remove_event(study, "p7", *DOSE)
    assert load_series(study, "p7").events == []


@pytest.mark.parametrize("event", [("01/02/2026", "Dose"), ("2026-02-01", "  "), ("2026-02-01", "x" * 81)])
def test_an_event_without_a_clear_date_or_a_short_text_is_refused(study, event):
    with pytest.raises(VowelscopeError, match="An event needs"):
        add_event(study, "p7", *event)


def test_a_baseline_is_chosen_among_the_persons_own_visits(study, run):
    assert run("baseline", "p7", "a", "visit2", "--study", study.folder).exit_code == 0
    with pytest.raises(VowelscopeError, match="other is not a visit of P7"):
        set_baseline(study, "p7", ["other"])
    with pytest.raises(VowelscopeError, match="baseline of P7"):
        set_baseline(study, "p7", ["c"], seen=[])
    assert baseline(study) == ["a", "visit2"]
    set_baseline(study, "p7", [])
    assert baseline(study) == ["c"]


def test_a_visit_that_moves_to_someone_else_is_not_their_baseline(study):
    vowelscope.set_labels(study, "other", Labels(person="p8", date="2025-01-01"))
    set_baseline(study, "p7", ["a"])
    add_event(study, "p7", *DOSE)
    vowelscope.set_labels(study, "a", replace(study.record("a").labels, person="p8"))
    assert (baseline(study), baseline(study, "p8")) == (["c"], ["other"])
    assert load_series(study, "p8").events == []


def test_correcting_a_code_keeps_the_events(study):
    add_event(study, "p8", *DOSE)
    vowelscope.set_labels(study, "other", Labels(person="p9"))
    assert load_series(study, "p9").events == [DOSE]


def test_events_go_with_the_person_and_never_to_an_heir_of_the_code(study):
    gone = study.record("other").person
    add_event(study, gone, *DOSE)
    study.remove("other")
    assert DOSE[1].encode() not in (study.folder / "study.sqlite").read_bytes()
    add_made_up(study, "heir", 10, Labels(person="p8"))
    with pytest.raises(VowelscopeError, match="removed"):
        add_event(study, gone, *DOSE)
    assert load_series(study, "p8").events == []
