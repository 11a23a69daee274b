"""An edit on a page reaches what the user pointed at, or says why not: twice, from two tabs, and after a restart."""

import re
import threading
from dataclasses import replace

import pytest
from benchmarks.browser import KEEP_SOCKETS, button, dashboard, drop_connection, free_port, settle, wait_for_socket
from made_up_people import add_made_up
from playwright.sync_api import expect

import vowelscope
from vowelscope import Labels
from vowelscope.dashboard.workspace import Workspace


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    study = vowelscope.Study(tmp_path_factory.mktemp("served"))
    add_made_up(study, "a", 0)
    with dashboard("--study", study.folder) as address:
        yield study, address


def open_recording(new_page, address, name, path=""):
    page = new_page("about:blank", watched=False)
    page.add_init_script(KEEP_SOCKETS)
    page.goto(f"{address}/{path}?recording={name}&list=Recordings")
    expect(page).to_have_url(re.compile("recording_key="))
    settle(page)
    return page


def type_note(page, text):
    for view in (".lead", ".plot", ".heading"):  # until they are drawn, the button is still moving down the page
        expect(page.locator(view)).to_be_visible()
    button(page, re.compile("Add a note|Edit the note")).click()
    page.get_by_role("textbox", name="Note").fill(text)


def test_deleting_twice_or_from_two_tabs_deletes_one_and_its_link_opens_nobody(served, new_page):
    study, address = served
    add_made_up(study, "b", 1)
    add_made_up(study, "c", 2)
    before = study.ids()
    first, second = (open_recording(new_page, address, "b", "speakers") for _ in range(2))
    link = first.url.replace("/speakers", "/")
    for page in (first, second):
        button(page, "Remove").click()
    button(first, "Delete it").dblclick()
    expect(first.get_by_role("combobox", name="Recording")).to_have_value("a")
    settle(first)
    add_made_up(study, "b", 3)  # someone else, under the same name
    button(second, "Delete it").click()
    expect(second.get_by_text("b has been removed from the study")).to_be_visible()
    assert study.ids() == before

    first.goto(link)
    expect(first.get_by_text("b has been removed")).to_be_visible()
    expect(first.locator(".lead")).to_have_count(0)


def test_labels_can_be_cleared_and_another_tabs_edit_stays(served, new_page):
    study, address = served
    record = add_made_up(study, "labelled", 4, Labels("female", 12, "someone", "2026-01-05"))
    page = open_recording(new_page, address, "labelled", "speakers")
    button(page, "Edit its details").click()
    form = page.get_by_test_id("stPopoverBody")
    vowelscope.set_labels(study, "labelled", replace(record.labels, columns={"site": "north"}))
    for field in ("stSelectbox", "stDateInput", "stNumberInput"):
        form.get_by_test_id(field).first.get_by_role("button", name=re.compile("clear", re.IGNORECASE)).click()
    form.get_by_role("textbox", name="Person").click()
    button(page, "Save").click()
    expect(page.get_by_text("Saved the details of labelled")).to_be_visible()
    assert study.record(record).labels == Labels(person="someone", columns={"site": "north"})


def test_a_note_is_saved_after_a_lost_connection_and_never_over_anothers(served, new_page):
    study, address = served
    add_made_up(study, "noted", 5)
    page = open_recording(new_page, address, "noted")
    index = int(re.search(r"utterance=(\d+)", page.url)[1])
    type_note(page, "mine")
    drop_connection(page)
    button(page, "Save the note").click()
    expect(page.locator(".note")).to_contain_text("mine")

    page.get_by_role("textbox", name="Note").fill("mine, too")
    vowelscope.annotate(study, "noted", index, note="theirs")
    button(page, "Save the note").click()
    expect(page.get_by_text(re.compile("changed meanwhile.*You wrote.*mine, too"))).to_be_visible()
    assert study.load("noted").utterances["note"][index] == "theirs"


def test_a_note_is_saved_after_the_server_restarted(study, new_page):
    add_made_up(study, "a", 0)
    port = free_port()
    with dashboard("--study", study.folder, port=port) as address:
        page = open_recording(new_page, address, "a")
        type_note(page, "typed before")
        sockets = page.evaluate("sockets.length")
    with dashboard("--study", study.folder, port=port):
        wait_for_socket(page, sockets)
        button(page, "Save the note").click()
        expect(page.locator(".note")).to_contain_text("typed before")
    assert "typed before" in study.load("a").utterances["note"].tolist()


def test_work_that_is_under_way_is_not_started_twice(study):
    workspace, finish = Workspace(study), threading.Event()
    jobs = [workspace.start("Evaluate", lambda _: finish.wait(), settings={"seed": seed}) for seed in (0, 0, 1)]
    finish.set()
    assert jobs[0] is jobs[1] is not jobs[2]
    assert len(workspace.jobs) == 2
