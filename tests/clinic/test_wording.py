"""The sentence on top of the Visits page, the order of people, and the chart note."""

import datetime
import re
from dataclasses import replace

import pytest
from made_up_visits import STUDIO, series, visit

from vowelscope.clinic.people import standing_of
from vowelscope.clinic.questionnaire import QuestionnaireChange
from vowelscope.clinic.series import Series, Visit
from vowelscope.study.store.histories import Event
from vowelscope.views.chart_note import note_of
from vowelscope.views.courses import courses_view
from vowelscope.views.visit_sentences import about_course, about_questionnaires, score_of
from vowelscope.views.visits import questionnaire_chart

FASTER = {"speaking_rate": 1.4}
SLOWER = {"speaking_rate": 0.7}
HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [(18, 9, "response"), (18, 10, None), (18, 4, "remission"), (18, 5, "response"), (4, 1, None), (6, 4, "remission")],
)
def test_response_is_a_fall_of_half_and_remission_is_under_five(before, after, outcome):
    assert QuestionnaireChange(before, after).outcome == outcome


@pytest.mark.parametrize(
    ("later", "expected", "urgency"),
    [
        (visit(FASTER, phq=8), "faster speaking rate (+40%); the PHQ moved with it, from 16 to 8 (response).", 1),
        (visit(SLOWER, phq=8), "the PHQ went the other way: it fell from 16 to 8", 2),
        (visit(SLOWER, phq=22), "the PHQ moved with it, from 16 to 22.", 2),
        (visit(phq=22), "by more than it varies anyway; the PHQ rose from 16 to 22.", 2),
        (visit(phq=15), "the PHQ hardly moved", 0),
        (visit(SLOWER, answers=0), "their speech could not be compared; there is no pair of PHQ scores", 0),
    ],
)
def test_one_sentence_says_what_changed_and_whether_the_phq_moved_with_it(later, expected, urgency):
    standing = standing_of(series(visit(phq=16), later))
    assert expected in about_course(standing)
    assert standing.urgency == urgency


def test_someone_who_awaits_a_look_comes_first_and_the_note_says_so():
    course = series(visit(), held=["doubtful"])
    assert standing_of(course).urgency == 3
    assert "whose voice it is: doubtful" in note_of(course, synthetic=False).as_text()


def test_the_charts_have_a_date_axis_and_events_stay_text():
    course = series(visit(phq=20), visit(phq=9), visit(FASTER, phq=2), events=[Event("2026-01-20", HOSTILE)])
    figure = questionnaire_chart(course)
    assert figure.layout.xaxis.type == "date"
    days = [datetime.date.fromisoformat(visit.date).toordinal() for visit in course.visits]
    places = map(float, re.findall(r'<svg x="([\d.]+)%"', courses_view(course, ["speaking_rate"])))
    assert list(places) == pytest.approx([6 + 88 * (day - days[0]) / (days[-1] - days[0]) for day in days], abs=0.1)
    assert list(figure.data[1].text) == ["<b>response</b>", "<b>remission</b>"]
    assert "<img" not in str(figure.to_dict())


def test_the_note_holds_dates_scores_changes_conditions_and_who_was_measured():
    later = visit(FASTER, phq=8, setup=replace(STUDIO, fall_db=15), speaker="Voice 2", chosen_by="questions")
    note = note_of(series(visit(phq=16), later, events=[Event("2026-01-20", HOSTILE)]), synthetic=False)
    text = " ".join(note.as_text().split())
    assert "Date 2 Feb 2026; PHQ 8, mild (response)" in text
    assert re.search(r"Baseline 4\.0; Latest 5\.6; Change \(95% interval\) \+1\.6 \(\+1\.\d to \+\d\.\d\)", text)
    assert "differs in room" in text
    assert "Not compared: shimmer, loudness, jitter and vowel space" in text
    assert "Visit 2: Voice 2, because that voice answers" in text
    assert HOSTILE in text
    assert HOSTILE not in note.as_html()


def test_the_note_of_a_long_treatment_prints_on_one_page(new_page, tmp_path):
    elsewhere = replace(STUDIO, fall_db=15, level_dbfs=-35, noise_dbfs=-75)
    visits = [
        visit(FASTER, phq=16, setup=elsewhere if index % 3 == 1 else STUDIO, speaker="Voice 2", chosen_by="known_voice")
        for index in range(30)
    ]
    events = [Event(f"2026-02-{day:02}", "word " * 16) for day in range(1, 20)]
    (tmp_path / "note.html").write_text(note_of(series(*visits, events=events), synthetic=True).as_html(), "utf-8")
    page = new_page((tmp_path / "note.html").as_uri())
    for paper in ("A4", "Letter"):
        assert re.findall(rb"/Count (\d+)", page.pdf(format=paper))[0] == b"1"


def test_scores_of_both_questionnaires_are_named_and_flagged():
    visits = [Visit(id=f"v{version}", phq=12, phq_version=version, measures={}, speech_s=60) for version in (8, 9)]
    assert [score_of(one) for one in visits] == ["PHQ-8: 12", "PHQ-9: 12"]
    assert "mix the PHQ-8 and the PHQ-9" in about_questionnaires(Series("someone", visits))
    assert about_questionnaires(Series("someone", visits[:1])) is None
