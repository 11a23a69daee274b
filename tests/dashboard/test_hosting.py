import re
import sys
import time
from types import SimpleNamespace

import pytest
import streamlit as st
from benchmarks.browser import KEEP_SOCKETS, dashboard, drop_connection, free_port, go_to, listening, upload
from identity_provider import identity_provider
from playwright.sync_api import expect
from speech_samples import AUDIO, TRANSCRIPT
from streamlit import net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from vowelscope.common.locations import ROOT
from vowelscope.dashboard.hosting import Hosting
from vowelscope.dashboard.site import build_site

PAGE_FILES = sorted((ROOT / "pages").glob("*.py"))
PATHS = ["" if page.stem == "explanation" else page.stem for page in PAGE_FILES]


@pytest.mark.parametrize("page", PAGE_FILES, ids=lambda page: page.stem)
@pytest.mark.parametrize("study", ["demo", "own"])
def test_every_page_shows_the_demo_and_an_empty_study(page, study, monkeypatch, tmp_path):
    monkeypatch.setenv("VOWELSCOPE_STUDY", str(tmp_path / "empty"))
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page(f"pages/{page.name}")
    app.query_params.update(study=study, recording="nobody", n="7", utterance="-1")
    app.run()
    assert not app.exception
    assert len(app.title) == 1
    assert not (tmp_path / "empty").exists()


@pytest.mark.parametrize("page", PAGE_FILES, ids=lambda page: page.stem)
def test_no_page_opens_on_its_own_without_the_login(page, monkeypatch):
    monkeypatch.setenv("VOWELSCOPE_ALLOW", "a@example.org")
    app = AppTest.from_file(page, default_timeout=60).run()
    assert [button.label for button in app.button] == ["Log in"]


def test_the_command_refuses_to_expose_a_study(run, tmp_path):
    assert "would expose health data" in run("serve", "--host", "0.0.0.0").stderr
    assert "needs a login" in run("serve", "--host", "0.0.0.0", "--allow", "a@example.org").stderr
    assert "only the demo" in run("serve", "--demo", "--study", tmp_path).stderr


@pytest.mark.parametrize("page", PAGE_FILES, ids=lambda page: page.stem)
def test_no_page_opens_on_a_server_that_listens_beyond_loopback(page, monkeypatch):
    pretended = SimpleNamespace(context=SimpleNamespace(headers={"Host": "localhost"}), get_option=lambda _: "0.0.0.0")
    monkeypatch.setattr(
        "vowelscope.dashboard.access.st", SimpleNamespace(**vars(pretended), error=st.error, stop=st.stop)
    )
    app = AppTest.from_file(page, default_timeout=60).run()
    assert "only on its own machine" in app.error[0].value
    assert not app.title


def test_streamlit_run_is_no_way_round(new_page):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with listening([*command, "--server.allowedHosts=*"], port):
        page = new_page(f"http://rebound.test:{port}/speakers", watched=False)
        expect(page.get_by_text("open only on its own machine")).to_be_visible()
    with listening(command, port) as address:
        foreign, local = new_page(f"http://rebound.test:{port}", watched=False), new_page(address, watched=False)
        expect(local.locator(".lead")).to_be_visible()
        expect(foreign.locator("h1")).to_have_count(0)
        assert local.request.get(f"{address}/media/clip.flac", headers={"Host": "rebound.test"}).status == 403


def test_only_listed_people_get_past_the_login(new_page, demo_copy, tmp_path):
    claims, port = {}, free_port()
    with identity_provider(claims) as issuer:
        (tmp_path / "secrets.toml").write_text(
            f'[auth]\nredirect_uri = "http://127.0.0.1:{port}/oauth2callback"\ncookie_secret = "{"x" * 40}"\n'
            f'client_id = "vowelscope"\nclient_secret = "test"\nserver_metadata_url = "{issuer}/metadata"\n'
        )
        options = ("--study", demo_copy.folder, "--allow", "Listed@example.org", "--secrets", tmp_path / "secrets.toml")
        with dashboard(*options, port=port) as address:
            page = new_page(f"{address}/speakers", watched=False)  # a deep link after a cold start
            logins = [page]
            for path in PATHS:
                expect(page.get_by_role("button", name="Log in")).to_be_visible()
                page.goto(f"{address}/{path}")
            for email, verified, shown in (
                ("other@example.org", True, "not on this study's list"),
                ("listed@example.org", False, "not on this study's list"),
                ("listed@example.org", True, "This person spoke for"),
            ):
                claims.update(email=email, email_verified=verified)
                page = new_page(address, watched=False)
                page.get_by_role("button", name="Log in").click()
                expect(page.get_by_text(shown)).to_be_visible()
                logins.append(page)
            with page.expect_request(re.compile("/media/")) as clip:
                page.get_by_role("button", name="Play this utterance").click()
            assert [login.request.get(clip.value.url).status for login in logins] == [403, 403, 403, 200]


