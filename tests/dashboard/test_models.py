"""Switching models, and putting what-ifs to them."""

import re
import shutil

from benchmarks.browser import dashboard, go_to, settle
from made_up_people import add_made_up_people
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

import vowelscope
from vowelscope.common.locations import ROOT
from vowelscope.study import cohort
from vowelscope.study.switching import score_with


def opened(study, page, monkeypatch, **view):
    monkeypatch.setenv("VOWELSCOPE_STUDY", str(study.folder))
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page(f"pages/{page}.py")
    app.query_params.update(view)
    app.run()
    assert not app.exception
    return app


def test_an_audit_says_whose_speech_it_used_and_when_it_is_stale(study, monkeypatch):
    add_made_up_people(study, 8)
    assert vowelscope.audit(study)["gain_speech"] == "the demo's synthetic speech"
    assert not opened(study, "model", monkeypatch).warning
    study.remove("p0")
    assert "out of date" in opened(study, "model", monkeypatch).warning[0].value


def test_an_older_study_keeps_its_model_and_is_offered_the_other(tmp_path, monkeypatch):
    old = vowelscope.Study(shutil.copytree(ROOT / "tests/data/format_1/study", tmp_path / "old"))
    own = old.models.chosen
    assert cohort.speakers(old, "paper").empty
    page = opened(old, "explanation", monkeypatch, model="paper")
    assert [button.label for button in page.button] == ["Score them"]
    assert "The interview" not in [header.value for header in page.header]
    score_with(old, "paper")
    assert old.models.chosen == own != "paper"
    page = opened(old, "explanation", monkeypatch, model="paper")
    assert "The interview" in [header.value for header in page.header]


def test_a_what_if_stays_and_its_sound_stops(new_page, demo):
    windows = demo.load("synthetic-m3").under("planted").windows.query("n == 10").set_index("first")
    with dashboard("--demo") as address:
        page = new_page(f"{address}/?recording=synthetic-m3&utterance=20")
        page.get_by_text("Planted (synthetic)", exact=True).click()
        expect(page).to_have_url(re.compile("model=planted"))
        expect(page.locator(".score")).to_contain_text("flat from lively")
        settle(page)
        page.get_by_text("What if they had spoken differently?").click()
        page.get_by_role("button", name="Change the 10 utterances from here").click()
        answer = page.locator("div.clips")
        expect(answer).to_contain_text(f"score {windows.loc[20, 'score']:.3f}")

        page.get_by_text("Show what moves the score").click()
        expect(page.get_by_alt_text("Attribution of the score")).to_be_visible()
        page.get_by_text("Occlusion", exact=True).click()
        settle(page)
        expect(answer).to_be_visible()

        page.get_by_role("button", name="Play Changed").click()
        page.wait_for_function("vowelscope.playing")
        go_to(page, "Window sizes")
        assert page.evaluate("vowelscope.playing") is None
        expect(page).to_have_url(re.compile("model=planted"))
