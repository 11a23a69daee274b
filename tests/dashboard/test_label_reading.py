"""The page shows how a label table was read, and asks what it leaves open, before anything is stored."""

import zipfile

import pandas as pd
import pytest
from benchmarks.browser import button, choose, dashboard, settle, upload
from made_up_people import add_made_up
from playwright.sync_api import expect
from speech_samples import AUDIO, TRANSCRIPT

import vowelscope


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    study = vowelscope.Study(tmp_path_factory.mktemp("served"))
    for sound, name in enumerate(("P01", "P02", "P03")):
        add_made_up(study, name, sound)
    with dashboard("--study", study.folder) as address:
        yield study, f"{address}/speakers"


def answer(page, option):
    page.get_by_role("radiogroup").get_by_text(option, exact=True).click()
    settle(page)


def test_a_table_is_asked_about_shown_corrected_and_only_then_applied(served, new_page, tmp_path):
    study, address = served
    (tmp_path / "clinic.csv").write_text(
        "Study ID #,Sex,Date of visit,Mood,form_complete\nP01,2,01/02/2026,22,2\nP02,1,03/04/2026,4,2\n*P09*,1,,3,2"
    )
    page = new_page(address)
    button(page, "Add labels").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(tmp_path / "clinic.csv")
    expect(page.get_by_text("Which number is female?")).to_be_visible()
    expect(button(page, "Apply the labels")).to_be_disabled()
    answer(page, "2")
    expect(page.get_by_text("2026-02-01 or 2026-01-02")).to_be_visible()
    answer(page, "day-first")
    expect(page.get_by_text("Rows without a recording: *P09*.")).to_contain_text("Recordings without a row: P03.")
    expect(page.get_by_text("Ignored: form_complete")).to_be_visible()
    page.get_by_text("Change what a column means").click()
    choose(page, "PHQ score", "Mood")
    expect(page.get_by_text("PHQ from “Mood”")).to_be_visible()
    assert study.record("P01").labels == vowelscope.Labels()
    settle(page)
    button(page, "Apply the labels").click()
    expect(page.get_by_text("Labelled 2 recordings.")).to_be_visible()
    assert study.record("P01").labels == vowelscope.Labels("female", 22, date="2026-02-01")


def test_a_zip_with_a_spreadsheet_beside_it(served, new_page, tmp_path):
    study, address = served
    pd.DataFrame({"Patient ID": ["reader"], "Sex (M/F)": ["M"], "PHQ-9": [12]}).to_excel(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "clinic.zip", "w") as archive:
        for path in (AUDIO, TRANSCRIPT):
            archive.write(path, path.name)
        archive.writestr("consent.pdf", "")
    page = new_page(address)
    page.get_by_text("Add or record someone").click()
    files = [tmp_path / "clinic.zip", tmp_path / "a.xlsx"]
    upload(page, files)
    expect(page.get_by_text("a.xlsx, 1 row")).to_contain_text("sex from “Sex (M/F)”")
    expect(page.get_by_text("Files not used")).to_contain_text("consent.pdf")
    settle(page)
    button(page, "Analyse").click()
    expect(page.get_by_text("reader is ready")).to_be_visible(timeout=120_000)
    assert study.record("reader").labels == vowelscope.Labels("male", 12, phq_version=9)
    expect(page.locator(".row", has_text="reader")).to_contain_text("PHQ-9: 12")

    page.locator(".row", has_text="P03").click()  # the banner is about another recording, and goes
    expect(page.get_by_role("combobox", name="Recording")).to_have_value("P03")
    expect(page.get_by_text("reader is ready")).to_have_count(0)


def test_a_table_is_not_applied_over_what_changed_since_it_was_shown(served, new_page, tmp_path):
    study, address = served
    add_made_up(study, "P04", 4)
    tabs = [new_page(address) for _ in range(2)]
    for tab, score in zip(tabs, (5, 15), strict=True):
        (tmp_path / f"{score}.csv").write_text(f"id,PHQ-8\nP04,{score}")
        button(tab, "Add labels").click()
        tab.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(tmp_path / f"{score}.csv")
        expect(button(tab, "Apply the labels")).to_be_enabled()
        settle(tab)
    add_made_up(study, "P05", 5)  # as a job would meanwhile, which is no reason to refuse
    button(tabs[0], "Apply the labels").click()
    expect(tabs[0].get_by_text("Labelled 1 recording.")).to_be_visible()
    button(tabs[1], "Apply the labels").click()
    expect(tabs[1].get_by_text("changed since this table was shown")).to_be_visible()
    assert study.record("P04").labels.phq == 5
    settle(tabs[1])
    button(tabs[1], "Apply the labels").click()
    expect(tabs[1].get_by_text("Labelled 1 recording.")).to_be_visible()
    assert study.record("P04").labels.phq == 15
