"""Shows the HTML views, with the script that plays their clips and links them."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import streamlit as st
from streamlit import runtime

from vowelscope.study.store import Study
from vowelscope.views.markup import VIEWS, stylesheet

type Sound = dict[str, Any]


def show_view(
    html: str,
    key: str,
    *,
    sound: Sound | None = None,
    selected: int | None = None,
    on_choice: Callable[[int], None] | None = None,
) -> str | None:
    """Gives the key of a list's row, in the one run after a click on it. Clips come from `sound`, or else the page's.

    The view that has `on_choice` hears of clicks in all of them.
    """

    def chosen() -> None:
        if on_choice and isinstance(utterance := st.session_state[key].chosen, int):
            on_choice(utterance)

    component = st.components.v2.component("view", html='<div class="view"></div>', css=stylesheet(), js=_script())
    data = {"html": html, "sound": sound, "selected": selected}
    return component(data=data, key=key, on_chosen_change=chosen, on_opened_change=lambda: None).opened


def recording_sound(study: Study, recording: str) -> Sound:
    """Every turn of a recording, for the whole page."""
    return serve_clips(study.clips(recording), "page")


def serve_clips(clips: Sequence[bytes], name: str) -> Sound:
    """As `st.audio` serves files: at an address that only the content gives away, for as long as a page shows it."""
    files = runtime.get_instance().media_file_mgr if runtime.exists() else None
    url = files.add(b"".join(clips), "audio/flac", f"vowelscope.{name}") if files else ""
    return {"url": url, "offsets": [0, *accumulate(map(len, clips))], "for_page": name == "page"}


@cache
def _script() -> str:
    return (VIEWS / "player.js").read_text("utf-8")
