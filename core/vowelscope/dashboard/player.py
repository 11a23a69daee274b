"""Shows the HTML views, with the script that plays their clips and links them."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import streamlit as st
from streamlit import runtime

from vowelscope.dashboard.workspace import Workspace
from vowelscope.figures.markup import VIEWS, stylesheet
from vowelscope.study.store import Study

Sound = dict[str, Any]


def show_view(
    html: str,
    key: str,
    *,
    sound: Sound | None = None,
    selected: int | None = None,
    on_choice: Callable[[int], None] | None = None,
) -> None:
    """Clips come from `sound`, or else from the page's. The view that has `on_choice` hears of clicks in all of them."""

    def chosen() -> None:
        if on_choice and isinstance(utterance := st.session_state[key].chosen, int):
            on_choice(utterance)

    component = st.components.v2.component("view", html='<div class="view"></div>', css=stylesheet(), js=_script())
    data = {"html": html, "sound": sound, "for_page": bool(sound and sound["for_page"]), "selected": selected}
    component(data=data, key=key, on_chosen_change=chosen)


def recording_sound(workspace: Workspace, recording: str) -> Sound:
    """Every turn of a recording, for the whole page."""
    return _serve(*workspace.cached(_joined_clips, recording), "page") | {"for_page": True}


def other_sound(clips: Sequence[bytes], name: str) -> Sound:
    return _serve(b"".join(clips), [0, *accumulate(map(len, clips))], name) | {"for_page": False}


def _joined_clips(study: Study, recording: str) -> tuple[bytes, list[int]]:
    clips = [row[0] for row in study.query("SELECT audio FROM clips WHERE recording = ? ORDER BY turn", recording)]
    return b"".join(clips), [0, *accumulate(map(len, clips))]


def _serve(content: bytes, offsets: list[int], name: str) -> Sound:
    """As `st.audio` serves its files: at an address that only the content gives away, for as long as a page shows it."""
    url = (
        runtime.get_instance().media_file_mgr.add(content, "audio/flac", f"vowelscope.{name}")
        if runtime.exists()
        else ""
    )
    return {"url": url, "offsets": offsets}


@cache
def _script() -> str:
    return (VIEWS / "player.js").read_text("utf-8")
