"""The Visits and Speakers pages, and the guided recording, in a browser."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from benchmarks.browser import CHROMIUM, PHONE, button, choose, dashboard, fast_microphone, overflowing, settle, speak
from made_up_people import add_made_up
from playwright.sync_api import expect

import vowelscope
from vowelscope import Labels
from vowelscope.audio.samples import RATE, decode
from vowelscope.clinic.guided import PASSAGE
from vowelscope.clinic.series import load_series

HOSTILE = "<img src=x onerror=alert(1)> **x**"
QUIET_FLAGS = ("--disable-background-networking", "--disable-component-update")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    study = vowelscope.Study(tmp_path_factory.mktemp("served"))
    add_made_up(study, "someone", 0)
    with dashboard("--study", study.folder) as address:
        yield study, address


def add_visits(study, person, first_sound):
    return [
        add_made_up(
            study, f"{person}-{month}", first_sound + month, Labels(None, 20 - month, person, f"2026-0{month}-01")
        )
        for month in (1, 2, 3)
    ]


def open_visits(new_page, address, person):
    page = new_page(f"{address}/visits?person={person}")
    expect(page.get_by_role("heading", name="Each visit")).to_be_visible()
    settle(page)
    return page


def test_an_edit_reaches_its_visit_after_their_order_has_changed(served, new_page):
    study, address = served
    first, second, _ = add_visits(study, "ann", 10)
    page = open_visits(new_page, address, "ann")
    button(page, "Edit a visit").click()
    choose(page, "Visit", first.id)
    form = page.get_by_test_id("stPopoverBody")
    expect(form.get_by_role("spinbutton", name="PHQ")).to_have_value("19")
    settle(page)
    vowelscope.set_labels(study, second, replace(second.labels, date="2025-12-01"))
    form.get_by_role("spinbutton", name="PHQ").fill("7")
    button(form, "Save").click()
    expect(page.locator(f'[data-open="{first.key}"]')).to_contain_text(re.compile("Visit 2.*PHQ: 7", re.DOTALL))
    assert [visit.phq for visit in load_series(study, "ann").visits] == [18, 7, 17]


def test_a_link_to_a_removed_person_opens_nobody_else(served, new_page):
    study, address = served
    records = add_visits(study, "bob", 20)
    page = open_visits(new_page, address, "bob")
    for record in records:
        study.remove(record)
    add_visits(study, "bob", 30)  # someone else, under the same code
    page.reload()
    expect(page.get_by_text("bob has been removed")).to_be_visible()
    expect(page.get_by_role("heading", name="Each visit")).to_have_count(0)


def test_events_and_the_baseline_are_saved_and_never_over_another_tabs(served, new_page):
    study, address = served
    add_visits(study, "cy", 40)
    page, stale = (open_visits(new_page, address, "cy") for _ in range(2))
    button(page, "Events").click()
    page.get_by_role("textbox", name="What happened").fill(HOSTILE)
    button(page, "Add the event").dblclick()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(HOSTILE)
    assert [event.text for event in load_series(study, "cy").events] == [HOSTILE]
    page.keyboard.press("Escape")

    for tab, visit in ((page, "Visit 2, 1 Feb 2026"), (stale, "Visit 3, 1 Mar 2026")):
        button(tab, "Baseline").click()
        tab.get_by_test_id("stPopoverBody").get_by_text(visit).click()
    for tab in (page, stale):
        button(tab, "Save the baseline").click()
        expect(tab.get_by_text("Since the baseline, visits 1 and 2")).to_be_visible()
    expect(stale.get_by_text(re.compile("baseline of cy.*changed"))).to_be_visible()

    stale.keyboard.press("Escape")
    settle(stale)
    button(stale, "Chart note").click()
    with stale.expect_download() as download:
        button(stale, "The page to print").click()
    assert "Speech across visits: cy" in download.value.path().read_text("utf-8")


def test_the_clinic_on_a_phone_and_by_keyboard(served, new_page):
    page = new_page("about:blank")
    page.set_viewport_size(PHONE)
    page.goto(f"{served[1]}/speakers?study=demo")
    page.get_by_role("searchbox").fill("synthetic-")
    settle(page)
    assert overflowing(page) == []
    for key in ("Tab", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("from 19 to 3 (remission)")).to_be_visible()
    expect(page.locator(".course")).to_have_count(9)
    settle(page)
    assert overflowing(page) == []
    assert page.locator(".course > svg").first.bounding_box()["width"] > 130
    button(page, "Play Then").press("Enter")
    page.wait_for_function("vowelscope.playing")

    page.locator(".row").first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("combobox", name="Recording")).to_have_value("synthetic-f1-visit5")
    expect(page.locator(".spectrum img")).to_be_visible()
    settle(page)
    page.locator("summary", has_text="is measured").press("Enter")
    expect(button(page, "Play Interviewer")).to_be_visible()
    settle(page)
    assert overflowing(page) == []
    assert page.locator(".plot").bounding_box()["width"] > 300


def record(page, samples, rate):
    settle(page)
    button(page, "Start recording").press("Enter")
    speak(page, samples, rate)
    assert overflowing(page) == []
    page.keyboard.press("Enter")  # the button has kept the focus


def test_the_guided_recording_makes_one_visit(served, browser, tmp_path):
    """For the sound check the microphone is a file, played in real time. The long takes are handed over at once."""
    study, address = served
    samples, rate = soundfile.read(Path(__file__).with_name("passage.opus"))
    soundfile.write(tmp_path / "microphone.wav", samples, rate)
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path}/microphone.wav%noloop",
    ]
    expect.set_options(timeout=90_000)
    with browser.browser_type.launch(executable_path=CHROMIUM, args=[*QUIET_FLAGS, *flags]) as with_microphone:
        page = with_microphone.new_page(permissions=["microphone"], viewport=PHONE)
        page.goto(f"{address}/speakers")
        page.get_by_text("Add or record someone").click()
        page.get_by_role("radio", name="Record a visit").click()
        expect(page.get_by_text("One, two, three")).to_be_visible()
        settle(page)
        page.get_by_role("textbox", name="Person").fill("dee")
        choose(page, "Sex", "male")
        expect(page.get_by_text("This is the first visit of dee")).to_be_visible()

        button(page, "Start recording").click()
        expect(page.locator(".recorder output")).to_have_text("That is enough speech")
        button(page, "Stop recording").click()
        expect(page.get_by_text("Each June")).to_be_visible()
        heard = decode(page.request.get(page.locator("audio").evaluate("audio => audio.src")).body())
        spoken = samples[: len(heard) * rate // RATE]
        assert 20 * np.log10(heard.std() / spoken.std()) == pytest.approx(0, abs=1.5)  # the browser has not levelled it

        fast_microphone(page)
        record(page, samples[: 4 * rate], rate)
        expect(page.get_by_text("it takes at least 15 s; try again")).to_be_visible()
        record(page, samples, rate)
        expect(page.get_by_text("an ordinary day")).to_be_visible()
        record(page, samples[: 16 * rate], rate)
        expect(page.get_by_text("It will do, but 45 s")).to_be_visible()
        settle(page)
        button(page, "Save the visit").dblclick()
        expect(button(page, "Open the explanation")).to_be_visible()
        expect(page.get_by_text("One, two, three")).to_be_attached()

    (visit,) = load_series(study, "dee").visits
    analysis = study.load(visit.id)
    assert (visit.task, visit.chosen_by, analysis.sex) == ("guided", "all", "male")
    assert tuple(analysis.utterances["text"][: len(PASSAGE)]) == PASSAGE
    assert len(analysis.utterances) > len(PASSAGE)
    assert visit.setup.level_dbfs == pytest.approx(-23, abs=1.5)  # the file's own