def test_a_local_study_answers_only_to_local_names(new_page):
    with dashboard() as address:
        page = new_page(f"{address}/explanation?recording=synthetic-m3")
        expect(page.get_by_role("combobox", name="Recording")).to_have_value("synthetic-m3")
        for path in ("", "model", "media/clip.flac"):
            assert page.request.get(f"{address}/{path}", headers={"Host": "rebound.test"}).status == 403

        go_to(page, "Window sizes")
        page.go_back()  # one press leaves a page, however many values it wrote into the address
        expect(page.get_by_role("heading", name="Explanation", level=1)).to_be_visible()
        expect(page.get_by_role("combobox", name="Recording")).to_have_value("synthetic-m3")
        page.close()


def test_a_visitor_cannot_fill_the_servers_memory(new_page, tmp_path):
    files = [tmp_path / f"{index}.wav" for index in range(6)]
    for file in files:
        file.write_bytes(bytes(23 * 2**20))
    with dashboard("--demo") as address:
        for _ in range(2):  # each visitor has a budget of their own
            page, statuses = new_page(f"{address}/speakers?study=own", watched=False), []
            page.on("response", lambda r, seen=statuses: r.request.method == "PUT" and seen.append(r.status))
            page.locator("input[type=file]").set_input_files(files)
            deadline = time.monotonic() + 30
            while len(statuses) < len(files) and time.monotonic() < deadline:
                page.wait_for_timeout(100)
            assert sorted(statuses) == [204] * 4 + [413] * 2
            refusals = page.get_by_role("alert").filter(has_text="The demo holds 100 MB of your files; remove some")
            expect(refusals).to_have_count(2)
            assert refusals.first.bounding_box()["width"] > 100  # and not only for a screen reader


def test_a_visitors_upload_is_theirs_alone_and_goes_when_they_do(new_page, tmp_path):
    with dashboard("--demo", environment={"TMPDIR": str(tmp_path)}) as address:
        first = new_page("about:blank")
        first.add_init_script(KEEP_SOCKETS)
        first.goto(address)
        first.get_by_role("button", name="Try a recording").click()
        upload(first, [AUDIO, TRANSCRIPT])
        first.get_by_role("button", name="Analyse").click()
        first.get_by_role("button", name="Open the explanation").click()
        expect(first.locator(".transcript")).to_contain_text("dashwood")
        drop_connection(first)
        first.locator('.plot [data-utterance="2"] .hit').click()
        expect(first.locator(".heading")).to_contain_text("Utterance 3 of")
        go_to(first, "Speakers")
        expect(first.get_by_text("1 recording of 1 person")).to_be_visible()

        second = new_page(first.url)
        go_to(second, "Explanation")
        expect(second.get_by_text("no recordings yet")).to_be_visible()
        assert len(list(tmp_path.glob("*/study.sqlite"))) == 1
        first.close()
        deadline = time.monotonic() + 30
        while list(tmp_path.glob("*/study.sqlite")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not list(tmp_path.glob("*/study.sqlite"))
        second.close()


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"tid": "t", "email": "Listed@example.org"}, True),
        ({"tid": "t", "preferred_username": "listed@example.org"}, True),
        ({"tid": "t", "email": "listed@example.org", "idp": "another organisation"}, False),
        ({"tid": "t", "email": "listed@example.org", "idp": "another organisation", "xms_edov": True}, True),
        ({"tid": "t", "email": "listed@example.org", "xms_edov": False}, False),
        ({"tid": "t", "email": "listed@example.org", "email_verified": False}, False),
        ({"email": "listed@example.org", "preferred_username": "listed@example.org"}, False),
    ],
)
def test_microsoft_entra_verifies_addresses_in_its_own_way(claims, admitted):
    assert Hosting(allowed_emails=frozenset({"listed@example.org"})).admits(claims) == admitted


def test_the_server_asks_nobody_for_its_address(monkeypatch):
    calls = []
    monkeypatch.setattr("requests.get", lambda url, **_: calls.append(url))
    monkeypatch.setattr("socket.socket.connect", lambda _, address: calls.append(address))
    build_site(open_browser=False)
    assert not is_url_from_allowed_origins("http://elsewhere.test")
    assert net_util.get_external_ip() is None  # which the banner prints for a server beyond loopback
    assert calls == []
