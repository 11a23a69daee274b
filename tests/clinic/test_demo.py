"""The demo's two courses: synthetic-f1 recovers, and synthetic-m1 stays the same, once on another microphone."""

import io

import pandas as pd

from vowelscope import visit_changes
from vowelscope.clinic.people import standings
from vowelscope.clinic.same_words import then_and_now
from vowelscope.study import cohort

MADE = {"speaking_rate": 1, "articulation_rate": 1, "pause_s": -1, "latency_s": -1, "f0_sd_semitones": 1}
FOLLOWING = {"pause_sd_s", "pause_share"}


def test_the_recovery_is_marked_in_what_was_changed_and_in_nothing_else(demo):
    table = visit_changes(demo, "synthetic-f1")
    marks = table[table["marked_from_baseline"]]
    last = marks[marks["id"] == "synthetic-f1-visit6"].set_index("measure")["change_from_baseline"]
    assert {name: last[name] / abs(last[name]) for name in MADE} == MADE
    assert set(marks["measure"]) <= MADE.keys() | FOLLOWING
    assert "synthetic-f1-visit2" not in set(marks["id"])


def test_the_steady_person_gets_no_mark_and_the_other_microphone_is_noticed(run):
    table = pd.read_csv(io.StringIO(run("visits", "synthetic-m1", "--study", "@demo").stdout))
    assert not table[["marked", "marked_from_baseline", "marked_trend"]].any(axis=None)
    apart = table.dropna(subset="not_compared")
    assert set(apart["id"]) == {"synthetic-m1-visit4"}
    assert set(apart["measure"]) == {"loudness", "jitter_local", "shimmer_db", "vowel_space_ratio"}
    assert apart["not_compared"].str.contains("microphone").all()


def test_who_has_changed_comes_first_and_nobody_is_held(demo):
    people = standings(demo, cohort.speakers(demo))
    assert [(one.series.person, one.urgency) for one in people[:2]] == [("synthetic-f1", 1), ("synthetic-m1", 0)]


def test_then_and_now_are_the_same_words_spoken_faster(demo):
    found = then_and_now(demo.load("synthetic-f1-visit1"), demo.load("synthetic-f1-visit6"))
    assert found.same_words
    for then, now in found.pairs:
        assert then.text == now.text
        assert now.end_s - now.start_s < then.end_s - then.start_s


def test_the_note_has_the_course_and_neither_words_nor_a_score(demo, run):
    text = " ".join(run("visits", "synthetic-f1", "--note", "--study", "@demo").stdout.split())
    page = run("visits", "synthetic-f1", "--note", "html", "--study", "@demo").stdout
    analysis = demo.load("synthetic-f1-visit6")
    for note in (text, page):
        assert "the PHQ moved with it, from 19 to 3 (remission)" in note
        assert "Dose raised" in note
        assert "synthetic, and" in note
        assert not any(said in note for said in analysis.utterances["text"])
        assert "model" not in note
    assert "<audio" not in page
